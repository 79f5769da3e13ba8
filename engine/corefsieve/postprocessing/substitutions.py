"""Annotate mentions and entities with the substitutions that `Document.resolved_text` applies."""

from collections.abc import Sequence

import numpy as np

from corefsieve.document import CharSpan, Entity, Mention, NameSource, Substitution
from corefsieve.dsl.expressions import ANAPHOR, CANDIDATE, MENTION_VARIABLE, WORD_VARIABLE
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.mentions import MentionSpans
from corefsieve.interpreter.words import WordTable
from corefsieve.mentions.extraction import adjust_edges
from corefsieve.packs.model import SubstitutionRules
from corefsieve.utils.arrays import NONE, Array


def annotate_substitutions(
    evaluator: Evaluator,
    rules: SubstitutionRules,
    entities: Sequence[Entity],
    rows: Array,
    name_rows: Array,
    name_spans: MentionSpans,
) -> None:
    """Set the mentions' substitutions and the entities' name sources, and apply stand-in names, all in place.

    Args:
        evaluator: Bound to the batch's mentions.
        rules: The pack's substitution rules.
        entities: All entities of the batch.
        rows: The row in the mention table of each mention of `entities`, concatenated in order.
        name_rows: The row of the mention that names each entity.
        name_spans: The span of each entity's name.
    """
    mentions = [mention for entity in entities for mention in entity.mentions]
    entity_indices = np.arange(len(entities)).repeat([len(entity.mentions) for entity in entities])
    frame = Frame({ANAPHOR: rows, CANDIDATE: name_rows[entity_indices]}, len(rows))
    _set_mention_substitutions(evaluator, rules, mentions, frame)
    _locate_names(evaluator, rules, entities, name_spans)
    stand_ins = _evaluate_texts(evaluator, rules, "stand-in", frame)
    # In reverse, so that an entity's first mention with a stand-in determines its name.
    for entity_index, name in zip(entity_indices[::-1].tolist(), stand_ins[::-1], strict=True):
        if name:
            entities[entity_index].name = name


def _set_mention_substitutions(
    evaluator: Evaluator, rules: SubstitutionRules, mentions: Sequence[Mention], frame: Frame
) -> None:
    words, rows = evaluator.words, frame.bindings[ANAPHOR]
    selected = evaluator.select_rows(rules.conditions, frame)
    if not len(selected):
        return
    frame, rows = frame.take(selected), rows[selected]
    spans = adjust_edges(
        evaluator, evaluator.mentions.spans.take(rows), rules.edges, Frame.from_rows(MENTION_VARIABLE, rows)
    )
    prefixes, suffixes = (_evaluate_texts(evaluator, rules, key, frame) for key in ("prefix", "suffix"))
    next_rows = np.where(words.document[spans.last + 1] == words.document[spans.last], spans.last + 1, NONE)
    next_words = _build_char_spans(words, next_rows, _evaluate_texts(evaluator, rules, "next-word", frame))
    substitutions = map(
        Substitution, *_get_char_offsets(words, spans.first, spans.last), prefixes, suffixes, next_words, strict=True
    )
    for index, substitution in zip(selected.tolist(), substitutions, strict=True):
        if not substitution.next_word or substitution.next_word.start >= substitution.end:
            mentions[index].spelling = substitution


def _locate_names(
    evaluator: Evaluator, rules: SubstitutionRules, entities: Sequence[Entity], name_spans: MentionSpans
) -> None:
    first_words = _evaluate_texts(evaluator, rules, "first-word", Frame.from_rows(WORD_VARIABLE, name_spans.first))
    first_word_spans = _build_char_spans(evaluator.words, name_spans.first, first_words)
    sources = map(
        NameSource,
        *_get_char_offsets(evaluator.words, name_spans.first, name_spans.last),
        first_word_spans,
        strict=True,
    )
    for entity, source in zip(entities, sources, strict=True):
        entity.name_source = source


def _evaluate_texts(evaluator: Evaluator, rules: SubstitutionRules, key: str, frame: Frame) -> list[str]:
    if key not in rules.texts:
        return [""] * frame.size
    return evaluator.words.vocabulary.decode(evaluator.evaluate_array(rules.texts[key], frame))


def _get_char_offsets(words: WordTable, first: Array, last: Array) -> tuple[list[int], list[int]]:
    return words.get_column("start")[first].tolist(), words.get_column("end")[last].tolist()


def _build_char_spans(words: WordTable, rows: Array, texts: list[str]) -> list[CharSpan | None]:
    return [
        CharSpan(start, end, text) if text and start != NONE else None
        for start, end, text in zip(*_get_char_offsets(words, rows, rows), texts, strict=True)
    ]
