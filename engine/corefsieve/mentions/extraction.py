"""Extract candidate mentions with high recall, then prune them."""

from collections.abc import Iterable, Mapping
from functools import cache, partial
from operator import attrgetter

import numpy as np

from corefsieve.document import Span
from corefsieve.dsl.expressions import MENTION_VARIABLE, WORD_VARIABLE, Expression
from corefsieve.dsl.patterns import HEAD_SLOT, TokenPattern
from corefsieve.dsl.regexes import Regex, RegexTimeoutError
from corefsieve.frontends.limits import MAX_MENTION_WORDS
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.mentions import MentionSpans, MentionTable
from corefsieve.interpreter.words import WordTable
from corefsieve.packs.model import ExtractionRule, PruningRule, Rules
from corefsieve.utils.arrays import NONE, Array, create_filled_array

# Token patterns run as regular expressions over one character per word: this code point plus the word's slot bitmask.
_FIRST_CODE_POINT = 0x10000


def find_mentions(word_evaluator: Evaluator, *rule_sets: Rules) -> list[Evaluator]:
    """Return one evaluator per rule set, bound to its mentions after extraction and static pruning.

    Later rule sets reuse the extracted spans and cached columns that they share with the first.
    """
    words, extract_spans = word_evaluator.words, cache(partial(_extract_spans, word_evaluator))
    tables = [_build_mention_table(words, map(extract_spans, rules.extractions)) for rules in rule_sets]
    unpruned_evaluator = word_evaluator.bind_mentions(tables[0])
    evaluators: list[Evaluator] = []
    for table, rules in zip(tables, rule_sets, strict=True):
        evaluator, is_pruned = unpruned_evaluator.bind_mention_subset(table), np.zeros(table.size, bool)
        for rule in rules.prunings:
            is_pruned |= compute_static_pruning_mask(evaluator, rule)
        retained = MentionTable(words, table.spans.take(~is_pruned)) if is_pruned.any() else table
        evaluators.append((evaluators[0] if evaluators else unpruned_evaluator).bind_mention_subset(retained))
    return evaluators


def extract_mentions(evaluator: Evaluator, rules: Rules) -> MentionTable:
    """Return the mentions that the extraction rules produce, before pruning."""
    return _build_mention_table(evaluator.words, (_extract_spans(evaluator, rule) for rule in rules.extractions))


def _build_mention_table(words: WordTable, spans_by_rule: Iterable[MentionSpans]) -> MentionTable:
    spans = MentionSpans(*map(np.concatenate, zip(*spans_by_rule, strict=True)))
    return MentionTable(words, spans.take(spans.last - spans.first < MAX_MENTION_WORDS))


def compute_static_pruning_mask(evaluator: Evaluator, rule: PruningRule) -> Array:
    """Return a bool array, shape (mention count,): the mentions that `rule` prunes under any tuned settings."""
    is_pruned = np.zeros(evaluator.mentions.size, bool)
    if rule.static_conditions:
        is_pruned[evaluator.select_rows(rule.static_conditions, evaluator.get_full_frame(MENTION_VARIABLE))] = True
    return is_pruned


def extract_gold_mentions(words: WordTable) -> MentionTable:
    """Return the spans of the documents' annotated mentions, without their entities or other annotation."""
    spans = words.collect_spans(
        lambda document: (
            Span(mention.token_start, mention.token_end, "")
            for _, mention in document.iter_numbered_mentions()
            if mention.text
        )
    )
    return MentionTable(words, _build_mention_spans(words, *spans))


def adjust_edges(
    evaluator: Evaluator,
    spans: MentionSpans,
    edges: Mapping[str, Expression],
    frame: Frame,
    max_distance: int = MAX_MENTION_WORDS,
) -> MentionSpans:
    """Return `spans` with the expressions in `edges`, keyed by "head", "first" and "last", applied.

    `frame` has one row per span. A value is ignored if it is none, is in another sentence, excludes the head, or is
    `max_distance` words or more from the head.
    """
    if not edges:
        return spans
    sentence_index = evaluator.words.sentence_index
    for name in ("head", "first", "last"):
        if name in edges:
            new_words = evaluator.evaluate_array(edges[name], frame)
            is_valid = (new_words != NONE) & (sentence_index[new_words] == sentence_index[spans.head])
            is_valid &= np.abs(new_words - spans.head) < max_distance
            if name != "head":
                is_valid &= new_words <= spans.head if name == "first" else new_words >= spans.head
            spans = spans._replace(**{name: np.where(is_valid, new_words, getattr(spans, name))})
    return spans._replace(first=np.minimum(spans.first, spans.head), last=np.maximum(spans.last, spans.head))


