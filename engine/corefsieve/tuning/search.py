"""Run a search on a subset of the corpus, and keep only its statistically significant changes."""

import hashlib
import math
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from threading import Event
from typing import NamedTuple

import optuna

from corefsieve.packs.model import TunedSettings
from corefsieve.parallel.executor import Executor
from corefsieve.tuning.methods import SEARCH_METHODS
from corefsieve.tuning.prepared_corpus import ScoreGain, TuningCorpus
from corefsieve.tuning.space import TUNABLE_PARTS, ParameterValue, Point, SearchSpace, replace_choice
from corefsieve.tuning.trial_worker import CorpusSample, TrialWorker
from corefsieve.tuning.trials import BudgetExhausted, TrialRunner

MIN_STANDARD_ERRORS = 1.0
"""A change is kept only if its gain exceeds this many standard errors."""


@dataclass(frozen=True)
class ParameterChange:
    """One parameter that a search changed. `score_gain` is the score lost by reverting only this change."""

    name: str
    old_value: ParameterValue
    new_value: ParameterValue
    score_gain: float


@dataclass(frozen=True)
class SearchResult:
    """The selected `point`, its `settings`, and its `changes` from the origin in descending order of gain."""

    settings: TunedSettings
    changes: list[ParameterChange]
    trial_runner: TrialRunner
    point: Point


class SearchRequest(NamedTuple):
    """The inputs of one search. `indices` selects documents, and `name` becomes part of the Optuna study's name."""

    genre: str
    indices: Sequence[int]
    initial_settings: TunedSettings
    max_trials: int
    name: str = "all"


@dataclass
class Searcher:
    """Runs searches on one executor.

    Attributes:
        executor: Evaluates the trials.
        method: A key of `SEARCH_METHODS`.
        seed: The method's random seed.
        parts: The subset of `TUNABLE_PARTS` to search.
        storage: Stores the trials. None keeps them in memory.
        fingerprint: Identifies the pack and the corpus, so that stored trials are reused only for the same problem.
        timeout_seconds: The time limit of each search.
        on_trial: Called after each trial.
    """

    executor: Executor[TrialWorker]
    method: str = "optuna"
    seed: int = 0
    parts: tuple[str, ...] = TUNABLE_PARTS
    storage: optuna.storages.BaseStorage | None = None
    fingerprint: str = ""
    timeout_seconds: float = math.inf
    on_trial: Callable[[], object] = lambda: None

    def __post_init__(self) -> None:
        optuna.logging.set_verbosity(optuna.logging.WARNING)

    @property
    def corpus(self) -> TuningCorpus:
        """The corpus that the workers evaluate."""
        return self.executor.job.corpus

    def run_searches(self, requests: Sequence[SearchRequest]) -> list[SearchResult]:
        """Run `requests`, concurrently on a parallel executor, whose workers would otherwise idle during sampling."""
        if not self.executor.is_parallel:
            return list(map(self.run_search, requests))
        cancelled = Event()

        def on_trial() -> None:
            if cancelled.is_set():
                raise CancelledError
            self.on_trial()

        thread_pool = ThreadPoolExecutor(len(requests))
        try:
            return list(thread_pool.map(replace(self, on_trial=on_trial).run_search, requests))
        finally:
            cancelled.set()
            thread_pool.shutdown(wait=False)

    def run_search(self, request: SearchRequest) -> SearchResult:
        """Run one search, reusing any trials that `storage` holds for the same problem."""
        space = SearchSpace(self.corpus.pack, request.initial_settings, self.parts, self.corpus.models[0])
        study = optuna.create_study(
            storage=self.storage, study_name=self._build_study_name(request), direction="maximize", load_if_exists=True
        )
        runner = TrialRunner(
            space,
            CorpusSample(self.executor, tuple(request.indices), request.genre),
            study,
            max_trials=request.max_trials,
            timeout_seconds=self.timeout_seconds,
            on_trial=self.on_trial,
        )
        with suppress(BudgetExhausted):
            (initial_trial,) = runner.run_trials([space.origin])
            SEARCH_METHODS[self.method](runner, initial_trial, self.seed)
        return _prune_insignificant_changes(runner, runner.get_best_trial().point)

    def _build_study_name(self, request: SearchRequest) -> str:
        settings = request.initial_settings
        problem = (
            self.fingerprint,
            list(request.indices),
            sorted(settings.relaxed),
            sorted(settings.thresholds),
            self.parts,
        )
        digest = hashlib.sha256(repr(problem).encode()).hexdigest()[:12]
        return f"{self.corpus.pack.language}/{request.genre}/{request.name}/{digest}"


def _prune_insignificant_changes(runner: TrialRunner, point: Point) -> SearchResult:
    """Revert the changes whose gain is not significant, smallest first, unless that breaks a required case."""
    space, sample = runner.space, runner.sample
    while True:
        changed_indices = [index for index, choice in enumerate(point) if choice]
        points = [point, *(replace_choice(point, index, 0) for index in changed_indices)]
        counts, *ablation_counts = sample.iter_metric_counts(map(space.to_settings, points))
        gains = {
            index: ScoreGain.from_counts(reverted_counts, counts)
            for index, reverted_counts in zip(changed_indices, ablation_counts, strict=True)
        }
        previous_point = point
        for index in sorted(gains, key=lambda index: gains[index].points):
            reverted_point = replace_choice(point, index, 0)
            if gains[index].is_significant(MIN_STANDARD_ERRORS) or runner.count_regressions(reverted_point):
                continue
            # Measure again, since reverting other changes may have made this one significant.
            reverted_counts = sample.compute_metric_counts(space.to_settings(reverted_point))
            if not ScoreGain.from_counts(reverted_counts, counts).is_significant(MIN_STANDARD_ERRORS):
                point, counts = reverted_point, reverted_counts
        if point == previous_point:
            break
    total_gain = ScoreGain.from_counts(sample.compute_metric_counts(space.initial_settings), counts)
    if not total_gain.is_significant(0):
        return SearchResult(settings=space.initial_settings, changes=[], trial_runner=runner, point=space.origin)
    changes = [
        ParameterChange(
            name=space.parameters[index].name,
            old_value=space.parameters[index].choices[0],
            new_value=space.parameters[index].choices[point[index]],
            score_gain=gain.points,
        )
        for index, gain in gains.items()
    ]
    changes.sort(key=lambda change: -change.score_gain)
    return SearchResult(settings=space.to_settings(point), changes=changes, trial_runner=runner, point=point)
