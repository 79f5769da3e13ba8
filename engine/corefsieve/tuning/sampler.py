"""An Optuna sampler for many categorical parameters whose effects are nearly additive."""

from typing import Any, override

import numpy as np
import optuna
from optuna.distributions import BaseDistribution, CategoricalDistribution
from optuna.trial import FrozenTrial, TrialState

from corefsieve.tuning.space import Point, SearchSpace, replace_choice
from corefsieve.utils.arrays import Array

_MAX_CHANGES = 8
# Standard deviations of the observation noise and of the effects' prior, relative to the median trial's regret.
_NOISE_SCALE = 0.3
_PRIOR_SCALE = 4


class AdditiveSampler(optuna.samplers.BaseSampler):
    """Thompson sampling from a Bayesian linear model of each choice's effect, near the best trial.

    A proposal changes up to `_MAX_CHANGES` parameters, so one trial informs several effects, and choices with a known
    negative effect are not retried.
    """

    def __init__(self, space: SearchSpace, seed: int) -> None:
        self._space = space
        self._generator = np.random.default_rng(seed)
        self.distributions = {
            parameter.name: CategoricalDistribution(parameter.choices) for parameter in space.parameters
        }
        # The design matrix has one column per (parameter, choice).
        sizes = [len(parameter.choices) for parameter in space.parameters]
        self._offsets = np.cumsum([0, *sizes])
        self._parameter_indices = np.arange(len(sizes)).repeat(sizes)
        self._points: list[Point] = []
        self._values: list[float] = []
        self._proposed_points: set[Point] = set()

    @override
    def infer_relative_search_space(self, study: optuna.Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        return dict(self.distributions)

    @override
    def sample_independent(
        self, study: optuna.Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution
    ) -> Any:
        raise NotImplementedError(f"parameter {param_name!r} cannot be sampled independently of the others")

    @override
    def sample_relative(
        self, study: optuna.Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        """Propose a point, and return only the parameters that differ from the origin."""
        if new_trials := study.get_trials(deepcopy=False, states=(TrialState.COMPLETE,))[len(self._points) :]:
            self._points += [self._space.to_point(new_trial.params) for new_trial in new_trials]
            self._values += [new_trial.values[0] for new_trial in new_trials]
            self._proposed_points.update(self._points)
            self._fit_posterior()
        point = self._propose_point()
        self._proposed_points.add(point)
        return self._space.get_changed_values(point)

    def _fit_posterior(self) -> None:
        values = np.array(self._values)
        self._best_point = self._points[int(values.argmax())]
        # Effects are relative to the best point, so its columns are zero.
        design = np.zeros((len(values), self._offsets[-1]))
        np.put_along_axis(design, np.array(self._points) + self._offsets[:-1], 1, axis=1)
        design[:, np.array(self._best_point) + self._offsets[:-1]] = 0
        regrets = values.max() - values
        scale = max(float(np.median(regrets)), 0.02)
        # Noise grows with regret, since a poor trial says little about the best point's neighbourhood.
        weighted = design.T / (_NOISE_SCALE * (scale + regrets)) ** 2
        covariance = np.linalg.inv(weighted @ design + np.eye(design.shape[1]) / (_PRIOR_SCALE * scale) ** 2)
        self._mean: Array = covariance @ (weighted @ -regrets)
        self._cholesky_factor: Array = np.linalg.cholesky(covariance)

    def _propose_point(self) -> Point:
        effects = self._mean + self._cholesky_factor @ self._generator.standard_normal(len(self._mean))
        point, remaining_changes = self._best_point, self._generator.integers(1, _MAX_CHANGES + 1)
        for column in (-effects).argsort().tolist():
            index = int(self._parameter_indices[column])
            choice = column - int(self._offsets[index])
            if point[index] != self._best_point[index] or choice == point[index]:
                continue
            point = replace_choice(point, index, choice)
            remaining_changes -= 1
            if (remaining_changes <= 0 or effects[column] <= 0) and point not in self._proposed_points:
                break
        return point
