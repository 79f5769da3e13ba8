"""The search methods. Each runs until it converges or the trial runner raises `BudgetExhausted`."""

import random
from collections.abc import Callable
from itertools import islice, product

import numpy as np
import optuna

from corefsieve.tuning.sampler import AdditiveSampler
from corefsieve.tuning.space import Point, SearchSpace, replace_choice
from corefsieve.tuning.trials import Trial, TrialRunner, select_best_trial

# Constant, so that the result does not depend on the number of workers.
TRIAL_BATCH_SIZE = 8


def run_joint_search(runner: TrialRunner, initial_trial: Trial, seed: int) -> None:
    """Search all parameters jointly with `AdditiveSampler`, until the budget is exhausted."""
    space = runner.space
    sampler = AdditiveSampler(space, seed)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.add_trial(optuna.trial.create_trial(value=initial_trial.objective_value))
    while True:
        proposals = [study.ask() for _ in range(TRIAL_BATCH_SIZE)]
        for proposal in proposals:
            # The sampler returns only the changed parameters. Suggesting the others would cost more than the trial.
            for name in proposal.relative_params:
                proposal.suggest_categorical(name, sampler.distributions[name].choices)
        trials = runner.run_trials([space.to_point(proposal.params) for proposal in proposals])
        for proposal, trial in zip(proposals, trials, strict=True):
            study.tell(proposal, trial.objective_value)


def run_grid_drop_search(runner: TrialRunner, initial_trial: Trial, seed: int) -> None:
    """Run Chen and Ng's first method: grid-search the thresholds, then greedily relax conditions while that helps."""
    space = runner.space
    best_trial = select_best_trial([initial_trial, *runner.run_trials(_build_grid(space, runner.max_trials // 2))])
    enforced_indices = [
        index for index, parameter in enumerate(space.parameters) if parameter.is_bit and not parameter.choices[0]
    ]
    while True:
        points = [
            replace_choice(best_trial.point, index, 1) for index in enforced_indices if not best_trial.point[index]
        ]
        next_trial = select_best_trial([best_trial, *runner.run_trials(points)])
        if next_trial is best_trial:
            return
        best_trial = next_trial


def _build_grid(space: SearchSpace, max_points: int) -> list[Point]:
    """Return a grid, without the origin, of as many evenly spaced choices per threshold as `max_points` allows."""
    sizes = [1 if parameter.is_bit else len(parameter.choices) for parameter in space.parameters]
    dimension_count = max(1, sum(size > 1 for size in sizes))
    step_count = max(2, int((max_points + 0.5) ** (1 / dimension_count)))
    axes = [sorted({*np.linspace(0, size, step_count, endpoint=False).astype(int).tolist()}) for size in sizes]
    return list(islice(product(*axes), 1, max(max_points, 1) + 1))


def run_coordinate_ascent(runner: TrialRunner, initial_trial: Trial, seed: int) -> None:
    """Run Chen and Ng's second method: optimize one parameter at a time, until a full pass changes nothing."""
    order = list(range(len(runner.space.parameters)))
    random.Random(seed).shuffle(order)
    best_trial, previous_trial = initial_trial, None
    while best_trial is not previous_trial:
        previous_trial = best_trial
        for index in order:
            neighbours = runner.space.list_neighbours(best_trial.point, index)
            best_trial = select_best_trial([best_trial, *runner.run_trials(neighbours)])


SEARCH_METHODS: dict[str, Callable[[TrialRunner, Trial, int], None]] = {
    "optuna": run_joint_search,
    "grid-drop": run_grid_drop_search,
    "coordinate": run_coordinate_ascent,
}
