"""Measure the held-out gain and the speed of training and tuning, without classifiers."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import corefsieve
from benchmarks.corpora import Corpora
from benchmarks.induction import create_temporary_pack
from benchmarks.ontogum import read_ontogum
from benchmarks.report import Report
from benchmarks.timing import measure_median_seconds, time_call
from corefsieve import Document
from corefsieve.induction.procedure import fit_pack
from corefsieve.learning.gold import compute_score
from corefsieve.learning.training import train_pack
from corefsieve.packs import Pack
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.parallel.backends import open_executor
from corefsieve.parallel.executor import Executor
from corefsieve.pipeline.pipeline import LEARNED_PARTS
from corefsieve.scoring import score
from corefsieve.tuning.prepared_corpus import TuningCorpus
from corefsieve.tuning.search import Searcher, SearchRequest, SearchResult
from corefsieve.tuning.storage import open_storage
from corefsieve.tuning.trial_worker import CorpusSample, TrialWorker
from corefsieve.tuning.validation import GENRE_TRIAL_DIVISOR, group_indices_by_genre

TRIAL_COUNT = 1000
SEEDS = range(5)
CURVE_TIME_FRACTIONS = (0.1, 0.25, 0.5, 0.75, 1.0)


def _read_corefud(corpora: Corpora, name: str, part: str) -> list[Document]:
    return list(corefsieve.read(corpora[name] / f"{part}.conllu"))


@contextmanager
def _create_trained_pack(extends: str, documents: list[Document], induce: bool = False) -> Iterator[Pack]:
    with create_temporary_pack(extends) as directory:
        if induce:
            fit_pack(Pack(directory), documents, rules_only=True, with_examples=False, jobs=None)
        train_pack(Pack(directory), documents, classifiers=False)
        yield Pack(directory).copy_without_classifiers()


@contextmanager
def _open_searcher(pack: Pack, documents: Sequence[Document], jobs: int = os.cpu_count() or 1) -> Iterator[Searcher]:
    with open_executor(TrialWorker(TuningCorpus(pack, documents, pack.default_scheme)), jobs) as executor:
        yield Searcher(executor)


def _search_all_documents(searcher: Searcher, max_trials: int = TRIAL_COUNT) -> SearchResult:
    request = SearchRequest(
        genre=GENERAL_GENRE,
        indices=range(len(searcher.corpus.documents)),
        initial_settings=searcher.corpus.pack.default_settings,
        max_trials=max_trials,
    )
    return searcher.run_search(request)


def _create_sample(pack: Pack, documents: Sequence[Document]) -> CorpusSample:
    worker = TrialWorker(TuningCorpus(pack, documents, pack.default_scheme))
    return CorpusSample(Executor(worker), indices=tuple(range(len(documents))))


def _compute_conll(pack: str | Path, documents: list[Document], without: Sequence[str] = ()) -> float:
    return score(documents, corefsieve.load(pack, without=without).pipe(documents), zeros=False).conll


def run_ablation(corpora: Corpora, options: Namespace) -> Report:
    """Score each kind of tuning on OntoGUM, searching on the training part without cross-validation."""
    training, held_out = read_ontogum(corpora, "train"), read_ontogum(corpora, "dev")
    with _create_trained_pack("en", training) as pack, _open_searcher(pack, training) as searcher:
        samples = {
            "train": (_create_sample(pack, training), training),
            "dev": (_create_sample(pack, held_out), held_out),
        }

        def score_settings(
            general_settings: TunedSettings, settings_by_genre: dict[str, TunedSettings] | None = None
        ) -> Report:
            return {
                part: compute_score(
                    sample.compute_counts_with_document_settings(
                        [
                            (settings_by_genre or {}).get(pack.find_genre(document.genre), general_settings)
                            for document in documents
                        ]
                    )
                )
                for part, (sample, documents) in samples.items()
            }

        joint_settings = _search_all_documents(searcher).settings
        genre_settings = {
            genre: searcher.run_search(
                SearchRequest(genre, indices, joint_settings, TRIAL_COUNT // GENRE_TRIAL_DIVISOR)
            ).settings
            for genre, indices in group_indices_by_genre(searcher.corpus.genres).items()
        }
        report: Report = {
            "rules": {part: _compute_conll("en", documents, LEARNED_PARTS) for part, (_, documents) in samples.items()},
            "word_lists": score_settings(pack.default_settings),
            "thresholds": score_settings(_search_all_documents(replace(searcher, parts=("thresholds",))).settings),
            "relaxation": score_settings(_search_all_documents(replace(searcher, parts=("relaxation",))).settings),
            "both": score_settings(joint_settings),
            "both_per_genre": score_settings(joint_settings, genre_settings),
        }
    with _create_trained_pack("en", training, induce=True) as pack, _open_searcher(pack, training) as searcher:
        settings = _search_all_documents(searcher).settings
        report["both_with_induced_rules"] = {
            part: compute_score(_create_sample(pack, documents).compute_metric_counts(settings))
            for part, (_, documents) in samples.items()
        }
    return report


def compare_search_methods(corpora: Corpora, options: Namespace) -> Report:
    """Compare Optuna with the paper's two searches on ud with induced rules, at the better one's wall time."""
    return {
        "ontogum": _compare_methods(read_ontogum(corpora, "train"), read_ontogum(corpora, "dev")),
        "ancora": _compare_methods(_read_corefud(corpora, "ancora", "train"), _read_corefud(corpora, "ancora", "dev")),
    }


def _compare_methods(training: list[Document], held_out: list[Document]) -> Report:
    runs: dict[str, list[dict[str, float]]] = {}
    with _create_trained_pack("ud", training, induce=True) as pack, _open_searcher(pack, training) as searcher:
        held_out_sample = _create_sample(pack, held_out)
        for seed in SEEDS:
            results = {
                method: _search_all_documents(replace(searcher, method=method, seed=seed))
                for method in ("grid-drop", "coordinate")
            }
            results["better_of_the_two"] = max(
                results.values(), key=lambda result: result.trial_runner.get_best_trial().score
            )
            seconds = results["better_of_the_two"].trial_runner.history[-1].elapsed_seconds
            results["optuna"] = _search_all_documents(
                replace(searcher, seed=seed, timeout_seconds=seconds), sys.maxsize
            )
            for method, result in results.items():
                history = result.trial_runner.history
                curve = {
                    f"best_at_{fraction:.0%}": max(
                        trial.score
                        for trial in history
                        if trial is history[0]
                        or (not trial.regression_count and trial.elapsed_seconds <= fraction * seconds)
                    )
                    for fraction in CURVE_TIME_FRACTIONS
                }
                totals = {
                    "held_out": compute_score(held_out_sample.compute_metric_counts(result.settings)),
                    "trials": len(history),
                    "seconds": history[-1].elapsed_seconds,
                }
                runs.setdefault(method, []).append(curve | totals)
        untuned_score = compute_score(held_out_sample.compute_metric_counts(pack.default_settings))
    means = {
        method: {**{name: fmean(run[name] for run in seed_runs) for name in seed_runs[0]}, "seeds": seed_runs}
        for method, seed_runs in runs.items()
    }
    return {"untuned_held_out": untuned_score, **means}


def measure_trial_time(corpora: Corpora, options: Namespace) -> Report:
    """Time one trial on OntoGUM's development part, and 1,000 with sampling and the default storage."""
    documents = read_ontogum(corpora, "dev")
    with _create_trained_pack("en", read_ontogum(corpora, "train")) as pack:
        sample = _create_sample(pack, documents)
        thresholds = pack.get_rules(GENERAL_GENRE).thresholds
        all_thresholds_enabled = TunedSettings(
            thresholds=frozenset(
                (name, threshold.values[len(threshold.values) // 2]) for name, threshold in thresholds.items()
            )
        )
        report: Report = {
            "one_trial_milliseconds": 1000
            * measure_median_seconds(lambda: compute_score(sample.compute_metric_counts(all_thresholds_enabled)), 51)
        }
        for jobs in (1, 2):
            with _open_searcher(pack, documents, jobs) as searcher:
                stored_searcher = replace(searcher, storage=open_storage(pack, None), fingerprint=str(jobs))
                report[f"seconds_for_{TRIAL_COUNT}_on_{jobs}_cores"] = time_call(
                    partial(_search_all_documents, stored_searcher)
                )[1]
    return report
