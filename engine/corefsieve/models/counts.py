"""The counts that training collects for a pack's learned tables."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from corefsieve.document import Document
from corefsieve.interpreter.lookups import encode_pairs
from corefsieve.utils.arrays import NONE, Array


@dataclass(frozen=True)
class TableCounts:
    """The counts of one table. A document has weight 1 in each of its rows, so that its topic cannot dominate."""

    source_text: str
    """The table's declaration at training time."""
    keys: list[str]
    codes: Array
    """int64, (row_count,), ascending. The `encode_pairs` code of each row's key or pair of keys."""
    counts: Array
    """float64, (genre_count, row_count, 1 + outcome_count). The document count, then each outcome's summed share."""

    def find_rows(self, codes: Array, shares: Array) -> tuple[Array, Array]:
        """Return the row indices of the `codes` that the table contains, and the corresponding rows of `shares`."""
        rows = self.codes.searchsorted(codes)
        is_known = rows < len(self.codes)
        is_known[is_known] = self.codes[rows[is_known]] == codes[is_known]
        return rows[is_known], shares[is_known]


@dataclass(frozen=True)
class Counts:
    """The counts of all tables of a pack."""

    genres: list[str]
    tables: dict[str, TableCounts]
    genre_by_fingerprint: dict[str, str]
    """The genre of each counted document, so that tuning can subtract that document's counts."""
    scheme: str


def compute_fingerprint(document: Document) -> str:
    """Return a hash of the document's word forms, which identifies it as a training document."""
    return hashlib.sha256("\0".join(document.words.form).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Observations:
    """The keys and outcomes of one document's mentions, for one table. Mentions without a key are omitted."""

    keys: list[str]
    outcomes: Array
    """For a table of pairs, each mention's gold entity or NONE. Otherwise 0 or 1, (mention_count, outcome_count)."""

    def compute_count_rows(self, key_ids: Mapping[str, int], pairs: bool) -> tuple[Array, Array]:
        """Return this document's contribution to a table.

        Args:
            key_ids: The ID of each of the table's keys. Other keys are ignored.
            pairs: Whether the table counts pairs of mentions.

        Returns:
            The codes of the rows, and for each row a document count of 1 followed by each outcome's share.
        """
        ids = np.array([key_ids.get(key, NONE) for key in self.keys], np.int64)
        is_known = ids != NONE
        keys, rows, key_counts = np.unique(ids[is_known], return_inverse=True, return_counts=True)
        if pairs:
            codes, shares = _compute_coreferent_fractions(keys, rows, key_counts, self.outcomes[is_known])
        else:
            shares = np.zeros((len(keys), self.outcomes.shape[1]))
            np.add.at(shares, rows, self.outcomes[is_known] / key_counts[rows, None])
            codes = encode_pairs(keys, keys)
        return codes, np.column_stack([np.ones(len(codes)), shares])


def _compute_coreferent_fractions(keys: Array, rows: Array, key_counts: Array, entities: Array) -> tuple[Array, Array]:
    """Return the code of each pair of keys, and the fraction of its mention pairs that corefer."""
    coreferent = np.zeros((len(keys), len(keys)))
    counts_by_entity: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for row, entity in zip(rows.tolist(), entities.tolist(), strict=True):
        if entity != NONE:
            counts_by_entity[entity][row] += 1
    for counts in counts_by_entity.values():
        key_rows, occurrences = np.array(list(counts.items())).T
        coreferent[np.ix_(key_rows, key_rows)] += np.outer(occurrences, occurrences) - np.diag(occurrences)
    pair_counts = np.triu(np.outer(key_counts, key_counts) - np.diag(key_counts))
    left, right = pair_counts.nonzero()
    return encode_pairs(keys[left], keys[right]), coreferent[left, right] / pair_counts[left, right]
