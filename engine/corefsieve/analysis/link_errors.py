"""Categorize the incorrect and the missed links. Dataclass field names are JSON keys."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from corefsieve.analysis.alignment import MentionAlignment, SpanPair
from corefsieve.analysis.cases import Case, EdgeCase, sample_evenly
from corefsieve.analysis.run import Run
from corefsieve.analysis.stats import LinkOutcome, evaluate_links
from corefsieve.utils.arrays import NONE

_WRONG_LINK_DESCRIPTIONS = {
    LinkOutcome.JOINS_ENTITIES: "joins two entities",
    LinkOutcome.SPURIOUS_MENTION: "has a mention that gold lacks",
}


@dataclass(frozen=True)
class ErrorCase(Case):
    """A link in context. An incorrect link has its predicted spans, and a missed link its annotated spans."""

    edges: list[EdgeCase] = field(default_factory=list)
    """Both spans of each of its mentions that has other edges than in gold, in document order."""


@dataclass(frozen=True)
class ErrorCategory:
    """The number of errors with the description `kind`, and a sample of them."""

    kind: str
    count: int
    cases: list[ErrorCase]


class _LinkError(NamedTuple):
    kind: str
    codes: list[int]
    span_pairs: list[SpanPair]


def classify_errors(
    run: Run, alignment: MentionAlignment, miss_reasons: Mapping[int, str], max_categories: int, max_cases: int
) -> list[ErrorCategory]:
    """Return the `max_categories` most frequent categories of link errors, with at most `max_cases` cases each.

    `miss_reasons` is `MentionStats.miss_reasons`.
    """
    errors_by_kind = defaultdict(list)
    for error in (*_iter_incorrect_links(run, alignment), *_iter_missed_links(run, alignment, miss_reasons)):
        errors_by_kind[error.kind].append(error)
    return [
        ErrorCategory(kind, len(errors), [_build_case(run, error) for error in sample_evenly(errors, max_cases)])
        for kind, errors in sorted(errors_by_kind.items(), key=lambda item: (-len(item[1]), item[0]))[:max_categories]
    ]


def _build_case(run: Run, error: _LinkError) -> ErrorCase:
    edges = [EdgeCase.from_span_pair(run, pair) for pair in error.span_pairs]
    return ErrorCase(**vars(Case.from_span_codes(run, error.codes)), edges=edges)


def _get_span_pairs(pairs_by_code: Mapping[int, SpanPair], codes: list[int]) -> list[SpanPair]:
    return [pairs_by_code[code] for code in sorted(codes) if code in pairs_by_code]


def _iter_incorrect_links(run: Run, alignment: MentionAlignment) -> Iterator[_LinkError]:
    """Yield each link that is incorrect on exact spans."""
    for batch in run.batches:
        link_codes, outcomes = evaluate_links(run, alignment, batch)
        for link in (~np.isin(outcomes, [LinkOutcome.UNSCORED, LinkOutcome.CORRECT])).nonzero()[0].tolist():
            codes = link_codes[:, link].tolist()
            span_pairs = _get_span_pairs(alignment.pairs_by_predicted_code, codes)
            if outcomes[link] == LinkOutcome.OTHER_EDGES:
                kind = f"right link: a mention is given other edges by extract/{span_pairs[0].extraction_rule}"
            else:
                kind = f"wrong link by {batch.trace.links.rule[link]}: it {_WRONG_LINK_DESCRIPTIONS[outcomes[link]]}"
            yield _LinkError(kind, codes, span_pairs)


def _iter_missed_links(run: Run, alignment: MentionAlignment, miss_reasons: Mapping[int, str]) -> Iterator[_LinkError]:
    """Yield each gold link that the output would lack even with gold's edges. Its category names its first cause."""
    heads_by_code, chains = _index_gold_heads(run), alignment.build_aligned_chains()
    output_codes = set(chains.code.tolist())
    for codes in run.corpus.gold.find_links_missing_from(chains).T.tolist():
        reasons = (
            miss_reasons.get(code, heads_by_code[code].describe_extraction_failure())
            for code in codes
            if code not in output_codes
        )
        if reason := next(filter(None, reasons), None):
            kind = f"missed link: a mention is {reason}"
        else:
            anaphor_head, antecedent_head = (heads_by_code[code] for code in codes)
            relation = "the same head" if anaphor_head.lemma == antecedent_head.lemma else "another head"
            kind = f"missed link: from {anaphor_head.upos} to {antecedent_head.upos} with {relation}"
        yield _LinkError(kind, codes, _get_span_pairs(alignment.pairs_by_gold_code, codes))


class _GoldHead(NamedTuple):
    upos: str
    lemma: str
    relation: str
    extraction_rule: str
    """The rule that extracts a mention with this head, or an empty string."""

    def describe_extraction_failure(self) -> str:
        if self.extraction_rule:
            return f"never extracted (extract/{self.extraction_rule} makes another mention of its head)"
        return f"never extracted (its head is {' '.join(filter(None, (self.upos, self.relation))) or 'untagged'})"


def _index_gold_heads(run: Run) -> dict[int, _GoldHead]:
    """Map the span code of each gold mention to its head word."""
    heads_by_code: dict[int, _GoldHead] = {}
    for batch in run.batches:
        words, spans = batch.trace.evaluator.words, batch.trace.evaluator.mentions.spans
        codes = run.get_gold_codes(batch)
        head_indices = words.find_span_heads(*batch.decode_extents(codes))
        source_by_word = np.full(words.size, NONE)
        source_by_word[spans.head] = spans.source
        columns = (*map(words.get_column, ("upos", "lemma", "rel")), source_by_word)
        heads = map(_GoldHead, *(words.vocabulary.decode(column[head_indices]) for column in columns), strict=True)
        heads_by_code.update(zip(codes.tolist(), heads, strict=True))
    return heads_by_code