def _extract_spans(evaluator: Evaluator, rule: ExtractionRule) -> MentionSpans:
    words = evaluator.words
    if rule.source == "words":
        variable, unset = WORD_VARIABLE, create_filled_array(words.size, NONE)
        spans = MentionSpans(first=words.rows, last=words.rows, head=words.rows, label=unset, source=unset)
    else:
        provisional = MentionTable(words, _find_source_spans(evaluator, rule))
        variable, spans, evaluator = MENTION_VARIABLE, provisional.spans, evaluator.bind_mentions(provisional)
    rows = evaluator.select_rows(rule.conditions, evaluator.get_full_frame(variable))
    spans = spans.take(rows)._replace(source=create_filled_array(len(rows), words.vocabulary[rule.name]))
    # Any distance is valid here, because `_build_mention_table` discards the spans that are too long.
    return (
        adjust_edges(evaluator, spans, rule.edges, Frame.from_rows(variable, rows), words.size) if len(rows) else spans
    )


def _find_source_spans(evaluator: Evaluator, rule: ExtractionRule) -> MentionSpans:
    if isinstance(rule.source, TokenPattern):
        return _match_pattern(evaluator, rule.source, rule.name)
    get_spans = attrgetter("named_entities" if rule.source == "entities" else "constituents")
    return _build_mention_spans(evaluator.words, *evaluator.words.collect_spans(get_spans))


def _build_mention_spans(words: WordTable, first: Array, last: Array, label: Array) -> MentionSpans:
    return MentionSpans(
        first=first, last=last, head=words.find_span_heads(first, last), label=label, source=np.full(len(first), NONE)
    )


def _match_pattern(evaluator: Evaluator, pattern: TokenPattern, rule_name: str) -> MentionSpans:
    """Return the non-empty matches of `pattern`. No match crosses a sentence boundary."""
    words = evaluator.words
    slot_masks = np.zeros(words.size, np.int64)
    for slot_index, slot in enumerate(pattern.slots):
        slot_masks[evaluator.evaluate_array(slot, evaluator.get_full_frame(WORD_VARIABLE))] |= 1 << slot_index
    # Separate the sentences with a character that no slot matches.
    positions = np.arange(words.size) + words.sentence_index
    characters = np.full(words.size + len(words.sentences), _FIRST_CODE_POINT, "<u4")
    characters[positions] = _FIRST_CODE_POINT + slot_masks
    distinct_masks = np.unique(slot_masks).tolist()
    character_classes = (
        "".join(chr(_FIRST_CODE_POINT + mask) for mask in distinct_masks if mask >> slot_index & 1)
        for slot_index in range(len(pattern.slots))
    )
    regex = Regex(pattern.template.format(*(f"[\\0{members}]" for members in character_classes)))
    try:
        matches = list(regex.finditer(characters.tobytes().decode("utf-32-le")))
    except RegexTimeoutError:
        message = (
            f"the pattern of the extraction rule '{rule_name}' takes too long; "
            "write it without a repeat inside a repeat"
        )
        raise RegexTimeoutError(message, pattern=f"{rule_name}:") from None
    has_head = f"<{HEAD_SLOT}>" in pattern.template
    match_positions = [
        (match.start(), match.end() - 1, match.start(HEAD_SLOT) if has_head else NONE) for match in matches if match[0]
    ]
    first, last, head = np.array(match_positions, np.int64).reshape(-1, 3).T
    spans = _build_mention_spans(
        words, positions.searchsorted(first), positions.searchsorted(last), np.full(len(first), NONE)
    )
    return spans._replace(head=np.where(head == NONE, spans.head, positions.searchsorted(head)))
