"""Run trials on the workers, and record them in an Optuna study."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution

from corefsieve.learning.gold import compute_score
from corefsieve.tuning.space import Point, SearchSpace
from corefsieve.tuning.trial_worker import CorpusSample
from corefsieve.utils.arrays import Array

_REGRESSION_PENALTY = 1.0
_REGRESSION_COUNT_ATTRIBUTE = "broken"


class BudgetExhausted(Exception):
    """Ends a search that has reached its trial limit or its timeout."""


@dataclass(frozen=True)
class Trial:
    """One evaluated point.

    Attributes:
        point: The parameter choices.
        score: The metric on the search's documents.
        regression_count: The number of required cases that fail at `point` but pass at the origin.
        elapsed_seconds: The time since the start of the search.
    """

    point: Point
    score: float
    regression_count: int
    elapsed_seconds: float

    @property
    def objective_value(self) -> float:
        """The score minus a penalty for each regression."""
        return self.score - _REGRESSION_PENALTY * self.regression_count


class TrialRunner:
    """Evaluates points within a budget, and caches the results in `study`.

    Searches are deterministic, so an interrupted one resumes by replaying: the stored trials are not evaluated again.
    """

    def __init__(
        self,
        space: SearchSpace,
        sample: CorpusSample,
        study: optuna.Study,
        max_trials: int,
        timeout_seconds: float = math.inf,
        on_trial: Callable[[], object] = lambda: None,
    ) -> None:
        self.space, self.sample, self.max_trials = space, sample, max_trials
        self.history: list[Trial] = []
        self._study, self._on_trial = study, on_trial
        self._initial_failures = sample.find_failures(space.initial_settings)
        self._cached_results = {
            space.to_point(trial.params): (trial.value, trial.user_attrs[_REGRESSION_COUNT_ATTRIBUTE])
            for trial in study.get_trials(deepcopy=False)
            if trial.value is not None
        }
        self._start_time, self._timeout_seconds = time.perf_counter(), timeout_seconds

    def count_regressions(self, point: Point) -> int:
        """Count the required cases that fail at `point` but pass at the origin. Does not use the budget."""
        return self._count_new_failures(self.sample.find_failures(self.space.to_settings(point)))

    def _count_new_failures(self, failures: Array) -> int:
        return int((failures & ~self._initial_failures).sum())

    def run_trials(self, points: Sequence[Point]) -> list[Trial]:
        """Evaluate `points`, append their trials to `history`, and return them. Cached points use the budget too.

        Raises:
            BudgetExhausted: The trial limit or the timeout was exceeded. The completed trials remain in `history`.
        """
        start_index = len(self.history)
        allowed_points = points[: self.max_trials - start_index]
        uncached_points = [point for point in dict.fromkeys(allowed_points) if point not in self._cached_results]
        results = self.sample.run_trials(map(self.space.to_settings, uncached_points))
        for point in allowed_points:
            if point not in self._cached_results:
                counts, failures = next(results)
                self._cached_results[point] = compute_score(counts), self._count_new_failures(failures)
                self._record_trial(point, *self._cached_results[point])
            score, regression_count = self._cached_results[point]
            elapsed_seconds = time.perf_counter() - self._start_time
            self.history.append(Trial(point, score, regression_count, elapsed_seconds))
            self._on_trial()
            if elapsed_seconds > self._timeout_seconds:
                raise BudgetExhausted
        if len(allowed_points) < len(points):
            raise BudgetExhausted
        return self.history[start_index:]

    def _record_trial(self, point: Point, score: float, regression_count: int) -> None:
        # Store only the changed parameters, in one write. Otherwise storage takes longer than the trial.
        changes = self.space.get_changed_values(point)
        distributions: dict[str, BaseDistribution] = {
            parameter.name: CategoricalDistribution(parameter.choices)
            for parameter in self.space.parameters
            if parameter.name in changes
        }
        self._study.add_trial(
            optuna.trial.create_trial(
                params=changes,
                distributions=distributions,
                value=score,
                user_attrs={_REGRESSION_COUNT_ATTRIBUTE: regression_count},
            )
        )

    def get_best_trial(self) -> Trial:
        """Return the best trial of `history`, as `select_best_trial` defines it."""
        return select_best_trial(self.history)


def select_best_trial(trials: Sequence[Trial]) -> Trial:
    """Return the highest-scoring trial, preferring those without regressions. Ties go to the earliest."""
    return max(trials, key=lambda trial: (not trial.regression_count, trial.score))
