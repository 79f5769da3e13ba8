"""Compile the rules that apply to single mentions: extraction, pruning, quotations and naming."""

from collections.abc import Sequence

from corefsieve.dsl.expressions import (
    MENTION_VARIABLE,
    NUMBER,
    WORD,
    WORD_VARIABLE,
    Definition,
    Dependencies,
    Expression,
    Variable,
)
from corefsieve.interpreter.quotations import QuotationRules
from corefsieve.packs import file_format
from corefsieve.packs.classifier_rules import compile_classifier
from corefsieve.packs.conditions import ConditionsWithNodes, compile_conditions, split_conditions
from corefsieve.packs.model import ExtractionRule, NamingRules, PruningRule
from corefsieve.packs.namespace import DRAFT_DEPENDENCIES, MENTION_DEPENDENCIES, WORD_DEPENDENCIES, Namespace
from corefsieve.packs.nodes import MappingNode, Node
from corefsieve.packs.selection import RuleProvenance

_DEFAULT_MAX_QUOTATION_LENGTH = 1000


def compile_edges(
    namespace: Namespace, rule: MappingNode, variables: Sequence[Variable], allowed: Dependencies
) -> dict[str, Expression]:
    """Compile those of the keys `first`, `last` and `head` that `rule` has."""
    return {
        edge: namespace.compile_cases(rule[edge], variables, allowed, WORD)
        for edge in ("first", "last", "head")
        if edge in rule
    }


def require_non_relaxable(conditions: ConditionsWithNodes, message: str) -> tuple[Expression, ...]:
    """Return the expressions of `conditions`, or raise `message` at the first relaxable one."""
    for condition, node in conditions:
        if condition.relaxable:
            raise node.make_error(message)
    return tuple(condition.expression for condition, _ in conditions)


def compile_extraction(namespace: Namespace, name: str, node: Node, provenance: RuleProvenance) -> ExtractionRule:
    """Compile one entry of the `extract` section."""
    rule = node.as_mapping(*file_format.EXTRACTION_RULE.keys)
    valid_sources = file_format.EXTRACTION_SOURCE.choices
    if ("from" in rule) == ("pattern" in rule):
        raise rule.make_error(f"an extraction rule has either 'pattern' or 'from' ({', '.join(valid_sources)})")
    source = (
        rule["from"].as_choice("source", valid_sources)
        if "from" in rule
        else namespace.compile_token_pattern(rule["pattern"])
    )
    variable, allowed = (
        (WORD_VARIABLE, WORD_DEPENDENCIES) if source == "words" else (MENTION_VARIABLE, MENTION_DEPENDENCIES)
    )
    return ExtractionRule(
        name=name,
        source=source,
        conditions=require_non_relaxable(
            compile_conditions(namespace, rule, f"extract/{name}", [variable], allowed),
            "extraction can't be relaxed; drop the '?', or move the condition to a pruning rule",
        ),
        required_classifier=provenance.require_classifier(rule["only-for"]) if "only-for" in rule else None,
        edges=compile_edges(namespace, rule, [variable], allowed),
    )


def compile_pruning(namespace: Namespace, name: str, node: Node) -> PruningRule:
    """Compile one entry of the `prune` section."""
    rule, path = node.as_mapping(*file_format.PRUNING_RULE.keys), f"prune/{name}"
    if "classifier" in rule:
        return PruningRule(
            name=name,
            static_conditions=None,
            tunable_test=None,
            classifier=compile_classifier(namespace, path, rule["classifier"], (MENTION_VARIABLE,)),
            classifier_conditions=compile_classifier_conditions(namespace, rule, path),
        )
    allowed = MENTION_DEPENDENCIES | Dependencies.THRESHOLDS
    conditions = compile_conditions(namespace, rule, path, [MENTION_VARIABLE], allowed)
    if all(condition.is_switch for condition, _ in conditions):
        raise rule.make_error("a pruning rule needs conditions under 'when'")
    return build_conditional_pruning(name, conditions)


def build_conditional_pruning(name: str, conditions: ConditionsWithNodes) -> PruningRule:
    """Build a pruning rule that has no classifier."""
    expressions = tuple(condition.expression for condition, _ in conditions)
    has_threshold = any(Dependencies.THRESHOLDS in expression.dependencies for expression in expressions)
    relaxable_flags = [condition.relaxable for condition, _ in conditions]
    tunable_test = None
    if has_threshold or any(relaxable_flags):
        _, tunable_test = split_conditions(conditions, extract_filters=False, is_prohibition=True)
    can_be_disabled = has_threshold or all(relaxable_flags)
    return PruningRule(name=name, static_conditions=None if can_be_disabled else expressions, tunable_test=tunable_test)


def compile_quotations(namespace: Namespace, node: Node) -> QuotationRules:
    """Compile the `quotations` section."""
    mapping = node.as_mapping(*file_format.QUOTATIONS.keys)
    closing_marks: dict[str, frozenset[str]] = {}
    for pair in mapping.get_list("marks"):
        if len(marks := pair.as_strings()) != 2:
            raise pair.make_error(f"expected an opening and a closing mark, found {len(marks)} items")
        opening_mark, closing_mark = marks
        closing_marks[opening_mark] = closing_marks.get(opening_mark, frozenset()) | {closing_mark}
    open_condition, close_condition = (
        namespace.compile_optional_condition(mapping, key, WORD_VARIABLE, Dependencies.NONE, default=True)
        for key in ("opens", "closes")
    )
    return QuotationRules(
        closing_marks=closing_marks,
        open_condition=Definition(WORD_VARIABLE, open_condition),
        close_condition=Definition(WORD_VARIABLE, close_condition),
        max_length=mapping.get_integer("longest", _DEFAULT_MAX_QUOTATION_LENGTH),
    )


def compile_classifier_conditions(namespace: Namespace, rule: MappingNode, path: str) -> tuple[Expression, ...]:
    """Compile the conditions that select the mentions on which a classifier runs."""
    return require_non_relaxable(
        compile_conditions(namespace, rule, path, [MENTION_VARIABLE], DRAFT_DEPENDENCIES),
        "the conditions that select a classifier's input can't be relaxed; drop the '?'",
    )


def compile_naming(namespace: Namespace, node: Node) -> NamingRules:
    """Compile the `naming` section. The result has no substitution rules."""
    mapping = node.as_mapping(*file_format.NAMING.keys)
    return NamingRules(
        preferences=tuple(
            namespace.compile_expression(score, [MENTION_VARIABLE], MENTION_DEPENDENCIES, NUMBER)
            for _, score in mapping.get_mapping("prefer")
        ),
        edges=compile_edges(namespace, mapping, [MENTION_VARIABLE], MENTION_DEPENDENCIES),
    )
