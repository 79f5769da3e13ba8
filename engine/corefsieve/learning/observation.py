"""Collect the keys and outcomes that annotated documents contribute to a pack's tables."""

from collections.abc import Iterator, Sequence

import numpy as np

from corefsieve.document import Document
from corefsieve.dsl.expressions import MENTION_VARIABLE
from corefsieve.learning.gold import GoldBatch, iter_gold_batches
from corefsieve.models.counts import Observations
from corefsieve.packs.model import TableRules
from corefsieve.packs.pack import Pack
from corefsieve.utils.arrays import NONE, Array


def collect_observations(pack: Pack, documents: Sequence[Document], scheme: str) -> list[dict[str, Observations]]:
    """Return each document's observations, by table name.

    Mentions are extracted without lookup tables, so the result does not depend on earlier training.
    """
    by_document: list[dict[str, Observations]] = [{} for _ in documents]
    for batch in iter_gold_batches(pack, documents, scheme, key_singletons=True):
        for rules in batch.program.rules.tables:
            for index, observations in zip(batch.indices, _iter_table_observations(batch, rules), strict=True):
                by_document[index][rules.table.name] = observations
    return by_document


def _iter_table_observations(batch: GoldBatch, rules: TableRules) -> Iterator[Observations]:
    """Yield one table's observations for each document of `batch`."""
    evaluator, entities = batch.evaluator, batch.get_gold_entities()
    frame, vocabulary = evaluator.get_full_frame(MENTION_VARIABLE), evaluator.words.vocabulary
    keys = evaluator.evaluate_array(rules.table.key.body, frame)
    is_counted = (keys != NONE) & batch.scheme.keep_mask[: frame.size]
    outcomes = entities
    if rules.table.count_unit == "mentions":
        entity_sizes = np.append(np.bincount(batch.key.entity), 0)
        outcomes = entity_sizes[entities, None] > (0 if batch.scheme.singletons else 1)
    elif rules.table.count_unit == "anaphors":
        span_id_limit = len(batch.span_ids) + len(batch.key.mention)
        first_span_ids = np.append(np.full(len(batch.key.document), span_id_limit), np.inf)
        np.minimum.at(first_span_ids, batch.key.entity, batch.key.mention)
        outcomes = (batch.span_ids[: frame.size] > first_span_ids[entities])[:, None]
    elif rules.seed:
        seeds = evaluator.evaluate_array(rules.seed, frame)[:, None] == vocabulary.encode(rules.table.labels)
        outcomes = _propagate_seed_labels(seeds, entities)
        is_counted &= outcomes.any(axis=1)
    rows = np.flatnonzero(is_counted)
    boundaries = evaluator.mentions.document[rows].searchsorted(np.arange(1, len(batch.indices)))
    for document_rows in np.split(rows, boundaries):
        yield Observations(vocabulary.decode(keys[document_rows]), outcomes[document_rows])


def _propagate_seed_labels(seeds: Array, entities: Array) -> Array:
    """Label all mentions of each entity whose seeds agree. `seeds` is bool, shape (mention_count, label_count)."""
    entity_labels = np.zeros((entities.max(initial=0) + 2, seeds.shape[1]), bool)
    np.logical_or.at(entity_labels, entities, seeds)
    entity_labels[NONE] = False
    labels: Array = (entity_labels & (entity_labels.sum(axis=1) == 1)[:, None])[entities]
    return labels
