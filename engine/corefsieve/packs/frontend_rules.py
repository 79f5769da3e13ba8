"""Compile the rules that convert parser output, segmenter output and constituents to Universal Dependencies."""

import re

from corefsieve.dsl.expressions import BOOLEAN, TEXT, WORD_VARIABLE, Dependencies, build_constant
from corefsieve.dsl.facts import Lexicons
from corefsieve.dsl.regexes import Regex
from corefsieve.packs import file_format
from corefsieve.packs.frontend_dictionary import InheritedFileFinder, read_dictionary, read_variants
from corefsieve.packs.frontend_model import (
    ConstituentRules,
    HeadRule,
    LayoutRules,
    ParserRules,
    Promotion,
    RewriteStep,
    SegmenterRules,
)
from corefsieve.packs.namespace import Namespace
from corefsieve.packs.nodes import MappingNode, Node

MODEL_NAME_PATTERN = re.compile(r"[A-Za-z]\w*", re.ASCII)
_NEVER_MATCHES = Regex("(?!)")


def compile_parser_rules(sections: MappingNode, lexicons: Lexicons, find_files: InheritedFileFinder) -> ParserRules:
    """Compile the `parser`, `segmenter` and `repairs` sections."""
    mapping = sections.get_mapping("parser", *file_format.PARSER.keys)
    model = mapping["model"].as_string() if "model" in mapping else None
    # A pack can't give a path, because loading a model from an arbitrary directory can run code.
    if model is not None and not MODEL_NAME_PATTERN.fullmatch(model):
        raise mapping["model"].make_error(
            f"expected the name of a spaCy model, found '{model}'; give a directory with --parser"
        )
    character_replacements = {}
    for character, replacement in mapping.get_mapping("characters"):
        if len(character) != 1 or len(replacement.as_string()) != 1:
            raise replacement.make_error("each character is replaced by exactly one other")
        character_replacements[character] = replacement.as_string()
    relations = frozenset(relation.as_string() for relation in mapping.get_list("relations"))
    namespace = Namespace(sections, lexicons, relations)
    return ParserRules(
        model=model,
        character_replacements=character_replacements,
        steps=_compile_steps(namespace, mapping, sections),
        variants=read_variants(mapping["variants"], find_files) if "variants" in mapping else {},
        segmenter_rules=_compile_segmenter_rules(sections, lexicons, find_files) if "segmenter" in sections else None,
        relations=relations,
        field_labels=tuple(map(compile_regex, mapping.get_list("field-labels"))),
        dialogue_markers=tuple(map(compile_regex, mapping.get_list("dialogue-markers"))),
        layout=_compile_layout_rules(mapping.get_mapping("layout", *file_format.LAYOUT.keys)),
        non_ud_features=frozenset(feature.as_string() for feature in mapping.get_list("non-ud-features")),
    )


def _compile_layout_rules(mapping: MappingNode) -> LayoutRules:
    for key in ("mail-senders", "mail-recipients", "mail-attributions"):
        for node in mapping.get_list(key):
            if not compile_regex(node).groups:
                raise node.make_error(f"each pattern of '{key}' needs a group that captures the name")
    return LayoutRules(
        **{key.replace("-", "_"): tuple(map(compile_regex, mapping.get_list(key))) for key in file_format.LAYOUT.keys}
    )


