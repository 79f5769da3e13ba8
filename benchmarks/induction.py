"""Measure what `induce` and `fit` gain on documents that took no part in fitting."""

import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.report import Report
from benchmarks.timing import time_call
from corefsieve import Document
from corefsieve.induction.procedure import fit_pack
from corefsieve.packs import Pack
from corefsieve.packs.scaffolding import create_pack
from corefsieve.scoring import score_pairs

FOLD_COUNT = 3
CURVE_DOCUMENT_COUNTS = (5, 10, 20, 40)
MAX_CURVE_SAMPLES = 3


class Split(NamedTuple):
    training: list[Document]
    held_out: list[Document]


class Setup(NamedTuple):
    """A corpus, and the options of `init` and `fit` for it."""

    read_splits: Callable[[Corpora], list[Split]]
    extends: str = "ud"
    scheme: str | None = None
    rules_only: bool = False
    """Whether to run `induce` instead of `fit`, which keeps the base pack's classifiers."""


def _read_parts(directory: str, suffix: str, corpora: Corpora, step: int = 1) -> list[Split]:
    """Split into every `step`th document of the training part, and the development part."""
    name, _, subdirectory = directory.partition("/")
    training, held_out = (
        list(corefsieve.read(corpora[name] / subdirectory / f"{part}{suffix}")) for part in ("train", "dev")
    )
    return [Split(training[::step], held_out)]


def _split_folds(documents: list[Document]) -> list[Split]:
    return [
        Split(
            [document for index, document in enumerate(documents) if index % FOLD_COUNT != fold],
            documents[fold::FOLD_COUNT],
        )
        for fold in range(FOLD_COUNT)
    ]


def _read_democrat_folds(corpora: Corpora) -> list[Split]:
    (split,) = _read_parts("democrat", ".conllu", corpora)
    return _split_folds(split.training + split.held_out)


def _read_fantasycoref(corpora: Corpora) -> list[Split]:
    return _split_folds(list(corefsieve.read(corpora["fantasycoref"] / "train.conll")))[:1]


SETUPS = {
    "ancora": Setup(partial(_read_parts, "ancora", ".conllu")),
    "democrat": Setup(_read_democrat_folds),
    "ontogum": Setup(partial(_read_parts, "gum/ontogum", "")),
    "gum-full": Setup(partial(_read_parts, "gum/full", "", step=4), "en", scheme="full", rules_only=True),
    "fantasycoref": Setup(_read_fantasycoref, "en", rules_only=True),
}


@contextmanager
def create_temporary_pack(extends: str) -> Iterator[str]:
    """Yield the directory of a pack as `init` writes it."""
    with tempfile.TemporaryDirectory() as directory:
        create_pack(Path(directory), extends)
        yield directory


def _resolve_held_out(
    pack: str, setup: Setup, split: Split, without: Sequence[str] = ()
) -> list[tuple[Document, Document]]:
    resolver = corefsieve.load(pack, scheme=setup.scheme, without=without)
    return list(zip(split.held_out, resolver.pipe(split.held_out), strict=True))


def _evaluate_setup(setup: Setup, splits: list[Split]) -> Report:
    """Fit a new pack on each split, and score the held-out documents of all splits together."""
    pairs: dict[str, list[tuple[Document, Document]]] = {"before": [], "fit": [], "readable_rules": []}
    runs = []
    for split in splits:
        with create_temporary_pack(setup.extends) as directory:
            pairs["before"] += _resolve_held_out(directory, setup, split)
            result, seconds = time_call(
                partial(
                    fit_pack,
                    Pack(directory),
                    split.training,
                    scheme=setup.scheme,
                    rules_only=setup.rules_only,
                    jobs=None,
                )
            )
            pairs["fit"] += _resolve_held_out(directory, setup, split)
            pairs["readable_rules"] += _resolve_held_out(directory, setup, split, ["classifiers"])
        runs.append(
            {
                "documents": len(split.training),
                "words": sum(len(document.words) for document in split.training),
                "rules": len(result.rules) * result.steps[0].is_kept,
                "reported_gain": result.total.gain,
                "seconds": seconds,
            }
        )
    scores = {name: score_pairs(resolved, zeros=False).conll for name, resolved in pairs.items()}
    return {**scores, **{name: fmean(run[name] for run in runs) for name in runs[0]}}


def evaluate_induction(corpora: Corpora, options: Namespace) -> Report:
    """Run fit from ud, or induce from en, with default options, and score held-out documents."""
    return {
        name: _evaluate_setup(setup, setup.read_splits(corpora))
        for name, setup in SETUPS.items()
        if name in (options.only or SETUPS)
    }


def measure_learning_curve(corpora: Corpora, options: Namespace) -> Report:
    """Run fit on disjoint samples of 5, 10, 20 and 40 AnCora documents, and score the development part."""
    setup = SETUPS["ancora"]
    ((training, held_out),) = setup.read_splits(corpora)
    report: Report = {}
    for size in CURVE_DOCUMENT_COUNTS:
        starts = range(0, len(training) - size + 1, size)[:MAX_CURVE_SAMPLES]
        report[f"{size}_documents"] = {
            f"from_{start}": _evaluate_setup(setup, [Split(training[start : start + size], held_out)])
            for start in starts
        }
    return report
