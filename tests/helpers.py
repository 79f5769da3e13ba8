"""Small parsed documents and packs for the tests."""

import re
from itertools import combinations
from pathlib import Path
from textwrap import dedent

from corefsieve.formats import InputChunk, read_chunk


def build_conllu(*sentences):
    """Build CoNLL-U from sentences of `form/UPOS/head/deprel[/feats[/misc]]`. A leading # marks a comment."""
    lines = []
    for sentence in sentences:
        if sentence.startswith("#"):
            lines.append(sentence)
            continue
        for word_id, word in enumerate(sentence.split(), 1):
            form, upos, head, deprel, feats, misc = [*word.split("/"), "_", "_"][:6]
            lines.append("\t".join([str(word_id), form, form.lower(), upos, "_", feats, head, deprel, "_", misc]))
        lines.append("")
    return "\n".join(lines) + "\n"


def read_string(text, format):
    """Return the documents of `text`, which is in the named format."""
    return list(read_chunk(InputChunk(format, text, f"input.{format}", "input")))


def build_tree_document(*sentences):
    """Return one document from `sentences`, which are in the notation of `conllu`."""
    (document,) = read_string(build_conllu(*sentences), "conllu")
    return document


def write_pack(directory: Path, extends="ud", **files):
    """Write a pack and return its directory. In `files`, the key `genres__news` denotes genres/news.yaml."""
    header = f"extends: {extends}" if extends else "language: xx\nscheme: plain"
    defaults = {"pack": f"format: 1\n{header}\n"} | ({} if extends else {"schemes": "plain: {singletons: false}"})
    for name, text in (defaults | files).items():
        path = directory / (name.replace("__", "/") + (".txt" if name.startswith("lexicons") else ".yaml"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(dedent(text).lstrip("\n").encode())
    return directory


def read_files(directory):
    """Return the bytes of each file under `directory` by relative path, including hidden files."""
    files = sorted(file for file in Path(directory).rglob("*") if file.is_file())
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}


def list_chains(document):
    """Return the mention texts of each entity."""
    return [[mention.text for mention in entity.mentions] for entity in document.entities]


def list_spans(document):
    """Return the (token_start, token_end) of each entity's mentions."""
    return [[(mention.token_start, mention.token_end) for mention in entity.mentions] for entity in document.entities]


def parse_markup(example):
    """Return the plain text of "[Mara]1 lost [her]1 keys", and the entity label of each (start, end)."""
    text, entity_by_span, open_offsets = "", {}, []
    for part in re.split(r"(\[|\]\d+)", example.replace(" ¶ ", "\n\n")):
        if part == "[":
            open_offsets.append(len(text))
        elif part.startswith("]"):
            entity_by_span[open_offsets.pop(), len(text)] = part[1:]
        else:
            text += part
    return text, entity_by_span


def check_example(resolver, example):
    """Assert that two marked spans of `example` are linked if and only if they have the same label."""
    text, entity_by_span = parse_markup(example)
    document = resolver(text)
    predicted = {(mention.start, mention.end): entity for entity, mention in document.iter_numbered_mentions()}
    for first_span, second_span in combinations(entity_by_span, 2):
        is_linked = first_span in predicted and predicted[first_span] == predicted.get(second_span)
        assert is_linked == (entity_by_span[first_span] == entity_by_span[second_span]), (
            f"{example} was resolved as {list_chains(document)}"
        )


SHE = "Gender=Fem|Number=Sing|Person=3|PronType=Prs"
STORY = (
    "Ada/PROPN/2/nsubj/Number=Sing met/VERB/0/root Bea/PROPN/2/obj/Number=Sing ./PUNCT/2/punct",
    f"She/PRON/2/nsubj/{SHE} smiled/VERB/0/root ./PUNCT/2/punct",
    "Bea/PROPN/2/nsubj/Number=Sing left/VERB/0/root ./PUNCT/2/punct",
)
