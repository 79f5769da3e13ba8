"""Mentions and links in context, as the reports list them. Dataclass field names are JSON keys."""

from collections.abc import Sequence
from dataclasses import dataclass

from corefsieve.analysis.alignment import SpanPair
from corefsieve.analysis.run import Run


@dataclass(frozen=True)
class Case:
    """A mention or a link with its context. Spans are half-open word ranges, like `token_start` and `token_end`."""

    document: str
    index: int
    """The document's index in the corpus."""
    context: str
    pieces: list[str]
    """`context` split at its brackets. The items at odd indices are mentions."""
    anaphor: tuple[int, int]
    candidate: tuple[int, int] | None = None
    rule: str | None = None
    right: bool | None = None

    @staticmethod
    def from_span_codes(run: Run, codes: list[int], rule: str | None = None, is_correct: bool | None = None) -> Case:
        """Build a case from the span code of an anaphor, optionally followed by that of a candidate."""
        extents = [run.corpus.get_word_extent(code, run.prepared_documents) for code in codes]
        document_index, _, _ = extents[0]
        spans = [(first, last + 1) for _, first, last in extents]
        segments = run.corpus.get_context_segments(*codes)
        return Case(
            document=run.corpus.documents[document_index].unique_id,
            index=document_index,
            context="".join(f"[{text}]" if index % 2 else text for index, text in enumerate(segments)).strip(),
            pieces=segments,
            anaphor=spans[0],
            candidate=spans[1] if len(spans) > 1 else None,
            rule=rule,
            right=is_correct,
        )


@dataclass(frozen=True)
class EdgeCase:
    """The two spans of a mention whose predicted edges differ from the annotated ones."""

    predicted: Case
    annotated: Case

    @staticmethod
    def from_span_pair(run: Run, pair: SpanPair) -> EdgeCase:
        """Build the cases of both spans of `pair`."""
        return EdgeCase(Case.from_span_codes(run, [pair.predicted_code]), Case.from_span_codes(run, [pair.gold_code]))


def sample_evenly[Item](items: Sequence[Item], max_count: int) -> Sequence[Item]:
    """Return at most `max_count` items at even intervals, because the errors in one document often share a cause."""
    return items[:: max(len(items) // max(max_count, 1), 1)][:max_count]
