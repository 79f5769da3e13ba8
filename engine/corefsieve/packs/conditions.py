"""Compile a rule's named conditions, and split them by evaluation stage."""

from collections.abc import Sequence
from dataclasses import dataclass

from corefsieve.dsl.entity_tests import LINK_TIME_DEPENDENCIES, Connective, IsRelaxed, Test, lower_condition
from corefsieve.dsl.expressions import BOOLEAN, Dependencies, Expression, Variable, build_expression, iter_conjuncts
from corefsieve.packs.diagnostics import capture_errors
from corefsieve.packs.namespace import Namespace, locate_errors
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode


@dataclass(frozen=True)
class Condition:
    """A named boolean expression of a rule."""

    path: str
    """The qualified name, such as `sieve/rule/condition`."""
    expression: Expression
    relaxable: bool = False
    """Whether its key ends with `?`, which lets tuning drop it."""
    is_switch: bool = False
    """Whether it stands for `optional: true`, and holds unless the settings list the rule's own path as relaxed."""


type ConditionsWithNodes = list[tuple[Condition, Node]]


def compile_conditions(
    namespace: Namespace, rule: MappingNode, path: str, variables: Sequence[Variable], allowed: Dependencies
) -> ConditionsWithNodes:
    """Compile the `when` mapping of `rule`. `path` is the prefix of each condition's path."""
    when = rule.get_mapping("when")
    conditions = []
    for name, node in when:
        condition = Condition(
            path=f"{path}/{name}",
            expression=namespace.compile_expression(node, variables, allowed, BOOLEAN),
            relaxable=when.get_key(name).value.endswith("?"),
        )
        conditions.append((condition, node))
    if "optional" in rule and rule["optional"].as_boolean():
        switch = build_expression("enabled", BOOLEAN, value=path, dependencies=Dependencies.THRESHOLDS)
        conditions.append(
            (Condition(f"{path}/enabled", switch, is_switch=True), ScalarNode(rule["optional"].location, "true"))
        )
    return conditions


def split_conditions(
    conditions: ConditionsWithNodes, extract_filters: bool, is_prohibition: bool
) -> tuple[tuple[Expression, ...], Connective]:
    """Split conditions into column filters and a link-time test.

    Args:
        conditions: The conditions of one rule.
        extract_filters: If false, all conditions go into the test.
        is_prohibition: Whether the rule is a constraint or a pruning rule. Relaxing all the conditions of such a rule
            disables it, instead of making it match everything.

    Returns:
        The non-relaxable conjuncts that have no link-time dependencies, and the conjunction of the remainder.
    """
    filters: list[Expression] = []
    tests: list[Test] = []
    for condition, node in conditions:
        with capture_errors(), locate_errors(node.as_scalar()):
            if condition.relaxable:
                tests.append(Connective("or", (IsRelaxed(condition.path), lower_condition(condition.expression))))
                continue
            for conjunct in iter_conjuncts(condition.expression):
                if extract_filters and not conjunct.dependencies & LINK_TIME_DEPENDENCIES:
                    filters.append(conjunct)
                else:
                    tests.append(lower_condition(conjunct))
    written = [condition for condition, _ in conditions if not condition.is_switch]
    if is_prohibition and all(condition.relaxable for condition in written):
        all_relaxed = Connective("and", tuple(IsRelaxed(condition.path) for condition in written))
        tests.append(Connective("not", (all_relaxed,)))
    return tuple(filters), Connective("and", tuple(tests))
