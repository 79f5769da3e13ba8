"""The search space: a boolean for each relaxable condition, and a categorical choice for each threshold."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.packs.selection import select_rules

TUNABLE_PARTS = ("thresholds", "relaxation")

type ParameterValue = bool | float | None
"""Whether a condition is relaxed, or a threshold's value. None disables the threshold."""
type Point = tuple[int, ...]
"""For each parameter, an index into its choices. The search starts at the origin, where all are 0."""


@dataclass(frozen=True)
class Parameter:
    """A condition or a threshold. Its first choice is its initial value."""

    name: str
    choices: tuple[ParameterValue, ...]

    @property
    def is_bit(self) -> bool:
        """Whether the parameter is a relaxable condition."""
        return isinstance(self.choices[0], bool)


class SearchSpace:
    """The tunable parameters of a pack.

    Args:
        pack: Declares the thresholds and the relaxable conditions.
        initial_settings: The settings at the origin.
        parts: The subset of `TUNABLE_PARTS` to include.
        trained_classifiers: The names of the classifiers that have a model, which determine the active rules.
    """

    def __init__(
        self,
        pack: Pack,
        initial_settings: TunedSettings,
        parts: tuple[str, ...] = TUNABLE_PARTS,
        trained_classifiers: Collection[str] = (),
    ) -> None:
        active_rules = {
            genre: select_rules(pack.get_rules(genre), trained_classifiers) for genre in (GENERAL_GENRE, *pack.genres)
        }
        self.initial_settings = initial_settings
        self.parameters: list[Parameter] = []
        if "thresholds" in parts:
            initial_values = dict(initial_settings.thresholds)
            for name, threshold in active_rules[GENERAL_GENRE].thresholds.items():
                choices = dict.fromkeys([initial_values.get(name), None, *threshold.values])
                self.parameters.append(Parameter(name, tuple(choices)))
        if "relaxation" in parts:
            for path in sorted({path for rules in active_rules.values() for path in rules.relaxable_paths}):
                is_relaxed = path in initial_settings.relaxed
                self.parameters.append(Parameter(path, (is_relaxed, not is_relaxed)))
        self.origin: Point = (0,) * len(self.parameters)

    def get_changed_values(self, point: Point) -> dict[str, ParameterValue]:
        """Return the values of the parameters in which `point` differs from the origin, by name."""
        return {
            parameter.name: parameter.choices[choice]
            for parameter, choice in zip(self.parameters, point, strict=True)
            if choice
        }

    def to_point(self, values: Mapping[str, ParameterValue]) -> Point:
        """Invert `get_changed_values`."""
        return tuple(
            parameter.choices.index(values.get(parameter.name, parameter.choices[0])) for parameter in self.parameters
        )

    def to_settings(self, point: Point) -> TunedSettings:
        """Apply the changes of `point` to the initial settings."""
        values = {
            **dict.fromkeys(self.initial_settings.relaxed, True),
            **dict(self.initial_settings.thresholds),
            **self.get_changed_values(point),
        }
        return TunedSettings(
            relaxed=frozenset(name for name, value in values.items() if value is True),
            thresholds=frozenset((name, value) for name, value in values.items() if isinstance(value, float)),
        )

    def list_neighbours(self, point: Point, index: int) -> list[Point]:
        """Return the points that differ from `point` only in the parameter at `index`."""
        return [
            replace_choice(point, index, choice)
            for choice in range(len(self.parameters[index].choices))
            if choice != point[index]
        ]


def replace_choice(point: Point, index: int, choice: int) -> Point:
    """Return `point` with the parameter at `index` set to `choice`."""
    return (*point[:index], choice, *point[index + 1 :])