def _compile_segmenter_rules(
    sections: MappingNode, lexicons: Lexicons, find_files: InheritedFileFinder
) -> SegmenterRules:
    namespace = Namespace(sections, lexicons)
    mapping = sections.get_mapping("segmenter", *file_format.SEGMENTER.keys)
    mapping["library"].as_choice("segmenter", file_format.SEGMENTER_LIBRARY.choices)
    return SegmenterRules(
        paragraph_start=compile_regex(mapping["paragraph-start"]) if "paragraph-start" in mapping else _NEVER_MATCHES,
        unsplittable=compile_regex(mapping["whole"]) if "whole" in mapping else _NEVER_MATCHES,
        dictionary=read_dictionary(mapping["dictionary"], find_files) if "dictionary" in mapping else {},
        sentence_end=compile_regex(mapping["sentence-end"]),
        splits=tuple(_compile_split_regex(node) for _, node in mapping.get_mapping("split")),
        unknown_splits=tuple(_compile_split_regex(node) for _, node in mapping.get_mapping("split-unknown")),
        continuation_relation=mapping["rest-of-word"].as_string(),
        steps=_compile_steps(namespace, mapping, sections),
    )


def compile_regex(node: Node) -> Regex:
    """Compile a scalar as a regular expression, and raise `PackError` if it is invalid."""
    try:
        return Regex(node.as_string())
    except re.error as error:
        raise node.make_error(f"bad regular expression: {error.msg}") from None


def _compile_split_regex(node: Node) -> Regex:
    if not (regex := compile_regex(node)).groups:
        raise node.make_error("put each part of the word in brackets, as in (.)(.+)")
    return regex


def compile_constituent_rules(sections: MappingNode, lexicons: Lexicons) -> ConstituentRules | None:
    """Compile the `constituents` and `repairs` sections. Return None if the pack has no head rules."""
    mapping = sections.get_mapping("constituents", *file_format.CONSTITUENTS.keys)
    head_rules = {label: tuple(map(_parse_head_rule, rules.as_list())) for label, rules in mapping.get_mapping("heads")}
    steps = _compile_steps(Namespace(sections, lexicons), mapping, sections)
    return ConstituentRules(head_rules=head_rules, steps=steps) if head_rules else None


def _parse_head_rule(node: Node) -> HeadRule:
    direction, *labels = node.as_string().split()
    if direction not in ("first", "last"):
        raise node.make_error(f"a head rule is 'first' or 'last', then the labels to look for; found '{direction}'")
    return HeadRule(from_right=direction == "last", labels=frozenset(labels))


def _compile_steps(namespace: Namespace, frontend: MappingNode, sections: MappingNode) -> tuple[RewriteStep, ...]:
    """Compile the `conversion` steps of `frontend`, followed by the `repairs` that all front ends share."""
    entries = (*frontend.get_mapping("conversion"), *sections.get_mapping("repairs"))
    return tuple(_compile_step(namespace, name, node) for name, node in entries)


def _compile_step(namespace: Namespace, name: str, node: Node) -> RewriteStep:
    step = node.as_mapping(*file_format.REWRITE_STEP.keys)
    if "set" not in step and "promote" not in step:
        raise step.make_error("a step needs 'set' or 'promote'")
    condition = namespace.compile_optional_condition(step, "where", WORD_VARIABLE, Dependencies.NONE, default=True)
    column_types = file_format.ASSIGNABLE_COLUMNS
    assignments = {
        column: namespace.compile_cases(value, [WORD_VARIABLE], Dependencies.NONE, column_types[column])
        for column, value in step.get_mapping("set", *file_format.ASSIGNMENTS.keys)
    }
    return RewriteStep(
        name=name,
        location=step.location,
        condition=condition,
        assignments=assignments,
        promotion=_compile_promotion(namespace, step["promote"]) if "promote" in step else None,
    )


def _compile_promotion(namespace: Namespace, node: Node) -> Promotion:
    mapping = node.as_mapping(*file_format.PROMOTION.keys)
    parent_relation = namespace.compile_cases(mapping["parent-becomes"], [WORD_VARIABLE], Dependencies.NONE, TEXT)
    stay_condition = build_constant(BOOLEAN)
    if "leave" in mapping:
        stay_condition = namespace.compile_expression(mapping["leave"], [WORD_VARIABLE], Dependencies.NONE, BOOLEAN)
    return Promotion(parent_relation=parent_relation, stay_condition=stay_condition)
