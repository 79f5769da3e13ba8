"""Measure the cost of serialization, of user-supplied names and of very long sentences."""

import pickle
from argparse import Namespace
from collections import deque
from collections.abc import Callable
from functools import partial

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.ontogum import read_ontogum
from benchmarks.report import Report
from benchmarks.timing import measure_cpu_seconds
from corefsieve import Document

RUN_ON_CLAUSE = "Mara took her keys and she gave them to the man who said that he "


def _measure_min_seconds(action: Callable[[], object]) -> float:
    return min(measure_cpu_seconds(action) for _ in range(3))


def measure_pipeline_overhead(corpora: Corpora, options: Namespace) -> Report:
    """Measure the CPU time of dicts and pickles, of long lists of names and of run-on sentences."""
    resolver = corefsieve.load("en")
    documents = list(resolver.pipe(read_ontogum(corpora, options.part)))
    word_count = sum(len(document.words) for document in documents)
    actions: dict[str, Callable[[], object]] = {
        "dicts_and_back": lambda: [Document.from_dict(document.to_dict()) for document in documents],
        "pickle_and_back": lambda: pickle.loads(pickle.dumps(documents)),
    }

    def measure_names(size: int) -> Report:
        names = [{"name": f"Ada{index} Holt", "aliases": [f"Addy{index}"], "gender": "f"} for index in range(size)]
        name_resolver = corefsieve.load("en", names=names)
        return {
            "load_seconds": _measure_min_seconds(lambda: corefsieve.load("en", names=names)),
            "words_per_second": word_count
            / _measure_min_seconds(lambda: deque(name_resolver.pipe(documents), maxlen=0)),
        }

    def measure_run_on_sentence(size: int) -> float:
        return _measure_min_seconds(partial(resolver, RUN_ON_CLAUSE * (size // len(RUN_ON_CLAUSE.split()))))

    return {
        "words_per_second": {name: word_count / _measure_min_seconds(action) for name, action in actions.items()},
        "names": {str(size): measure_names(size) for size in (0, 50_000, 200_000)},
        "run_on_sentence_seconds": {str(size): measure_run_on_sentence(size) for size in (5_000, 20_000)},
    }
