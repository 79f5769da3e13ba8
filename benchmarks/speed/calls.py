"""Time the Python API. Each public function runs as a probe, so its arguments are strings.

The imports are lazy so that a probe's start-up time and memory include only the modules that it uses.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from statistics import quantiles
from typing import Any

lazy import spacy
lazy from spacy.tokens import Doc

from benchmarks.timing import get_peak_megabytes, measure_median_seconds, time_call
lazy import corefsieve
lazy from corefsieve import Document
lazy from corefsieve.analysis.ablation import select_conditions
lazy from corefsieve.analysis.chains import Corpus
lazy from corefsieve.analysis.inspector import Inspector
lazy from corefsieve.analysis.report import compute_statistics
lazy from corefsieve.analysis.run import Run
lazy from corefsieve.explanation.explainer import explain_coreference
lazy from corefsieve.frontends.models import load_model
lazy from corefsieve.learning.training import train_pack
lazy from corefsieve.packs import Pack
lazy from corefsieve.resolver import Resolver
lazy from corefsieve.scoring import score
lazy from corefsieve.spacy_component import Component
lazy from corefsieve.tuning.tuner import tune_pack

type Action = Callable[[], object]

_RUN_COUNT_BY_SIZE = {"sentence": 11, "article": 11, "corpus": 3, "book": 3}
SIZES = tuple(_RUN_COUNT_BY_SIZE)
_MAX_REPEATED_SECONDS = 5
"""An action that takes longer is timed only once."""


def _read_documents(path: Path | str) -> list[Document]:
    return list(corefsieve.read(path))


@cache
def _load_resolver(pack: str, without: str = "") -> Resolver:
    return corefsieve.load(pack, without=without.split())


def _create_consumer(create_iterable: Callable[[], Iterable[object]]) -> Action:
    return lambda: deque(create_iterable(), maxlen=0)


def _prepare_resolve(file: Path, pack: str, without: str = "") -> Action:
    return _create_consumer(partial(_load_resolver(pack, without).pipe, _read_documents(file)))


def _prepare_resolve_raw(file: Path) -> Action:
    return _prepare_resolve(file.with_suffix(".txt"), "en")


def _prepare_read(file: Path, format_name: str) -> Action:
    return _create_consumer(partial(corefsieve.read, file.with_suffix(f".{format_name}")))


def _prepare_write(file: Path, format_name: str) -> Action:
    documents = list(_load_resolver("en", without="classifiers").pipe(_read_documents(file)))
    return lambda: ["".join(corefsieve.write([document], format_name)) for document in documents]


def _prepare_score(file: Path) -> Action:
    keys = _read_documents(file)
    return partial(score, keys, list(_load_resolver("en", without="classifiers").pipe(keys)))


def _prepare_explain(file: Path) -> Action:
    inspector, document = Inspector("en"), _read_documents(file)[0]
    mention = document.entities[-1].mentions[-1]
    return lambda: explain_coreference(
        inspector.trace_documents([document])[0], (mention.token_start, mention.token_end - 1)
    )


def _prepare_stats(file: Path) -> Action:
    inspector, documents = Inspector("en"), _read_documents(file)

    def run_stats() -> object:
        run = Run.from_corpus(inspector, Corpus(documents, False))
        return compute_statistics(run, select_conditions(run, inspector.pack, "flagged"), 3)

    return run_stats


def _prepare_component(file: Path, pack: str) -> Action:
    is_book = file.stem == "book"
    docs = _create_spacy_docs(file.with_stem("corpus") if is_book else file, pack)
    return _create_consumer(partial(Component(_load_resolver(pack)).pipe, [Doc.from_docs(docs)] if is_book else docs))


@cache
def _create_spacy_docs(file: Path, pack: str) -> list[Doc]:
    """Return the component's input: from the pack's parser, from a blank tokenizer, or with the file's trees."""
    parser_rules, documents = _load_resolver(pack).pack.parser_rules, _read_documents(file)
    if parser_rules.model or parser_rules.segmenter_rules:
        pipeline = (
            load_model(parser_rules.model, allow_directory=False)
            if parser_rules.model
            else spacy.blank(_load_resolver(pack).pack.language)
        )
        return list(pipeline.pipe((document.text for document in documents), batch_size=4))
    vocabulary = spacy.blank("xx").vocab
    return [
        Doc(
            vocabulary,
            list(words.form),
            pos=list(words.upos),
            morphs=list(words.feats),
            lemmas=list(words.lemma),
            heads=[index if head < 0 else head for index, head in enumerate(words.head)],
            deps=list(words.deprel),
        )
        for words in (document.words for document in documents)
    ]


