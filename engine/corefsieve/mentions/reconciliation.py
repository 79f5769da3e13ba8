"""Reconcile the extracted mentions with the user's assertions."""

from collections import defaultdict

import numpy as np

from corefsieve.dsl.expressions import MENTION_VARIABLE
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.mentions import MentionSpans, MentionTable
from corefsieve.mentions.assertions import AssertionStrength, iter_assertions
from corefsieve.mentions.name_index import NameIndex
from corefsieve.packs.knowledge_rules import FACT_NAMES, USER_ANNOTATION_RULE, KnowledgeRules
from corefsieve.utils.arrays import NONE, append_sentinel

type WordRange = tuple[int, int]
"""The indices of a mention's first and last word."""


def reconcile_mentions(evaluator: Evaluator, names: NameIndex | None, rules: KnowledgeRules) -> Evaluator:
    """Return an evaluator whose mentions satisfy every document's assertions.

    Asserted mentions are added, and replace the extracted mentions that they conflict with. The asserted facts become
    the mention columns `is_given`, `has_given_edges` and `given_*`.

    Args:
        evaluator: Bound to the extracted mentions.
        names: The names that apply to all documents.
        rules: The pack's labels and conditions for user annotations.

    Raises:
        InputError: A document's annotations are invalid.
    """
    words, extracted = evaluator.words, evaluator.mentions.spans
    assertions = sorted(
        (
            assertion._replace(start=assertion.start + offset, end=assertion.end + offset)
            for document, offset in zip(words.documents, words.offsets.tolist(), strict=False)
            for assertion in iter_assertions(document, names, rules)
        ),
        key=lambda assertion: assertion.strength,
    )
    if not assertions:
        return evaluator
    first, last = np.array([(assertion.start, assertion.end - 1) for assertion in assertions], np.int64).T
    asserted = MentionSpans(
        first=first,
        last=last,
        head=words.find_span_heads(first, last),
        label=np.full(len(first), NONE),
        source=np.full(len(first), words.vocabulary[USER_ANNOTATION_RULE]),
    )
    asserted_evaluator = evaluator.bind_mentions(MentionTable(words, asserted))
    asserted_frame = Frame.from_rows(MENTION_VARIABLE, asserted_evaluator.mentions.find_span_rows(asserted))
    whole_name_flags = asserted_evaluator.evaluate_array(rules.whole_name, asserted_frame).tolist()
    asserted_keys = _compute_referent_keys(asserted_evaluator, asserted, asserted_frame, rules)
    extracted_keys = _compute_referent_keys(evaluator, extracted, evaluator.get_full_frame(MENTION_VARIABLE), rules)
    asserted_ranges, extracted_ranges = _to_word_ranges(asserted), _to_word_ranges(extracted)
    ranges_by_key: defaultdict[int, list[WordRange]] = defaultdict(list)
    for key, word_range in zip(extracted_keys, extracted_ranges, strict=True):
        ranges_by_key[key].append(word_range)

    facts_by_range: dict[WordRange, dict[str, str]] = {}
    fixed_ranges: set[WordRange] = set()
    replaced_ranges: set[WordRange] = set()
    for assertion, word_range, key, is_whole_name in zip(
        assertions, asserted_ranges, asserted_keys, whole_name_flags, strict=True
    ):
        conflicts = ranges_by_key[key]
        if assertion.strength is AssertionStrength.MENTION:
            inherited = {
                fact: label for conflict in conflicts for fact, label in facts_by_range.get(conflict, {}).items()
            }
            facts_by_range[word_range] = inherited | facts_by_range.get(word_range, {}) | dict(assertion.facts)
            fixed_ranges.add(word_range)
            replaced_ranges.update(conflicts)
        elif is_whole_name or assertion.strength is not AssertionStrength.LISTED_NAME:
            covering = [conflict for conflict in conflicts if _contains_range(conflict, word_range)]
            if not covering and assertion.strength is not AssertionStrength.LABEL:
                replaced_ranges.update(conflicts)
                covering = ranges_by_key[key] = [word_range]
            if covering:
                facts_by_range.setdefault(covering[-1], {}).update(assertion.facts)
    replaced_ranges -= fixed_ranges
    for word_range in replaced_ranges:
        facts_by_range.pop(word_range, None)

    retained = extracted.take(np.array([word_range not in replaced_ranges for word_range in extracted_ranges], bool))
    added = asserted.take(np.array([word_range in facts_by_range for word_range in asserted_ranges], bool))
    table = MentionTable(words, MentionSpans(*map(np.concatenate, zip(retained, added, strict=True))))
    word_ranges = _to_word_ranges(table.spans)
    for name, members in (("is_given", facts_by_range), ("has_given_edges", fixed_ranges)):
        table.columns[name] = append_sentinel(np.array([word_range in members for word_range in word_ranges], bool))
    mention_facts = list(map(facts_by_range.get, word_ranges))
    for fact in ("entity", "entity_name", *FACT_NAMES):
        labels = (facts.get(fact, "") if facts else "" for facts in mention_facts)
        table.columns[f"given_{fact}"] = append_sentinel(words.vocabulary.encode(labels))
    return evaluator.bind_mentions(table)


def _compute_referent_keys(evaluator: Evaluator, spans: MentionSpans, frame: Frame, rules: KnowledgeRules) -> list[int]:
    """Return a key per span. Spans with the same head and value of `rules.more_than_head` have the same referent."""
    keys: list[int] = (2 * spans.head + evaluator.evaluate_array(rules.more_than_head, frame)).tolist()
    return keys


def _contains_range(outer: WordRange, inner: WordRange) -> bool:
    (outer_first, outer_last), (inner_first, inner_last) = outer, inner
    return outer_first <= inner_first and inner_last <= outer_last


def _to_word_ranges(spans: MentionSpans) -> list[WordRange]:
    return list(zip(spans.first.tolist(), spans.last.tolist(), strict=True))
