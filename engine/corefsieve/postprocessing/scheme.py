"""The annotation scheme as a final filter on linked mentions."""

import numpy as np

from corefsieve.dsl.expressions import MENTION_VARIABLE
from corefsieve.interpreter.evaluator import Evaluator, Frame
from corefsieve.interpreter.mentions import MentionSpans
from corefsieve.linking.linker import Links
from corefsieve.mentions.edges import EdgeChooser
from corefsieve.mentions.extraction import adjust_edges
from corefsieve.models.classifier import Models
from corefsieve.packs.model import EdgeRule, Scheme
from corefsieve.packs.scheme_rules import EDGE_RULE_VARIABLES
from corefsieve.utils.arrays import Array, append_sentinel


class SchemeFilter:
    """The scheme's drops and span edges, evaluated for each mention both as linked and as a singleton.

    Row `n` describes mention `n` if it is linked. If singletons are kept, row `mention_count + n` describes it as a
    singleton. One filter therefore serves any links.

    Args:
        evaluator: Bound to the batch's mentions.
        scheme: The annotation scheme.
        singletons: Whether to keep singletons even if `scheme` does not.
        models: The classifiers that choose span edges.
        links: If given, the filter is valid for these links only, and chooses no edges for mentions that they omit.

    Attributes:
        keep_mask: Whether the scheme keeps each row.
        spans: The adjusted span of each row.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        scheme: Scheme,
        singletons: bool = False,
        models: Models | None = None,
        links: Links | None = None,
    ) -> None:
        self.singletons = scheme.keeps_singletons or singletons
        # A scheme without singletons prunes mentions that rarely corefer. Those are still valid singletons.
        self._keeps_pruned = singletons and not scheme.keeps_singletons
        mentions, frame = evaluator.mentions, evaluator.get_full_frame(MENTION_VARIABLE)
        keep_masks, spans = [], []
        for is_linked in (True, False) if self.singletons else (True,):
            mentions.columns["is_linked"] = append_sentinel(np.full(mentions.size, is_linked))
            is_dropped = np.zeros(mentions.size, bool)
            for condition in scheme.drop_conditions.values():
                is_dropped |= evaluator.evaluate_array(condition, frame)
            keep_masks.append(~is_dropped)
            spans.append(adjust_edges(evaluator, mentions.spans, scheme.edges, frame))
        linked_mask = None if links is None or self.singletons else _is_non_singleton(links.entity)
        if scheme.chooses_last:
            spans = _apply_edge_rules(evaluator, scheme, spans, linked_mask)
        spans = _apply_edge_choices(evaluator, scheme, spans, linked_mask, models or {})
        if not scheme.chooses_last:
            spans = _apply_edge_rules(evaluator, scheme, spans, linked_mask)
        self.keep_mask = np.concatenate(keep_masks)
        self.spans = MentionSpans(*map(np.concatenate, zip(*spans, strict=True)))

    def select_mentions(self, links: Links) -> tuple[Array, Array]:
        """Return the mentions that the scheme keeps, in document order, and their rows in `spans`."""
        mention_count, is_linked = len(links.entity), _is_non_singleton(links.entity)
        rows = is_linked.nonzero()[0]
        if self.singletons:
            rows = np.concatenate(
                [rows, mention_count + (~is_linked & (self._keeps_pruned | ~links.pruned)).nonzero()[0]]
            )
        rows = rows[self.keep_mask[rows]]
        # Deduplicate spans that became equal by adjustment. Linked mentions come first, so they take precedence.
        rows = rows[self.spans.take(rows).argsort_unique()]
        rows = rows[~_find_crossing_mentions(self.spans.take(rows), links.entity[rows % max(mention_count, 1)])]
        if not self.singletons:
            rows = rows[_is_non_singleton(links.entity[rows])]
        return rows % max(mention_count, 1), rows


def _apply_edge_choices(
    evaluator: Evaluator, scheme: Scheme, variants: list[MentionSpans], linked_mask: Array | None, models: Models
) -> list[MentionSpans]:
    """`variants` has the spans as linked mentions and, if those are kept, as singletons."""
    variants = list(variants)
    for choice in scheme.edge_choices if linked_mask is None or linked_mask.any() else ():
        if model := models.get(choice.classifier.name):
            chosen_mentions, edge_words = EdgeChooser(evaluator, choice, linked_mask).choose_edges(model)
            for index, spans in enumerate(variants):
                edges = getattr(spans, choice.edge).copy()
                edges[chosen_mentions] = edge_words
                variants[index] = spans._replace(**{choice.edge: edges})
    return variants


def _apply_edge_rules(
    evaluator: Evaluator, scheme: Scheme, variants: list[MentionSpans], linked_mask: Array | None
) -> list[MentionSpans]:
    if not scheme.edge_rules:
        return variants
    mentions, results = evaluator.mentions, []
    is_movable = ~mentions.get_column("has_given_edges")[:-1]
    rows = (is_movable if linked_mask is None else is_movable & linked_mask).nonzero()[0]
    for spans, is_linked in zip(variants, (True, False), strict=False):
        mentions.columns["is_linked"] = append_sentinel(np.full(mentions.size, is_linked))
        for rule in scheme.edge_rules:
            spans = _apply_edge_rule(evaluator, rule, spans, rows)
        results.append(spans)
    return results


def _apply_edge_rule(evaluator: Evaluator, rule: EdgeRule, spans: MentionSpans, rows: Array) -> MentionSpans:
    """Return all mentions' `spans` with the rule applied to those of `rows`."""
    frame = build_edge_frame(rows, spans.first[rows], spans.last[rows])
    if not len(matches := evaluator.select_rows(rule.conditions, frame)):
        return spans
    rows, first, last = rows[matches], spans.first.copy(), spans.last.copy()
    moved = adjust_edges(evaluator, spans.take(rows), rule.edges, frame.take(matches))
    first[rows], last[rows] = moved.first, moved.last
    return spans._replace(first=first, last=last)


def build_edge_frame(mentions: Array, first: Array, last: Array) -> Frame:
    """Return a frame that binds the variables of an edge rule."""
    return Frame(dict(zip(EDGE_RULE_VARIABLES, (mentions, first, last), strict=True)), len(mentions))


def _find_crossing_mentions(spans: MentionSpans, entities: Array) -> Array:
    """Mark the mentions that partly overlap an earlier one of their entity, which brackets cannot represent."""
    is_crossing = np.zeros(len(entities), bool)
    order = entities.argsort(kind="stable")
    first, last, entity = spans.first[order], spans.last[order], entities[order]
    for offset in range(1, len(order)):
        starts_inside = (entity[offset:] == entity[:-offset]) & (first[offset:] <= last[:-offset])
        if not starts_inside.any():
            break
        is_crossing[order[offset:]] |= starts_inside & (last[offset:] > last[:-offset])
    return is_crossing


def _is_non_singleton(entities: Array) -> Array:
    mask: Array = np.bincount(entities)[entities] > 1
    return mask
