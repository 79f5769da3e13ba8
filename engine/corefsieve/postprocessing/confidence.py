"""Compute each link's confidence, and split the entities at links whose confidence is too low."""

from dataclasses import replace

import numpy as np
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from corefsieve.interpreter.functions import compare_values
from corefsieve.interpreter.mentions import MentionTable
from corefsieve.linking.linker import Links
from corefsieve.models.calibration import Calibration
from corefsieve.utils.arrays import Array


def compute_log_odds(probabilities: Array) -> Array:
    """Return the clipped logit of `probabilities`. NaN, which marks the link of a hand-written rule, gives 0."""
    clipped = np.where(np.isnan(probabilities), 0.5, probabilities).clip(1e-4, 1 - 1e-4)
    log_odds: Array = np.log(clipped / (1 - clipped))
    return log_odds


def apply_calibration(links: Links, calibration: Calibration) -> Links:
    """Return `links` with their confidences. The link of a rule that `calibration` lacks has confidence NaN."""
    rules = links.rule.tolist()
    index_by_rule = {rule: index for index, rule in enumerate(set(rules))}
    curves = np.array([calibration.get(rule, (np.nan, 0)) for rule in index_by_rule], float).reshape(-1, 2)
    intercepts, slopes = curves[np.fromiter(map(index_by_rule.__getitem__, rules), np.int64)].T
    confidence = (1 / (1 + np.exp(-intercepts - slopes * compute_log_odds(links.probability)))).round(3)
    return replace(links, confidence=confidence)


def mark_confident_links(links: Links, mentions: MentionTable, min_confidence: float) -> Array:
    """Return a bool mask of the links that the user gave or whose confidence is known to reach `min_confidence`."""
    if not min_confidence:
        return np.ones(len(links.anaphor), bool)
    given_entities = mentions.get_column("given_entity")
    is_given = compare_values("==", given_entities[links.anaphor], given_entities[links.candidate])
    is_confident: Array = is_given | (links.confidence >= min_confidence)
    return is_confident


def select_links(links: Links, is_kept: Array) -> Links:
    """Return the links in the bool mask `is_kept`, with the entities split where the others were."""
    if is_kept.all():
        return links
    anaphors, candidates, mention_count = links.anaphor[is_kept], links.candidate[is_kept], len(links.entity)
    graph = coo_array((np.ones(len(anaphors)), (anaphors, candidates)), shape=(mention_count, mention_count))
    _, labels = connected_components(graph, directed=False)
    _, first_mentions, components = np.unique(labels, return_index=True, return_inverse=True)
    return replace(
        links,
        entity=first_mentions[components],
        anaphor=anaphors,
        candidate=candidates,
        rule=links.rule[is_kept],
        probability=links.probability[is_kept],
        confidence=links.confidence[is_kept],
    )
