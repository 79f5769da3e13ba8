"""Group the output mentions that have a gold mention's head but other edges. Dataclass field names are JSON keys."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from corefsieve.analysis.alignment import MentionAlignment, SpanPair
from corefsieve.analysis.cases import EdgeCase, sample_evenly
from corefsieve.analysis.run import Run
from corefsieve.utils.arrays import NONE, Array

_MAX_WORD_SEQUENCES = 3


@dataclass(frozen=True)
class EdgeErrorGroup:
    """The edge errors with one edge, change and relation, and a sample of them."""

    edge: str
    """`first` or `last`."""
    annotation: str
    """Whether the annotation `adds` words to the predicted span or `omits` words of it."""
    relation: str | None
    """The relation of the head's dependent that has most of the differing words. None outside the head's subtree."""
    count: int
    partial: int
    """The errors in which only a part of the dependent's subtree differs."""
    words: dict[str, int]
    """The most frequent sequences of differing words, lowercased, with their counts. Each occurs more than once."""
    cases: list[EdgeCase]


class _GroupKey(NamedTuple):
    edge: str
    annotation: str
    relation: str | None


class _EdgeError(NamedTuple):
    pair: SpanPair
    is_partial: bool
    differing_text: str


def group_edge_errors(run: Run, alignment: MentionAlignment, max_cases: int) -> list[EdgeErrorGroup]:
    """Return all groups by descending count, with at most `max_cases` cases each. Each differing edge counts once."""
    errors_by_key = defaultdict(list)
    for _, pair in sorted(alignment.pairs_by_predicted_code.items()):
        for key, error in _classify_edges(pair) if pair.is_scored else ():
            errors_by_key[key].append(error)
    groups = [
        EdgeErrorGroup(
            *key,
            count=len(errors),
            partial=sum(error.is_partial for error in errors),
            words=_count_repeated_texts(errors),
            cases=[EdgeCase.from_span_pair(run, error.pair) for error in sample_evenly(errors, max_cases)],
        )
        for key, errors in errors_by_key.items()
    ]
    return sorted(groups, key=lambda group: (-group.count, group.edge, group.annotation, group.relation or ""))


def _count_repeated_texts(errors: list[_EdgeError]) -> dict[str, int]:
    text_counts = Counter(error.differing_text for error in errors)
    return {text: count for text, count in text_counts.most_common(_MAX_WORD_SEQUENCES) if count > 1}


def _classify_edges(pair: SpanPair) -> Iterator[tuple[_GroupKey, _EdgeError]]:
    """Yield the error at each differing edge of `pair`, with the key of its group."""
    words = pair.batch.trace.evaluator.words
    parents = words.get_column("parent")
    for edge, outward_step, predicted, annotated in zip(
        ("first", "last"), (-1, 1), pair.predicted_extent, pair.gold_extent, strict=True
    ):
        if predicted == annotated:
            continue
        is_added = (annotated - predicted) * outward_step > 0
        outer, inner = (annotated, predicted) if is_added else (predicted, annotated)
        # Count from the outermost word, because `most_common` breaks ties by insertion order.
        differing_words = range(outer, inner, -outward_step)
        word_counts = Counter(_find_dependent(parents, pair.head, word) for word in differing_words)
        ((dependent, word_count),) = word_counts.most_common(1)
        relation, is_partial = None, False
        if dependent != NONE:
            (relation,) = words.vocabulary.decode(words.get_column("rel")[[dependent]])
            is_partial = bool(word_count < words.forest.subtree_sizes[dependent])
        text = " ".join(words.vocabulary.decode(words.get_column("form")[sorted(differing_words)])).lower()
        yield _GroupKey(edge, "adds" if is_added else "omits", relation), _EdgeError(pair, is_partial, text)


def _find_dependent(parents: Array, head: int, word: int) -> int:
    """Return the child of `head` whose subtree contains `word`, or NONE."""
    while word != NONE and (parent := int(parents[word])) != head:
        word = parent
    return word
