"""The coreference metrics. Numerators and denominators are counted per document and summed before dividing."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

import numpy as np

from corefsieve.scoring.assignment import find_best_alignment
from corefsieve.utils.arrays import Array, expand_ranges
from corefsieve.utils.packing import pack_pair, unpack_high, unpack_low

# Indices along the last axis of a counts array.
_RECALL_NUMERATOR, _RECALL_DENOMINATOR, _PRECISION_NUMERATOR, _PRECISION_DENOMINATOR = range(4)
_MIN_DENOMINATOR = 1e-9


@dataclass(frozen=True)
class Score:
    """The result of one metric, in percent."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True)
class Scores:
    """The results of all metrics. `mentions` scores mention detection alone."""

    muc: Score
    bcub: Score
    ceafm: Score
    ceafe: Score
    blanc: Score
    lea: Score
    mentions: Score

    @property
    def conll(self) -> float:
        """The CoNLL score: the mean F1 of MUC, B-cubed and CEAF-e."""
        return fmean((self.muc.f1, self.bcub.f1, self.ceafe.f1))

    def to_dict(self) -> dict[str, object]:
        """Return every metric and `conll` as JSON-serializable values."""
        return {**asdict(self), "conll": self.conll}


METRIC_COMPONENTS: Mapping[str, tuple[str, ...]] = {field.name: (field.name,) for field in fields(Scores)} | {
    "blanc": ("links", "non_links"),
    "conll": ("muc", "bcub", "ceafe"),
}
"""The components that each metric averages."""


class Clustering(NamedTuple):
    """The entities of the key or the response. Ids are unique across documents, and matching mentions share an id."""

    mention: Array
    """The id of each mention: int64, shape (mention_count,)."""
    entity: Array
    """The entity of each mention: int64, shape (mention_count,)."""
    document: Array
    """The document of each entity: int64, shape (entity_count,)."""


class _Intersections(NamedTuple):
    """The pairs of entities from two clusterings that share mentions, and the number of mentions that they share."""

    entities: Array
    other_entities: Array
    sizes: Array


def compute_percentages(counts: Array) -> Array:
    """Convert `counts` of shape (..., 4), as from `compute_counts`, to recall, precision and F1 of shape (..., 3)."""
    recall = 100 * counts[..., _RECALL_NUMERATOR] / np.maximum(counts[..., _RECALL_DENOMINATOR], _MIN_DENOMINATOR)
    precision = (
        100 * counts[..., _PRECISION_NUMERATOR] / np.maximum(counts[..., _PRECISION_DENOMINATOR], _MIN_DENOMINATOR)
    )
    f1 = 2 * recall * precision / np.maximum(recall + precision, _MIN_DENOMINATOR)
    return np.stack([recall, precision, f1], axis=-1)


def compute_metric_score(counts: Array, uses_conll_scorer: bool) -> Score:
    """Compute a score from one metric's `counts` summed over documents, of shape (component_count, 4)."""
    # BLANC averages over the components that occur in the key (CoNLL scorer) or in either side (CorefUD scorer).
    denominators = [_RECALL_DENOMINATOR] if uses_conll_scorer else [_RECALL_DENOMINATOR, _PRECISION_DENOMINATOR]
    is_present = counts[:, denominators].any(axis=1)
    # Repeated mentions can be counted more often than they occur.
    counts = np.minimum(counts, counts[:, [_RECALL_DENOMINATOR] * 2 + [_PRECISION_DENOMINATOR] * 2])
    return Score(*compute_percentages(counts[is_present] if is_present.any() else counts).mean(axis=0).tolist())


