"""Compile the rules for resolved text."""

from corefsieve.dsl.expressions import ANAPHOR, BOOLEAN, CANDIDATE, MENTION_VARIABLE, TEXT, WORD, WORD_VARIABLE
from corefsieve.packs import file_format
from corefsieve.packs.model import SubstitutionRules
from corefsieve.packs.namespace import MENTION_DEPENDENCIES, Namespace
from corefsieve.packs.nodes import MappingNode

_PAIR_VARIABLES = (ANAPHOR, CANDIDATE)
_VARIABLES_BY_TEXT_KEY = {
    "prefix": _PAIR_VARIABLES,
    "suffix": _PAIR_VARIABLES,
    "next-word": _PAIR_VARIABLES,
    "first-word": (WORD_VARIABLE,),
    "stand-in": _PAIR_VARIABLES,
}


def compile_substitution_rules(namespace: Namespace, sections: MappingNode) -> SubstitutionRules | None:
    """Compile the `spelling` section. Return None if it has no conditions."""
    mapping = sections.get_mapping("spelling", *file_format.SUBSTITUTION.keys)
    conditions = tuple(
        namespace.compile_expression(node, _PAIR_VARIABLES, MENTION_DEPENDENCIES, BOOLEAN)
        for _, node in mapping.get_mapping("when")
    )
    edges = {
        key: namespace.compile_cases(mapping[key], [MENTION_VARIABLE], MENTION_DEPENDENCIES, WORD)
        for key in ("first", "last")
        if key in mapping
    }
    texts = {
        key: namespace.compile_cases(mapping[key], variables, MENTION_DEPENDENCIES, TEXT)
        for key, variables in _VARIABLES_BY_TEXT_KEY.items()
        if key in mapping
    }
    return SubstitutionRules(conditions=conditions, edges=edges, texts=texts) if conditions else None
