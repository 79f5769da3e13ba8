"""Create the input files of the speed benchmark, which are cached next to the extracted corpora."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import corefsieve
from benchmarks import chinese_data, craft
from benchmarks.corpora import EXTRACTION_DIRECTORY, Corpora
from benchmarks.novels import NOVEL_ID
from benchmarks.speed.calls import SIZES
from corefsieve import Document
from corefsieve.formats import InputChunk, read_chunk
from corefsieve.utils.files import write_atomically

ARTICLE_WORDS, CORPUS_WORDS = 1000, 100_000
_CACHE_DIRECTORY = EXTRACTION_DIRECTORY / "speed"
_DOCUMENT_COMMENT = re.compile(r"(?m)^# (newdoc|global|meta).*\n")


def _read_novel(corpora: Corpora) -> list[Document]:
    return [Document((corpora["litbank"] / "original" / f"{NOVEL_ID}.txt").read_text("utf-8"))]


_SOURCES: dict[str, Callable[[Corpora], Iterable[Document]]] = {
    "en": _read_novel,
    "en-lit": _read_novel,
    "en-bio": lambda corpora: craft.read_articles(corpora["craft"], "train")[-16:],
    "zh": lambda corpora: [essay for essay, _ in chinese_data.read_essays(corpora, "train")][-120:],
    "ar": lambda corpora: corefsieve.read(corpora["ud-samples"] / "ar_pud.conllu"),
    "es": lambda corpora: corefsieve.read(corpora["ancora"] / "train.conllu"),
    "fr": lambda corpora: corefsieve.read(corpora["democrat"] / "train.conllu"),
    "ud": lambda corpora: corefsieve.read(corpora["ancora"] / "train.conllu"),
}


def _get_or_create_file(name: str, generate_chunks: Callable[[], Iterable[str]]) -> Path:
    if not (file := _CACHE_DIRECTORY / name).exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(generate_chunks(), file)
    return file


def read_sentences(corpora: Corpora, pack: str) -> list[str]:
    """Return the sentences of the pack's source text as CoNLL-U, parsed and without coreference."""

    def parse_source() -> Iterator[str]:
        documents = corefsieve.load(pack).pipe(_SOURCES[pack](corpora))
        return corefsieve.write((replace(document, entities=[]) for document in documents), "conllu")

    text = _DOCUMENT_COMMENT.sub("", _get_or_create_file(f"{pack}/source.conllu", parse_source).read_text("utf-8"))
    return [f"{sentence}\n\n" for sentence in text.strip("\n").split("\n\n")]


def _take_sentences(sentences: Iterator[str], word_count: int) -> str:
    """Concatenate the next sentences until they have at least `word_count` words."""
    selected = []
    while word_count > 0:
        selected.append(next(sentences))
        word_count -= len(re.findall(r"(?m)^\d+\t", selected[-1]))
    return "".join(selected)


def _parse_document(text: str, name: str) -> Document:
    return next(read_chunk(InputChunk("conllu", f"# newdoc id = {name}\n{text}", name, name)))


def prepare_sized_inputs(corpora: Corpora, pack: str) -> Path:
    """Return a directory with each size in each format, annotated by `pack`. A short source is repeated."""
    directory = _CACHE_DIRECTORY / pack
    if not (directory / f"{SIZES[-1]}.txt").exists():
        resolver, sentences = corefsieve.load(pack), read_sentences(corpora, pack)
        sentence_cycle = cycle(sentences)
        articles = [_take_sentences(sentence_cycle, ARTICLE_WORDS) for _ in range(CORPUS_WORDS // ARTICLE_WORDS)]
        linked_sentence = next(text for text in sentences[20:] if resolver(_parse_document(text, "sentence")).entities)
        for size, texts in zip(SIZES, ([linked_sentence], articles[1:2], articles, ["".join(articles)]), strict=True):
            documents = list(
                resolver.pipe(_parse_document(text, f"{size}-{index}") for index, text in enumerate(texts))
            )
            for format_name in ("conllu", "conll", "jsonl"):
                write_atomically(corefsieve.write(documents, format_name), directory / f"{size}.{format_name}")
            # A plain text file holds one document, so the corpus is a directory of files.
            if len(documents) == 1:
                write_atomically([documents[0].text], directory / f"{size}.txt")
            else:
                (directory / f"{size}.txt").mkdir(exist_ok=True)
                for document in documents:
                    write_atomically([document.text], directory / f"{size}.txt" / f"{document.id}.txt")
    return directory


def prepare_single_sentences(corpora: Corpora, count: int = 200) -> Path:
    """Return a CoNLL-U file of `count` one-sentence documents."""
    sentences = read_sentences(corpora, "en")[100 : 100 + count]
    return _get_or_create_file("sentences.conllu", lambda: (f"# newdoc\n{sentence}" for sentence in sentences))


def prepare_long_document(corpora: Corpora, word_count: int) -> Path:
    """Return a CoNLL-U file of one document with at least `word_count` words."""
    return _get_or_create_file(
        f"long-{word_count}.conllu", lambda: [_take_sentences(cycle(read_sentences(corpora, "en")), word_count)]
    )


def prepare_repeated_ontogum(corpora: Corpora, copy_count: int) -> Path:
    """Return a file with `copy_count` verbatim copies of both parts, including comments and annotation."""
    files = sorted((corpora["gum"] / "ontogum").rglob("*.conllu"))
    return _get_or_create_file(
        f"ontogum-{copy_count}.conllu", lambda: (file.read_text("utf-8") for file in files * copy_count)
    )


def count_words(path: Path) -> int:
    """Return the number of words in a file or directory."""
    return sum(len(document.words) for document in corefsieve.read(path))
