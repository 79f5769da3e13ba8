"""Lower pair conditions to column tests, and link-time tests that depend on entities or settings."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from corefsieve.dsl.expressions import (
    ANAPHOR,
    BOOLEAN,
    CANDIDATE,
    Definition,
    Dependencies,
    Expression,
    Table,
    Variable,
)
from corefsieve.dsl.syntax import RuleError

MAX_COLUMN_TESTS = 63
"""Each column test takes one bit of a pair's mask."""

_ENTITY_TEST_HINT = (
    "compare an entity's attribute with one mention's or entity's values using in, overlaps, subset of or "
    "agrees with, or its size with a number"
)
_THRESHOLD_HINT = "a threshold stands alone on one side of <, <=, > or >=, against a number or a learned probability"
INEQUALITY_OPERATORS = ("<", "<=", ">", ">=")
_REFLECTED_OPERATORS = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}


@dataclass(frozen=True)
class Operand:
    """The values of the anaphor or candidate, either of the mention alone or pooled over its entity."""

    side: Variable
    values: Definition
    is_pooled: bool


@dataclass(frozen=True)
class SetTest:
    """Tests `relation` ("overlaps", "subset" or "agrees") between two operands, or "exists" on `left`."""

    relation: str
    left: Operand
    right: Operand


@dataclass(frozen=True)
class IsFirst:
    """Tests whether the mention `side` is the first of its entity."""

    side: Variable


@dataclass(frozen=True)
class SizeAtLeast:
    """Tests whether the entity of `side` has at least `size` mentions."""

    side: Variable
    size: int


@dataclass(frozen=True)
class ThresholdTest:
    """Compares `number` with the threshold named `threshold`."""

    number: Expression
    comparator: str
    threshold: str


@dataclass(frozen=True)
class CrossEntityTest:
    """Tests whether the probability of any pair of mentions across the two entities passes a threshold."""

    table: Table
    comparator: str
    threshold: str


@dataclass(frozen=True)
class IsRelaxed:
    """Tests whether the condition at `path` is relaxed in the settings."""

    path: str


@dataclass(frozen=True)
class Connective:
    """A boolean combination of tests."""

    operator: Literal["and", "or", "not"]
    operands: tuple[Test, ...]


type Test = Expression | SetTest | IsFirst | SizeAtLeast | ThresholdTest | CrossEntityTest | IsRelaxed | Connective

LINK_TIME_DEPENDENCIES = Dependencies.ENTITIES | Dependencies.THRESHOLDS


def lower_condition(condition: Expression) -> Test:
    """Lower `condition` to a tree of tests. Subexpressions without link-time dependencies stay expressions.

    Raises:
        RuleError: If `condition` uses entities or thresholds in a form that the kernel cannot test.
    """
    if not condition.dependencies & LINK_TIME_DEPENDENCIES:
        return condition
    match condition.operator, condition.operands:
        case ("and" | "or" | "not") as connective, operands:
            return Connective(connective, tuple(map(lower_condition, operands)))
        case "enabled", _:
            return Connective("not", (IsRelaxed(condition.value),))
        case "compare", (left, right) if right.operator == "threshold":
            return _lower_threshold_test(left, condition.value, right.value)
        case "compare", (left, right) if left.operator == "threshold":
            return _lower_threshold_test(right, _REFLECTED_OPERATORS[condition.value], left.value)
        case _ if Dependencies.THRESHOLDS in condition.dependencies:
            raise RuleError(_THRESHOLD_HINT)
        case ("overlaps" | "subset" | "agrees") as relation, (left, right):
            return SetTest(relation, _lower_operand(left), _lower_operand(right))
        case ("pooled", _):
            return SetTest("exists", _lower_operand(condition), _lower_operand(condition))
        case "exists", (values,):
            return SetTest("exists", _lower_operand(values), _lower_operand(values))
        case "column", (mention,) if condition.value == "is_first":
            return IsFirst(_get_side(mention))
        case "compare", (left, right) if (left.operator, right.operator) == ("size", "constant"):
            return _lower_size_test(left, condition.value, right.value)
        case "compare", (left, right) if (left.operator, right.operator) == ("constant", "size"):
            return _lower_size_test(right, _REFLECTED_OPERATORS[condition.value], left.value)
    raise RuleError(_ENTITY_TEST_HINT)


@dataclass(frozen=True)
class EntityCount:
    """A numeric ranker feature of an entity. `quantity` is "size", "count" or one of `RANKING_COUNTS`."""

    quantity: str
    side: Variable
    values: Definition | None = None


def lower_feature(feature: Expression) -> Test | EntityCount:
    """Lower a ranker feature that depends on entities.

    Raises:
        RuleError: If `feature` is neither a supported count nor a condition made only of link-time tests.
    """
    match feature.operator, feature.operands:
        case "size", (mention,):
            return EntityCount("size", _get_side(mention))
        case "ranking", (mention,) if _get_side(mention) is CANDIDATE:
            return EntityCount(feature.value, CANDIDATE)
        case "count", (values,) if values.operator == "pooled":
            return EntityCount("count", _get_side(values.operands[0]), values.value)
    if feature.type != BOOLEAN:
        raise RuleError(
            "a feature of entities is a condition, an entity's size, the count of its values, or the rank, "
            "candidates or nearer of the candidate's entity"
        )
    test = lower_condition(feature)
    if any(isinstance(leaf, Expression) for leaf in iter_leaves(test)):
        raise RuleError("a feature is about entities or about mentions; make two features of this one")
    return test


def iter_leaves(test: Test) -> Iterator[Test]:
    """Yield the tests in `test` that are not connectives, from left to right."""
    if isinstance(test, Connective):
        for operand in test.operands:
            yield from iter_leaves(operand)
    else:
        yield test


def _lower_threshold_test(number: Expression, comparator: str, threshold: str) -> Test:
    if (
        comparator in INEQUALITY_OPERATORS
        and number.operator == "across"
        and len({_get_side(operand) for operand in number.operands}) == 2
    ):
        return CrossEntityTest(number.value, comparator, threshold)
    if comparator not in INEQUALITY_OPERATORS or number.dependencies & LINK_TIME_DEPENDENCIES:
        raise RuleError(_THRESHOLD_HINT)
    return ThresholdTest(number, comparator, threshold)


def _get_side(mention: Expression) -> Variable:
    if mention.operator != "variable":
        raise RuleError("only the anaphor's and the candidate's own entities can be tested")
    side: Variable = mention.value
    return side


def _lower_operand(values: Expression) -> Operand:
    if values.operator == "pooled":
        return Operand(_get_side(values.operands[0]), values.value, is_pooled=True)
    if Dependencies.ENTITIES in values.dependencies or len(values.variables) > 1:
        raise RuleError(_ENTITY_TEST_HINT)
    (side,) = values.variables or (ANAPHOR,)
    is_attribute = values.operator == "defined" and values.operands[0].operator == "variable"
    return Operand(side, values.value if is_attribute else Definition(side, values), is_pooled=False)


def _lower_size_test(size: Expression, comparator: str, number: float) -> Test:
    """Express `size <comparator> number` with `SizeAtLeast` tests."""
    side, number = _get_side(size.operands[0]), min(max(number, 0), 2**31)
    at_least, greater_than = SizeAtLeast(side, math.ceil(number)), SizeAtLeast(side, math.floor(number) + 1)
    at_most = Connective("not", (greater_than,))
    tests: dict[str, Test] = {
        ">=": at_least,
        ">": greater_than,
        "<": Connective("not", (at_least,)),
        "<=": at_most,
        "==": Connective("and", (at_least, at_most)),
    }
    return tests[comparator]
