"""Compile the rules that apply to pairs of mentions: sieves and constraints."""

from collections.abc import Collection

from corefsieve.dsl.entity_tests import LINK_TIME_DEPENDENCIES, MAX_COLUMN_TESTS, Test, iter_leaves
from corefsieve.dsl.expressions import ANAPHOR, BOOLEAN, CANDIDATE, NUMBER, Dependencies, Expression
from corefsieve.packs import file_format
from corefsieve.packs.classifier_rules import compile_classifier
from corefsieve.packs.conditions import Condition, ConditionsWithNodes, compile_conditions, split_conditions
from corefsieve.packs.diagnostics import capture_errors, compile_entries
from corefsieve.packs.model import Constraint, PairRule, SearchOptions, Sieve
from corefsieve.packs.namespace import MENTION_DEPENDENCIES, Namespace
from corefsieve.packs.nodes import MappingNode, Node

_PAIR_VARIABLES = (ANAPHOR, CANDIDATE)
_ENTITY_DEPENDENCIES = MENTION_DEPENDENCIES | LINK_TIME_DEPENDENCIES
_VARIABLE_BY_KEY = {"anaphors": ANAPHOR, "candidates": CANDIDATE}
MAX_CANDIDATES = 1000


def compile_sieve(namespace: Namespace, name: str, node: Node, constraints: Collection[Constraint]) -> Sieve:
    """Compile one entry of the `sieves` section. `constraints` are all the pack's constraints."""
    mapping = node.as_mapping(*file_format.SIEVE.keys)
    classifier = None
    if "classifier" in mapping:
        classifier = compile_classifier(namespace, name, mapping["classifier"], _PAIR_VARIABLES)
    allowed = _ENTITY_DEPENDENCIES | Dependencies.DRAFT if classifier else _ENTITY_DEPENDENCIES
    search = _parse_search_options(mapping)
    shared_conditions = compile_pair_conditions(namespace, mapping, name, allowed)
    ignored_constraints: frozenset[str] = frozenset()
    with capture_errors():
        valid_names = [constraint.name for constraint in constraints]
        ignored_constraints = frozenset(
            item.as_choice("constraint", valid_names) for item in mapping.get_list("despite")
        )
    constraint_tests = [constraint.rule.test for constraint in constraints if constraint.is_link_time]

    def compile_rule(rule_name: str, rule_node: Node) -> PairRule:
        rule, path = rule_node.as_mapping(*file_format.SIEVE_RULE.keys), f"{name}/{rule_name}"
        conditions = shared_conditions + compile_pair_conditions(namespace, rule, path, allowed)
        if all(condition.is_switch for condition, _ in conditions) and not classifier:
            raise rule.make_error("a rule needs conditions under 'when'; this one would link everything")
        filters, test = split_conditions(conditions, extract_filters=True, is_prohibition=False)
        if _count_column_tests(test, *constraint_tests) > MAX_COLUMN_TESTS:
            raise rule.make_error(f"a rule has at most {MAX_COLUMN_TESTS} relaxable conditions; split this one")
        return PairRule(
            path=path,
            search=_parse_search_options(rule, search),
            filters=filters,
            test=test,
            reads_draft=any(Dependencies.DRAFT in condition.expression.dependencies for condition, _ in conditions),
        )

    # A classifier's rules only select its candidates, so it defaults to one rule without conditions.
    rule_nodes = (
        [(classifier.learner, MappingNode(mapping.location))]
        if classifier and "rules" not in mapping
        else mapping["rules"].as_mapping()
    )
    return Sieve(
        name=name,
        search=search,
        rules=tuple(compile_entries(compile_rule, rule_nodes).values()),
        preferences=tuple(
            namespace.compile_expression(score, _PAIR_VARIABLES, MENTION_DEPENDENCIES, NUMBER)
            for _, score in mapping.get_mapping("prefer")
        ),
        min_score=mapping.get_integer("least-score", None),
        ignored_constraints=ignored_constraints,
        classifier=classifier,
    )


def _count_column_tests(*tests: Test) -> int:
    return sum(isinstance(leaf, Expression) for test in tests for leaf in iter_leaves(test))


def compile_constraint(namespace: Namespace, name: str, node: Node) -> Constraint:
    """Compile one entry of the `constraints` section."""
    mapping, path = node.as_mapping(*file_format.CONSTRAINT.keys), f"constraints/{name}"
    conditions = compile_pair_conditions(namespace, mapping, path)
    if all(condition.is_switch for condition, _ in conditions):
        raise mapping.make_error("a constraint needs conditions under 'when'")
    is_link_time = any(Dependencies.ENTITIES in condition.expression.dependencies for condition, _ in conditions)
    if is_link_time and "search" in mapping:
        raise mapping["search"].make_error("a constraint on entities is tested on every link, so it takes no 'search'")
    if not is_link_time and "search" not in mapping:
        raise mapping.make_error("a constraint on mentions needs a 'search' that says how far apart they can be")
    filters, test = split_conditions(conditions, extract_filters=not is_link_time, is_prohibition=True)
    rule = PairRule(path=path, search=_parse_search_options(mapping), filters=filters, test=test)
    return Constraint(name=name, rule=rule, is_link_time=is_link_time)


def compile_pair_conditions(
    namespace: Namespace, mapping: MappingNode, path: str, allowed: Dependencies = _ENTITY_DEPENDENCIES
) -> ConditionsWithNodes:
    """Compile the `anaphors`, `candidates` and `when` keys of a sieve, a rule or a constraint, in that order."""
    unary_conditions = []
    for key, variable in _VARIABLE_BY_KEY.items():
        if key in mapping:
            expression = namespace.compile_expression(mapping[key], [variable], allowed, BOOLEAN)
            unary_conditions.append((Condition(path=f"{path}/{key}", expression=expression), mapping[key]))
    return unary_conditions + compile_conditions(namespace, mapping, path, _PAIR_VARIABLES, allowed)


def _parse_search_options(parent: MappingNode, sieve_search: SearchOptions | None = None) -> SearchOptions:
    """Parse the `search` key of `parent`. A rule can override every option of `sieve_search` except the order."""
    spec = file_format.RULE_SEARCH if sieve_search else file_format.SEARCH
    mapping = parent.get_mapping("search", *spec.keys)
    defaults = sieve_search or SearchOptions()
    search = SearchOptions(
        order=mapping.get_choice("order", "order", file_format.SEARCH_ORDER.choices, defaults.order),
        direction=mapping.get_choice(
            "direction", "direction", file_format.SEARCH_DIRECTION.choices, defaults.direction
        ),
        max_sentence_distance=mapping.get_integer("sentences", defaults.max_sentence_distance),
        limit=mapping.get_integer("limit", defaults.limit),
    )
    if not 0 < search.limit <= MAX_CANDIDATES:
        raise mapping["limit"].make_error(f"the limit is from 1 to {MAX_CANDIDATES} candidates, got {search.limit}")
    return search
