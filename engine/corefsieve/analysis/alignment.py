"""Pair predicted mentions with the gold mentions that have the same head but other edges."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from corefsieve.analysis.chains import Chains
from corefsieve.analysis.run import Run, TracedBatch
from corefsieve.explanation.analysis import Extent
from corefsieve.interpreter.mentions import MentionSpans
from corefsieve.scoring.assignment import find_best_alignment
from corefsieve.utils.arrays import NONE, Array


class SpanPair(NamedTuple):
    """A predicted and a gold mention that have the same head but different spans."""

    predicted_code: int
    gold_code: int
    batch: TracedBatch
    predicted_extent: Extent
    gold_extent: Extent
    head: int
    """The index of the shared head word in `batch`."""
    extraction_rule: str
    is_scored: bool
    """Whether the predicted mention is in `Run.scored_chains`."""


class MentionAlignment:
    """A one-to-one alignment of the predicted spans that gold lacks with the gold spans that the output lacks.

    Scored mentions are aligned first, as in head matching. The other extracted mentions get the remaining gold spans.
    Both sides take their heads from the trees, because some files annotate every mention's first word as its head.

    Attributes:
        pairs_by_predicted_code: The aligned pairs, by the predicted span's code.
        pairs_by_gold_code: The same pairs, by the gold span's code.
    """

    def __init__(self, run: Run) -> None:
        self._run = run
        self.pairs_by_predicted_code: dict[int, SpanPair] = {}
        self.pairs_by_gold_code: dict[int, SpanPair] = {}
        for batch in run.batches:
            _, output_spans = batch.trace.output_mentions
            is_scored = run.scored_chains.get_entity_ids(batch.encode_spans(output_spans)) != NONE
            gold_codes = run.get_gold_codes(batch)
            gold_codes = self._align_spans(batch, output_spans.take(is_scored.nonzero()[0]), gold_codes, is_scored=True)
            extracted_spans = batch.trace.scheme.spans.take(np.arange(len(batch.mention_codes)))
            self._align_spans(batch, extracted_spans, gold_codes, is_scored=False)

    def map_to_gold(self, codes: Array) -> Array:
        """Return `codes` with each aligned predicted span replaced by its gold span, in the same shape."""
        pairs = self.pairs_by_predicted_code
        mapped_codes = [pairs[code].gold_code if code in pairs else code for code in codes.ravel().tolist()]
        return np.array(mapped_codes, np.int64).reshape(codes.shape)

    def build_aligned_chains(self) -> Chains:
        """Return the scored output with gold's edges on every aligned mention."""
        chains = self._run.scored_chains
        return Chains.from_unsorted(self.map_to_gold(chains.code), chains.entity, chains.document)

    def _align_spans(self, batch: TracedBatch, spans: MentionSpans, gold_codes: Array, *, is_scored: bool) -> Array:
        """Align `spans` with `gold_codes` by maximum overlap, and return the gold codes that remain unmatched."""
        corpus, words = self._run.corpus, batch.trace.evaluator.words
        codes, rows = np.unique(batch.encode_spans(spans), return_index=True)
        gold_codes = np.setdiff1d(gold_codes, codes)
        is_unmatched = corpus.gold.get_entity_ids(self.map_to_gold(codes)) == NONE
        codes, spans = codes[is_unmatched], spans.take(rows[is_unmatched])

        gold_first, gold_last = batch.decode_extents(gold_codes)
        gold_indices_by_head = defaultdict(list)
        for gold_index, head in enumerate(words.find_span_heads(gold_first, gold_last).tolist()):
            gold_indices_by_head[head].append(gold_index)
        heads = words.find_span_heads(spans.first, spans.last)
        candidates = [
            (index, gold_index)
            for index, head in enumerate(heads.tolist())
            for gold_index in gold_indices_by_head.get(head, ())
        ]
        indices, gold_indices = np.array(candidates, np.int64).reshape(-1, 2).T
        first, last = gold_first[gold_indices], gold_last[gold_indices]
        overlaps = np.minimum(spans.last[indices], last) - np.maximum(spans.first[indices], first) + 1
        indices, gold_indices, weights = (
            column[overlaps > 0] for column in (indices, gold_indices, overlaps / (last - first + 1))
        )
        if not len(indices):
            return gold_codes
        is_selected = find_best_alignment(indices, gold_indices, weights)
        indices, gold_indices = indices[is_selected], gold_indices[is_selected]
        extraction_rules = words.vocabulary.decode(spans.source[indices])
        for index, gold_index, extraction_rule in zip(indices, gold_indices, extraction_rules, strict=True):
            pair = SpanPair(
                predicted_code=int(codes[index]),
                gold_code=int(gold_codes[gold_index]),
                batch=batch,
                predicted_extent=(int(spans.first[index]), int(spans.last[index])),
                gold_extent=(int(gold_first[gold_index]), int(gold_last[gold_index])),
                head=int(heads[index]),
                extraction_rule=extraction_rule,
                is_scored=is_scored,
            )
            self.pairs_by_predicted_code[pair.predicted_code] = self.pairs_by_gold_code[pair.gold_code] = pair
        return np.delete(gold_codes, gold_indices)
