"""Estimate lookup tables so that no annotated document sees its own counts."""

from collections.abc import Sequence

from corefsieve.document import Document
from corefsieve.interpreter.lookups import LookupTables
from corefsieve.learning.observation import collect_observations
from corefsieve.models.counts import Counts, compute_fingerprint
from corefsieve.models.estimation import HeldOutDocuments, View, estimate_lookups
from corefsieve.packs.pack import Pack

TABLE_FOLD_COUNT = 10

type HeldOutTables = tuple[LookupTables, list[int]]
"""The lookup tables, and the index of each document's view of them."""


def estimate_held_out_tables(pack: Pack, documents: Sequence[Document], counts: Counts | None) -> HeldOutTables:
    """Estimate one view of the tables per genre and fold.

    The documents that contributed to `counts` are split into folds from 1, and each fold's view excludes that fold's
    observations. The other documents use fold 0, which excludes nothing.
    """
    genres = [pack.find_genre(document.genre) for document in documents]
    fingerprints = [compute_fingerprint(document) for document in documents]
    counted_documents = {
        fingerprint: document
        for fingerprint, document in zip(fingerprints, documents, strict=True)
        if counts and fingerprint in counts.genre_by_fingerprint
    }
    fold_by_fingerprint = {
        fingerprint: 1 + index % TABLE_FOLD_COUNT for index, fingerprint in enumerate(counted_documents)
    }
    folds: list[HeldOutDocuments] = [[] for _ in range(1 + min(TABLE_FOLD_COUNT, len(counted_documents)))]
    if counts:
        observations = collect_observations(pack, list(counted_documents.values()), counts.scheme)
        for fingerprint, by_table in zip(counted_documents, observations, strict=True):
            folds[fold_by_fingerprint[fingerprint]].append((counts.genre_by_fingerprint[fingerprint], by_table))
    document_views = [
        View(genre, fold_by_fingerprint.get(fingerprint, 0))
        for genre, fingerprint in zip(genres, fingerprints, strict=True)
    ]
    views = list(dict.fromkeys(document_views))
    return estimate_lookups(counts, pack, views, folds), [views.index(view) for view in document_views]
