"""Accuracy on gold data by linking, extraction and pruning rule. Dataclass field names are JSON keys."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from corefsieve.analysis.alignment import MentionAlignment
from corefsieve.analysis.run import Run, TracedBatch
from corefsieve.postprocessing.scheme import SchemeFilter
from corefsieve.utils.arrays import NONE, Array


@dataclass(frozen=True)
class RuleLinkStats:
    """The link counts of a sieve or rule."""

    rule: str
    """A sieve name, or `sieve/rule`."""
    links: int
    """Includes links with a mention that the scheme drops, which gold cannot classify as right or wrong."""
    right: int
    wrong: int
    """The links that are wrong on exact spans: `other_edges` plus `wrong_links`."""
    precision: float | None
    other_edges: int
    """The links between the right mentions, of which at least one has other edges than in gold."""
    wrong_links: int
    """The links that would be wrong with any edges."""
    head_precision: float | None
    """The precision with `other_edges` counted as right."""


@dataclass(frozen=True)
class ExtractionStats:
    """The mention counts of an extraction rule."""

    rule: str
    extracted: int
    right: int
    """In the output and in gold."""
    spurious: int
    """In the output, but not in gold."""
    missed: int
    """In gold and extracted, but not in the output."""


@dataclass(frozen=True)
class PruningStats:
    """The mention counts of a pruning rule."""

    rule: str
    pruned: int
    missed: int
    """Pruned and in gold, but not in the output."""


class LinkOutcome(IntEnum):
    """The result of comparing one link with gold."""

    UNSCORED = auto()
    """The scheme drops one of its mentions."""
    CORRECT = auto()
    OTHER_EDGES = auto()
    """Its mentions are aligned with coreferent gold mentions, but at least one has other edges."""
    JOINS_ENTITIES = auto()
    SPURIOUS_MENTION = auto()


def evaluate_links(run: Run, alignment: MentionAlignment, batch: TracedBatch) -> tuple[Array, Array]:
    """Compare the links of `batch` with gold.

    Returns:
        The span codes of the links' mentions, shape (2, link_count), and each `LinkOutcome`, shape (link_count,).
    """
    gold, endpoints = run.corpus.gold, np.stack([batch.trace.links.anaphor, batch.trace.links.candidate])
    codes = batch.mention_codes[endpoints]
    aligned_codes = alignment.map_to_gold(codes)
    masks_by_outcome = {
        LinkOutcome.UNSCORED: ~batch.trace.scheme.keep_mask[endpoints].all(axis=0),
        LinkOutcome.CORRECT: gold.are_coreferent(codes),
        LinkOutcome.OTHER_EDGES: gold.are_coreferent(aligned_codes),
        LinkOutcome.JOINS_ENTITIES: (gold.get_entity_ids(aligned_codes) != NONE).all(axis=0),
    }
    return codes, np.select(list(masks_by_outcome.values()), list(masks_by_outcome), LinkOutcome.SPURIOUS_MENTION)


def compute_rule_link_stats(run: Run, alignment: MentionAlignment) -> list[RuleLinkStats]:
    """Return the link counts of each sieve, followed by those of its rules."""
    counts_by_path: dict[str, Counter[int]] = {}
    for batch in run.batches:
        for sieve in batch.trace.program.rules.sieves:
            for path in (sieve.name, *(rule.path for rule in sieve.rules)):
                counts_by_path.setdefault(path, Counter())
        _, outcomes = evaluate_links(run, alignment, batch)
        for rule_path, outcome in zip(batch.trace.links.rule, outcomes.tolist(), strict=True):
            for path in (rule_path, rule_path.partition("/")[0]):
                counts_by_path[path][outcome] += 1
    return [_summarize_outcomes(path, counts) for path, counts in counts_by_path.items()]


def _summarize_outcomes(path: str, counts: Counter[int]) -> RuleLinkStats:
    scored_count = counts.total() - counts[LinkOutcome.UNSCORED]
    correct_count, other_edges_count = counts[LinkOutcome.CORRECT], counts[LinkOutcome.OTHER_EDGES]
    return RuleLinkStats(
        rule=path,
        links=counts.total(),
        right=correct_count,
        wrong=scored_count - correct_count,
        precision=100 * correct_count / scored_count if scored_count else None,
        other_edges=other_edges_count,
        wrong_links=scored_count - correct_count - other_edges_count,
        head_precision=100 * (correct_count + other_edges_count) / scored_count if scored_count else None,
    )


class MentionStats:
    """Counts the outcomes of the extracted mentions by extraction and pruning rule."""

    def __init__(self, run: Run, alignment: MentionAlignment) -> None:
        self._gold, self._predicted, self._alignment = run.corpus.gold, run.scored_chains, alignment
        self._extraction_counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._pruning_counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.miss_reasons: dict[int, str] = {}
        """Why an extracted or aligned gold mention is missed, by its span code. Empty if it only lacks a link."""
        for batch in run.batches:
            self._add_batch(batch)

    @property
    def extractions(self) -> list[ExtractionStats]:
        """The counts of each extraction rule."""
        return [ExtractionStats(path, **counts) for path, counts in self._extraction_counts.items()]

    @property
    def prunings(self) -> list[PruningStats]:
        """The counts of each pruning rule."""
        return [PruningStats(path, **counts) for path, counts in self._pruning_counts.items()]

    def _is_missed(self, codes: Array) -> Array:
        is_missed: Array = (self._gold.get_entity_ids(codes) != NONE) & (self._predicted.get_entity_ids(codes) == NONE)
        return is_missed

    def _add_batch(self, batch: TracedBatch) -> None:
        trace, mentions = batch.trace, batch.trace.evaluator.mentions
        unpruned, unpruned_codes, pruned_codes_by_rule = trace.evaluator, batch.mention_codes, []
        if not trace.options.gold_mentions:
            unpruned, scheme = trace.unpruned_evaluator, trace.program.rules.schemes[trace.options.scheme]
            unpruned_codes = batch.encode_spans(SchemeFilter(unpruned, scheme).spans)[: unpruned.mentions.size]
            pruned_codes_by_rule = [(rule, batch.mention_codes[mask]) for rule, mask in trace.pruned_by_settings]
            pruned_codes_by_rule += [(rule, unpruned_codes[mask]) for rule, mask in trace.unconditionally_pruned]

        is_removed = ~np.isin(batch.encode_spans(unpruned.mentions.spans), batch.encode_spans(mentions.spans))
        output_mentions, output_codes = batch.output_mentions
        output_sources = mentions.spans.source[output_mentions]
        is_scored = self._predicted.get_entity_ids(output_codes) != NONE
        is_gold = self._gold.get_entity_ids(output_codes) != NONE
        for extraction in trace.program.rules.extractions:
            source = unpruned.words.vocabulary[extraction.name]
            is_extracted = unpruned.mentions.spans.source == source
            is_output = is_scored & (output_sources == source)
            # Learned boundaries exist only for the mentions that are not pruned unconditionally.
            extracted_codes = np.union1d(
                unpruned_codes[is_extracted & is_removed], batch.mention_codes[mentions.spans.source == source]
            )
            self._extraction_counts[f"extract/{extraction.name}"].update(
                extracted=int(is_extracted.sum()),
                right=int((is_output & is_gold).sum()),
                spurious=int((is_output & ~is_gold).sum()),
                missed=int(self._is_missed(extracted_codes).sum()),
            )

        is_linkable, is_kept = ~trace.links.pruned, trace.scheme.keep_mask[: mentions.size]
        reasons = [
            ("", batch.mention_codes[is_linkable & is_kept]),
            (f"dropped by the scheme {trace.options.scheme}", batch.mention_codes[is_linkable & ~is_kept]),
        ]
        for pruning in trace.program.rules.prunings:
            code_arrays = (codes for rule, codes in pruned_codes_by_rule if rule is pruning)
            pruned_codes = np.unique(np.concatenate([unpruned_codes[:0], *code_arrays]))
            self._pruning_counts[f"prune/{pruning.name}"].update(
                pruned=len(pruned_codes), missed=int(self._is_missed(pruned_codes).sum())
            )
            reasons.append((f"pruned by prune/{pruning.name}", pruned_codes))
        # Iterate in reverse, so that the first reason that applies to a span is stored.
        for reason, codes in reversed(reasons):
            gold_codes = self._alignment.map_to_gold(codes)
            self.miss_reasons.update(dict.fromkeys(gold_codes[self._is_missed(gold_codes)].tolist(), reason))
