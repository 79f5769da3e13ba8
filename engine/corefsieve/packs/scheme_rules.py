"""Compile annotation schemes: the mentions that they drop, and how they move the edges of the others."""

from collections.abc import Sequence

from corefsieve.dsl.expressions import (
    BOOLEAN,
    END_VARIABLE,
    MENTION_VARIABLE,
    START_VARIABLE,
    WORD_VARIABLE,
    WORDS,
    Dependencies,
    Expression,
    Variable,
    build_expression,
)
from corefsieve.packs import file_format
from corefsieve.packs.classifier_rules import compile_classifier
from corefsieve.packs.conditions import compile_conditions
from corefsieve.packs.mention_rules import compile_classifier_conditions, compile_edges, require_non_relaxable
from corefsieve.packs.model import EdgeChoice, EdgeRule, Scheme
from corefsieve.packs.namespace import DRAFT_DEPENDENCIES, MENTION_DEPENDENCIES, Namespace
from corefsieve.packs.nodes import MappingNode, Node

EDGE_RULE_VARIABLES = (MENTION_VARIABLE, START_VARIABLE, END_VARIABLE)
_SCHEME_DEPENDENCIES = MENTION_DEPENDENCIES | Dependencies.RESULT


def compile_scheme(namespace: Namespace, name: str, node: Node) -> Scheme:
    """Compile one entry of the `schemes` section."""
    mapping = node.as_mapping(*file_format.SCHEME.keys)
    return Scheme(
        keeps_singletons="singletons" in mapping and mapping["singletons"].as_boolean(),
        drop_conditions={drop: _compile_drop(namespace, rule) for drop, rule in mapping.get_mapping("drop")},
        chooses_last=[key for key in mapping.entries if key in ("edges", "choose")] == ["edges", "choose"],
        edge_rules=tuple(_compile_edge_rule(namespace, *entry) for entry in mapping.get_mapping("edges")),
        edges=compile_edges(namespace, mapping, [MENTION_VARIABLE], _SCHEME_DEPENDENCIES),
        edge_choices=tuple(
            _compile_edge_choice(namespace, name, edge, choice)
            for edge, choice in mapping.get_mapping("choose", *file_format.EDGE_CHOICES.keys)
        ),
    )


def _compile_edge_choice(namespace: Namespace, scheme_name: str, edge: str, node: Node) -> EdgeChoice:
    rule, name = node.as_mapping(*file_format.EDGE_CHOICE.keys), f"{scheme_name}/{edge}"
    return EdgeChoice(
        edge=edge,
        candidate_words=namespace.compile_expression(rule["among"], [MENTION_VARIABLE], DRAFT_DEPENDENCIES, WORDS),
        classifier=compile_classifier(namespace, name, rule["classifier"], (MENTION_VARIABLE, WORD_VARIABLE)),
        conditions=compile_classifier_conditions(namespace, rule, f"schemes/{name}"),
    )


def _compile_drop(namespace: Namespace, node: Node) -> Expression:
    if not isinstance(node, MappingNode):
        return namespace.compile_expression(node, [MENTION_VARIABLE], _SCHEME_DEPENDENCIES, BOOLEAN)
    rule = node.as_mapping(*file_format.DROP_RULE.keys)
    if not (conditions := _compile_fixed_conditions(namespace, rule, [MENTION_VARIABLE])):
        raise rule.make_error("a drop is one condition, or has conditions under 'when'")
    return build_expression("and", BOOLEAN, *conditions)


def _compile_edge_rule(namespace: Namespace, name: str, node: Node) -> EdgeRule:
    rule = node.as_mapping(*file_format.EDGE_RULE.keys)
    if not (edges := compile_edges(namespace, rule, EDGE_RULE_VARIABLES, _SCHEME_DEPENDENCIES)):
        raise rule.make_error("an edge rule needs 'first' or 'last'")
    return EdgeRule(name, _compile_fixed_conditions(namespace, rule, EDGE_RULE_VARIABLES), edges)


def _compile_fixed_conditions(
    namespace: Namespace, rule: MappingNode, variables: Sequence[Variable]
) -> tuple[Expression, ...]:
    conditions = compile_conditions(namespace, rule, "schemes", variables, _SCHEME_DEPENDENCIES)
    return require_non_relaxable(conditions, "the conditions of a scheme can't be relaxed; drop the '?'")
