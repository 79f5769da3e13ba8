"""Compile the rules that apply a user's annotations: names, facts and mentions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from corefsieve.dsl import operators
from corefsieve.dsl.entity_tests import Connective
from corefsieve.dsl.expressions import (
    BOOLEAN,
    MENTION_VARIABLE,
    WORD,
    Expression,
    build_constant,
    build_expression,
    build_negation,
    build_reference,
)
from corefsieve.packs import file_format
from corefsieve.packs.model import Rules, Scheme
from corefsieve.packs.namespace import MENTION_DEPENDENCIES

FACT_NAMES = file_format.FACTS.keys
USER_ANNOTATION_RULE = file_format.USER_ANNOTATION_KEY
"""The name of the sieve that links user-supplied entities, and of the source of user-supplied mentions."""
_NO_LABEL = "none"


@dataclass(frozen=True, eq=False)
class KnowledgeRules:
    """The compiled `given` section of `knowledge.yaml`."""

    labels: Mapping[str, Mapping[str, str]]
    """For each fact, maps each case-folded value that a user may write to the pack's label; '' means no label."""
    whole_name: Expression
    more_than_head: Expression


def compile_knowledge_rules(rules: Rules) -> KnowledgeRules:
    """Compile the `given` section of `rules`, which must come from `Pack.get_user_annotation_rules`."""
    mapping = rules.sections.get_mapping(USER_ANNOTATION_RULE, *file_format.USER_ANNOTATIONS.keys)
    facts = mapping.get_mapping("facts", *FACT_NAMES)
    labels = {
        fact: {
            word.casefold(): "" if label == _NO_LABEL else label
            for label, words in facts.get_mapping(fact)
            for word in (label, *words.as_strings())
        }
        for fact in FACT_NAMES
    }
    whole_name, more_than_head = (
        rules.namespace.compile_optional_condition(mapping, key, MENTION_VARIABLE, MENTION_DEPENDENCIES, default)
        for key, default in (("whole-name", True), ("more-than-head", False))
    )
    return KnowledgeRules(labels=labels, whole_name=whole_name, more_than_head=more_than_head)


def enforce_user_annotations(rules: Rules) -> Rules:
    """Return `rules` with user annotations taking precedence in pruning, schemes and sieve order."""
    is_not_user_mention = build_negation(_build_boolean_column("is_given"))
    constraint_names = frozenset(constraint.name for constraint in rules.constraints)
    user_sieves = [
        replace(sieve, ignored_constraints=constraint_names)
        for sieve in rules.sieves
        if sieve.name == USER_ANNOTATION_RULE
    ]
    return replace(
        rules,
        prunings=tuple(
            replace(
                rule,
                tunable_test=rule.tunable_test and Connective("and", (rule.tunable_test, is_not_user_mention)),
                classifier_conditions=(*rule.classifier_conditions, is_not_user_mention),
            )
            for rule in rules.prunings
        ),
        sieves=(*user_sieves, *(sieve for sieve in rules.sieves if sieve.name != USER_ANNOTATION_RULE)),
        schemes={name: _exempt_user_mentions(scheme) for name, scheme in rules.schemes.items()},
    )


def _exempt_user_mentions(scheme: Scheme) -> Scheme:
    has_user_edges = _build_boolean_column("has_given_edges")
    return replace(
        scheme,
        drop_conditions={
            name: build_expression("and", BOOLEAN, condition, build_negation(has_user_edges))
            for name, condition in scheme.drop_conditions.items()
        },
        edges={
            name: operators.build_conditional(has_user_edges, build_constant(WORD), edge)
            for name, edge in scheme.edges.items()
        },
    )


def _build_boolean_column(name: str) -> Expression:
    return build_expression("column", BOOLEAN, build_reference(MENTION_VARIABLE), value=name)
