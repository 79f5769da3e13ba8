"""Turn counts into the probabilities and labels that rules look up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from corefsieve.interpreter.lookups import SENTINEL_CODE, LookupTables
from corefsieve.models.counts import Counts, Observations, TableCounts
from corefsieve.packs.model import TableRules
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.utils.arrays import Array
from corefsieve.utils.packing import pack_pair

MIN_LABEL_SHARE = 0.75
"""The minimum smoothed share that a label needs to become a key's value."""

type HeldOutDocuments = list[tuple[str, Mapping[str, Observations]]]
"""The documents to subtract from the counts: the genre that each was counted under, and its observations by table."""


@dataclass(frozen=True)
class View:
    """A variant of the estimates: adapted to one genre, and with one fold's documents held out."""

    genre: str
    fold: int = 0
    """An index into the `folds` of `estimate_lookups`."""


def estimate_lookups(
    counts: Counts | None, pack: Pack, views: Sequence[View], folds: Sequence[HeldOutDocuments] = ([],)
) -> LookupTables:
    """Estimate the values of the pack's learned tables.

    Args:
        counts: The training counts. If None, all tables are empty.
        pack: Declares the tables and their smoothing.
        views: The variants to estimate. The result has a row of values for each.
        folds: The held-out documents of each fold.
    """
    keys: dict[str, dict[str, int]] = {}
    codes, values, key_offset = [], [], 0
    for rules in pack.get_rules(GENERAL_GENRE).tables:
        if counts is None or (table := counts.tables.get(rules.table.name)) is None:
            continue
        keys[rules.table.name] = {key: key_id for key_id, key in enumerate(table.keys, key_offset)}
        codes.append(table.codes + pack_pair(key_offset, key_offset))
        key_offset += len(table.keys)
        values.append(np.empty((len(views), len(table.codes))))
        for fold, held_out in enumerate(folds):
            remaining = _subtract_held_out(table, rules, held_out, counts.genres)
            general_shares = _estimate_general(remaining.sum(axis=0), rules)
            for row, view in enumerate(views):
                if view.fold == fold:
                    has_genre_counts = view.genre != GENERAL_GENRE and view.genre in counts.genres
                    genre_counts = remaining[counts.genres.index(view.genre)] if has_genre_counts else None
                    values[-1][row] = _estimate_for_genre(general_shares, genre_counts, rules)
    return LookupTables(
        keys, np.concatenate([*codes, [SENTINEL_CODE]]), np.hstack([*values, np.full((len(views), 1), np.nan)])
    )


def _subtract_held_out(table: TableCounts, rules: TableRules, held_out: HeldOutDocuments, genres: list[str]) -> Array:
    if not held_out:
        return table.counts
    counts, key_ids = table.counts.copy(), {key: key_id for key_id, key in enumerate(table.keys)}
    for genre, observations in held_out:
        rows, shares = table.find_rows(
            *observations[rules.table.name].compute_count_rows(key_ids, rules.table.count_unit == "pairs")
        )
        counts[genres.index(genre), rows] -= shares
    # Rules edited since training may find mentions that were never counted.
    return np.maximum(counts, 0)


def _estimate_general(counts: Array, rules: TableRules) -> Array:
    """Return the outcomes' shares, smoothed toward uniform so that a rare key does not reach a threshold."""
    document_counts, outcomes = counts[:, :1], counts[:, 1:]
    shares = (outcomes + rules.smoothing / max(outcomes.shape[1], 2)) / (document_counts + rules.smoothing)
    return np.where(document_counts >= rules.min_documents, shares, np.nan)


def _estimate_for_genre(general_shares: Array, genre_counts: Array | None, rules: TableRules) -> Array:
    """Return each row's probability or label index, from the genre's counts smoothed toward `general_shares`."""
    shares = general_shares
    if genre_counts is not None and rules.genre_smoothing:
        shares = (genre_counts[:, 1:] + rules.genre_smoothing * general_shares) / (
            genre_counts[:, :1] + rules.genre_smoothing
        )
    if rules.table.labels:
        return np.where(shares.max(axis=1) >= MIN_LABEL_SHARE, shares.argmax(axis=1), np.nan)
    return shares[:, 0]