_ACTION_FACTORIES: dict[str, Callable[..., Action]] = {
    "resolve": _prepare_resolve,
    "raw": _prepare_resolve_raw,
    "component": _prepare_component,
    "read": _prepare_read,
    "write": _prepare_write,
    "score": _prepare_score,
    "explain": _prepare_explain,
    "stats": _prepare_stats,
}


def measure_sizes(directory: str, action_name: str, *arguments: str) -> dict[str, Any]:
    """Time an action on the input of each size in `directory`.

    Returns:
        Under "start_up", the seconds from the first import to the first result. Under each size, its seconds and the
        peak megabytes so far.
    """
    start, measurements = time.perf_counter(), dict[str, Any]()
    for size, run_count in _RUN_COUNT_BY_SIZE.items():
        action = _ACTION_FACTORIES[action_name](Path(directory, f"{size}.conllu"), *arguments)
        seconds = time_call(action)[1]
        measurements.setdefault("start_up", time.perf_counter() - start)
        if seconds <= _MAX_REPEATED_SECONDS:
            seconds = measure_median_seconds(action, run_count)
        measurements[size] = seconds, get_peak_megabytes()
    return measurements


def measure_pipe(file: str, without: str = "") -> float:
    """Return the seconds of a warm `Resolver.pipe` over the documents of `file`."""
    return measure_median_seconds(_prepare_resolve(Path(file), "en", without), run_count=3)


def measure_reading(file: str) -> float:
    """Return the seconds to read a CoNLL-U file."""
    return measure_median_seconds(_prepare_read(Path(file), "conllu"), run_count=3)


def measure_sentence_quartiles(file: str, warm_up_file: str) -> list[float]:
    """Return the quartiles, in seconds, of one call for each sentence. No sentence is resolved twice."""
    resolver = _load_resolver("en")
    resolver(_read_documents(warm_up_file)[0])
    return quantiles(time_call(partial(resolver, sentence))[1] for sentence in _read_documents(file))


def compare_with_parser(file: str, document_count: str) -> tuple[float, float]:
    """Return the words per second of `pipe` on raw text, and of spaCy alone at its best batch size."""
    resolver = _load_resolver("en")
    texts = [document.text for document in _read_documents(file)[: int(document_count)]]
    word_count = sum(len(document.words) for document in resolver.pipe(texts))
    pipeline = load_model(str(resolver.pack.parser_rules.model), allow_directory=False)
    paragraphs = [paragraph for text in texts for paragraph in text.split("\n\n")]
    parser_seconds = min(
        time_call(_create_consumer(partial(pipeline.pipe, paragraphs, batch_size=size)))[1] for size in (16, 64, 256)
    )
    resolver_seconds = measure_median_seconds(_create_consumer(partial(resolver.pipe, texts)), run_count=1)
    return word_count / resolver_seconds, word_count / parser_seconds


def measure_fitting(job: str, pack: str, corpus_directory: str, trial_count: str) -> tuple[float, float]:
    """Return the seconds and peak megabytes of `job`, which is "train" or "tune"."""
    fit_pack = train_pack if job == "train" else partial(tune_pack, trials=int(trial_count))
    return time_call(partial(fit_pack, Pack(pack), _read_documents(corpus_directory)))[1], get_peak_megabytes()
