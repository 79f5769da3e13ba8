"""Compiled expressions: typed trees that the interpreter evaluates over columns."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum, Flag, auto
from typing import Any


class Kind(Enum):
    """The kind of a value. Each member's value is its description in error messages."""

    BOOLEAN = "a condition"
    NUMBER = "a number"
    TEXT = "text"
    WORD = "a word"
    MENTION = "a mention"
    ENTITY = "an entity"
    FEATURES = "a word's features"
    REGEX = "a regular expression"
    NONE = "none"


@dataclass(frozen=True)
class Type:
    """The static type of an expression: a scalar or a set of one kind."""

    kind: Kind
    is_set: bool = False
    labels: frozenset[str] | None = field(default=None, compare=False)
    """The possible values of a text, if they are a closed set."""

    def __str__(self) -> str:
        return f"a set of {'words' if self.kind is Kind.WORD else 'texts'}" if self.is_set else self.kind.value


BOOLEAN, NUMBER, TEXT, WORD, MENTION, ENTITY, FEATURES, REGEX, NONE = (Type(kind) for kind in Kind)
TEXTS, WORDS = Type(Kind.TEXT, is_set=True), Type(Kind.WORD, is_set=True)


class Dependencies(Flag):
    """The data that must be available before an expression can be evaluated."""

    NONE = 0
    QUOTATIONS = auto()
    MENTIONS = auto()
    TABLES = auto()
    THRESHOLDS = auto()
    ENTITIES = auto()
    RESULT = auto()
    DRAFT = auto()


@dataclass(frozen=True, eq=False)
class Variable:
    """A word or mention variable. Equality is identity, so a predicate's `child` never captures its caller's."""

    name: str
    type: Type


WORD_VARIABLE = Variable("word", WORD)
MENTION_VARIABLE = Variable("mention", MENTION)
START_VARIABLE = Variable("start", WORD)
END_VARIABLE = Variable("end", WORD)
"""In an edge rule: the mention's first and last word so far."""
ANAPHOR = Variable("anaphor", MENTION)
CANDIDATE = Variable("candidate", MENTION)


@dataclass(eq=False, slots=True)
class Expression:
    """A node of a typed expression tree. Create one with `build_expression`."""

    operator: str
    type: Type
    operands: tuple[Expression, ...]
    value: Any
    """The operator's static parameter: a constant, a name, a definition or a variable."""
    variables: frozenset[Variable]
    """The free variables."""
    dependencies: Dependencies
    operator_count: int = 1
    """The number of operators that one evaluation visits, excluding definitions, whose columns are computed once."""
    depth: int = 1
    """The height of the tree, including the bodies of definitions."""
    plan: Any = field(default=None, init=False, repr=False)
    """The interpreter's `Plan`, set on first use."""


@dataclass(eq=False, slots=True)
class Definition:
    """A column with a value for each word or for each mention."""

    variable: Variable
    body: Expression
    cache_info: tuple[Hashable, bool] | None = field(default=None, init=False, repr=False)
    """The result of the interpreter's `get_cache_info`, set on first use."""


@dataclass(frozen=True, eq=False)
class Table:
    """The declaration of a learned table, whose training counts are indexed by each mention's `key`."""

    name: str
    count_unit: str
    key: Definition
    labels: tuple[str, ...] = ()
    """The values of a bootstrapped attribute. Other tables give probabilities."""


def build_expression(
    operator: str, type: Type, *operands: Expression, value: Any = None, dependencies: Dependencies = Dependencies.NONE
) -> Expression:
    """Build a node, deriving its free variables, dependencies, operator count and depth from `operands`.

    Args:
        operator: The name that the evaluator dispatches on.
        type: The result type.
        *operands: The child expressions.
        value: The operator's static parameter.
        dependencies: The operator's dependencies in addition to those of `operands`.
    """
    variables: frozenset[Variable] = frozenset()
    for operand in operands:
        variables |= operand.variables
        if operand.dependencies is not dependencies:
            dependencies |= operand.dependencies
    if operator == "variable":
        variables = frozenset({value})
    elif operator == "filter":
        variables -= {value}
    depth = 1 + max([0, *[child.depth for child in (*operands, *get_definition_bodies(value))]])
    return Expression(
        operator=operator,
        type=type,
        operands=operands,
        value=value,
        variables=variables,
        dependencies=dependencies,
        operator_count=1 + sum([operand.operator_count for operand in operands]),
        depth=depth,
    )


def get_definition_bodies(value: Any) -> list[Expression]:
    """Return the bodies of the definitions in an `Expression.value`, which is one item or a tuple of items."""
    return [item.body for item in (value if isinstance(value, tuple) else [value]) if isinstance(item, Definition)]


def build_reference(variable: Variable) -> Expression:
    """Build an expression that evaluates to `variable`."""
    return build_expression("variable", variable.type, value=variable)


def build_constant(type: Type, value: object = None) -> Expression:
    """Build a constant. A `value` of None means false, 0, none or the empty set, depending on `type`."""
    return build_expression("constant", type, value=value)


def build_negation(condition: Expression) -> Expression:
    """Build `not condition`."""
    return build_expression("not", BOOLEAN, condition)


def iter_conjuncts(condition: Expression) -> Iterator[Expression]:
    """Yield the operands of `condition` with nested `and` flattened, or `condition` itself if it is no `and`."""
    if condition.operator == "and":
        for operand in condition.operands:
            yield from iter_conjuncts(operand)
    else:
        yield condition


def is_equijoin(condition: Expression) -> bool:
    """Return whether a pair condition requires a value of the anaphor to equal a value of the candidate."""
    is_equality = condition.operator == "overlaps" or (condition.operator == "compare" and condition.value == "==")
    return is_equality and all(
        len(operand.variables) == 1 and operand.type.kind in (Kind.TEXT, Kind.WORD, Kind.MENTION)
        for operand in condition.operands
    )
