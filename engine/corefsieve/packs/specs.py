"""The types with which `file_format` declares the keys and values of rule files."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto


class ScalarKind(Enum):
    """The type of a value that has no keys."""

    TEXT = auto()
    """Any scalar, which the loader reads as a string."""
    STRING = auto()
    """A scalar that YAML itself parses as a string."""
    NUMBER = auto()
    INTEGER = auto()
    BOOLEAN = auto()
    OPTIONAL_NUMBER = auto()
    """A number, or a value such as `null` or `off`."""
    NUMBER_OR_LIST = auto()
    FORMAT_VERSION = auto()


@dataclass(frozen=True)
class ScalarSpec:
    """A value of the given `kind`."""

    kind: ScalarKind
    description: str = ""


@dataclass(frozen=True)
class ChoiceSpec:
    """One of a fixed set of strings."""

    description: str
    choices: tuple[str, ...]


@dataclass(frozen=True)
class ListSpec:
    """A list. If `items` is None, the type of its items is unspecified."""

    description: str = ""
    items: Spec | None = None


@dataclass(frozen=True)
class MappingSpec:
    """A mapping with either fixed keys (`fields`) or keys that the pack's author chooses (`values`)."""

    description: str
    fields: Mapping[str, Spec] = field(default_factory=dict)
    values: Spec | None = None

    @property
    def keys(self) -> tuple[str, ...]:
        """The allowed keys, for `Node.as_mapping`. Empty if any key is allowed."""
        return tuple(self.fields)


@dataclass(frozen=True)
class UnionSpec:
    """A value that matches any of `alternatives`."""

    alternatives: tuple[Spec, ...]
    description: str = ""


@dataclass(frozen=True)
class SpecRef:
    """A reference to an entry of `file_format.FILE_SPECS` or `file_format.SHARED_SPECS`."""

    name: str
    description: str = ""


type Spec = ScalarSpec | ChoiceSpec | ListSpec | MappingSpec | UnionSpec | SpecRef