class ClusteringComparison:
    """Counts the metrics of `response` against `key`, sharing intermediate results between metrics."""

    def __init__(self, key: Clustering, response: Clustering, document_count: int) -> None:
        self._recall = _Partition(key, response, document_count)
        self._precision = _Partition(response, key, document_count)

    def compute_counts(self, metric: str) -> Array:
        """Count `metric`, a key of `METRIC_COMPONENTS`.

        Returns:
            Floats of shape (document_count, component_count, 4). The last axis holds the numerator and denominator
            of recall, then those of precision.
        """
        return np.stack(
            [np.stack(_COMPONENT_COUNTERS[component](self), axis=-1) for component in METRIC_COMPONENTS[metric]], axis=1
        )

    def _count_muc(self) -> tuple[Array, ...]:
        return *self._recall.count_muc(), *self._precision.count_muc()

    def _count_bcub(self) -> tuple[Array, ...]:
        return *self._recall.count_bcub(), *self._precision.count_bcub()

    def _count_lea(self) -> tuple[Array, ...]:
        return *self._recall.count_lea(), *self._precision.count_lea()

    def _count_mentions(self) -> tuple[Array, ...]:
        return *self._recall.count_distinct_mentions(), *self._precision.count_distinct_mentions()

    def _count_links(self) -> tuple[Array, ...]:
        shared = self._recall.shared_link_counts
        return shared, self._recall.link_counts, shared, self._precision.link_counts

    def _count_non_links(self) -> tuple[Array, ...]:
        shared = self._recall.count_shared_non_links()
        return shared, self._recall.count_non_links(), shared, self._precision.count_non_links()

    def _count_ceafm(self) -> tuple[Array, ...]:
        aligned = self._sum_aligned_similarity(self._overlaps.sizes)
        return aligned, self._recall.mention_counts, aligned, self._precision.mention_counts

    def _count_ceafe(self) -> tuple[Array, ...]:
        key_entities, response_entities, shared_counts = self._overlaps
        total_sizes = self._recall.entity_sizes[key_entities] + self._precision.entity_sizes[response_entities]
        aligned = self._sum_aligned_similarity(2 * shared_counts / total_sizes)
        return aligned, self._recall.entity_counts, aligned, self._precision.entity_counts

    def _sum_aligned_similarity(self, similarity: Array) -> Array:
        key_entities, response_entities, _ = self._overlaps
        is_aligned = find_best_alignment(key_entities, response_entities, similarity)
        return self._recall.sum_by_document(similarity * is_aligned, key_entities)

    @cached_property
    def _overlaps(self) -> _Intersections:
        """The intersections of key and response entities. A repeated mention counts in every entity that has it."""
        key, response = self._recall.clustering, self._precision.clustering
        order = response.mention.argsort()
        starts, ends = (response.mention[order].searchsorted(key.mention, side) for side in ("left", "right"))
        rows, positions = expand_ranges(starts, ends - starts)
        return _count_intersections(key.entity[rows], response.entity[order[positions]])


_COMPONENT_COUNTERS: dict[str, Callable[[ClusteringComparison], tuple[Array, ...]]] = {
    "muc": ClusteringComparison._count_muc,
    "bcub": ClusteringComparison._count_bcub,
    "ceafm": ClusteringComparison._count_ceafm,
    "ceafe": ClusteringComparison._count_ceafe,
    "links": ClusteringComparison._count_links,
    "non_links": ClusteringComparison._count_non_links,
    "lea": ClusteringComparison._count_lea,
    "mentions": ClusteringComparison._count_mentions,
}
"""The method that counts each component in `METRIC_COMPONENTS`."""


class _Partition:
    """The entities of `clustering`, partitioned by the entities of `other`.

    A mention that occurs in several entities of `other` is assigned to the last. All counts are per document, of
    shape (document_count,), and a pair of counts is (numerator, denominator).
    """

    def __init__(self, clustering: Clustering, other: Clustering, document_count: int) -> None:
        self.clustering, self._other, self._document_count = clustering, other, document_count
        other_entity_by_mention = np.full(max(clustering.mention.max(initial=0), other.mention.max(initial=0)) + 1, -1)
        np.maximum.at(other_entity_by_mention, other.mention, other.entity)
        self._is_matched = other_entity_by_mention[clustering.mention] >= 0
        self._intersections = _count_intersections(
            clustering.entity[self._is_matched], other_entity_by_mention[clustering.mention[self._is_matched]]
        )
        self.entity_sizes = np.bincount(clustering.entity, minlength=len(clustering.document))
        self.mention_counts = self.sum_by_document(self.entity_sizes)
        self.entity_counts = self.sum_by_document(self.entity_sizes > 0)

    def sum_by_document(self, values: Array, entities: Array | slice = slice(None)) -> Array:
        """Sum `values` by the document of the corresponding `entities`, which default to all entities."""
        return np.bincount(self.clustering.document[entities], values, self._document_count)

    def _sum_over_intersections(self, values: Array) -> Array:
        return self.sum_by_document(values, self._intersections.entities)

    def count_muc(self) -> tuple[Array, Array]:
        """Count the spanning links that `other` preserves, and all spanning links."""
        return self._sum_over_intersections(self._intersections.sizes - 1), self.mention_counts - self.entity_counts

    def count_bcub(self) -> tuple[Array, Array]:
        """Sum the fraction of each mention's entity that `other` preserves, and count the mentions."""
        entities, _, sizes = self._intersections
        return self._sum_over_intersections(sizes**2 / self.entity_sizes[entities]), self.mention_counts

    def count_lea(self) -> tuple[Array, Array]:
        """Sum each entity's fraction of preserved links weighted by its size, and count the mentions."""
        entities, other_entities, sizes = self._intersections
        entity_sizes = self.entity_sizes[entities]
        # A singleton has one self-link, which only another singleton shares.
        is_other_singleton = np.bincount(self._other.entity)[other_entities] == 1
        resolved = np.where(
            entity_sizes > 1, 2 * _count_unordered_pairs(sizes) / np.maximum(entity_sizes - 1, 1), is_other_singleton
        )
        return self._sum_over_intersections(resolved), self.mention_counts

    def count_distinct_mentions(self) -> tuple[Array, Array]:
        """Count the distinct mentions that `other` has too, and all distinct mentions."""
        _, rows = np.unique(self.clustering.mention, return_index=True)
        entities = self.clustering.entity[rows]
        matched_counts = self.sum_by_document(self._is_matched[rows], entities)
        return matched_counts, self.sum_by_document(np.ones(len(rows)), entities)

    @cached_property
    def link_counts(self) -> Array:
        """The number of mention pairs in the same entity."""
        return self.sum_by_document(_count_unordered_pairs(self.entity_sizes))

    @cached_property
    def shared_link_counts(self) -> Array:
        """The number of mention pairs that are in the same entity in both clusterings."""
        return self._sum_over_intersections(_count_unordered_pairs(self._intersections.sizes))

    def count_non_links(self) -> Array:
        """Count the mention pairs in different entities."""
        counts: Array = _count_unordered_pairs(self.mention_counts) - self.link_counts
        return counts

    def count_shared_non_links(self) -> Array:
        """Count the pairs of shared mentions that neither clustering links, by inclusion-exclusion."""
        entities, other_entities, sizes = self._intersections
        counts: Array = _count_unordered_pairs(self._sum_over_intersections(sizes)) + self.shared_link_counts
        for side, side_entities in ((self.clustering, entities), (self._other, other_entities)):
            link_counts = _count_unordered_pairs(np.bincount(side_entities, sizes, len(side.document)))
            counts = counts - np.bincount(side.document, link_counts, self._document_count)
        return counts


def _count_unordered_pairs(sizes: Array) -> Array:
    pair_counts: Array = sizes * (sizes - 1) / 2
    return pair_counts


def _count_intersections(entities: Array, other_entities: Array) -> _Intersections:
    """Group shared mentions by their entity in each of two clusterings."""
    codes, sizes = np.unique(pack_pair(entities, other_entities), return_counts=True)
    return _Intersections(unpack_high(codes), unpack_low(codes), sizes)
