"""A pack's required cases: regression tests that tuning must not break."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from corefsieve.formats import read
from corefsieve.frontends import FrontEnd
from corefsieve.learning.gold import GoldBatch, iter_gold_batches
from corefsieve.models.classifier_file import load_models
from corefsieve.models.estimation import View, estimate_lookups
from corefsieve.models.table_file import load_counts
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import Pack
from corefsieve.utils.arrays import NONE, Array

REQUIRED_CASES_FILE = "required.conllu"


class RequiredCases:
    """The pack's required cases, each repeated for each of `genres`, since genres differ in rules and tables.

    A case passes if every two of its annotated mentions are linked exactly when they belong to one gold entity.
    """

    def __init__(self, pack: Pack, genres: Sequence[str], scheme: str, parser: str | None = None) -> None:
        cases = FrontEnd(pack, parser, keep_trees=True).prepare_documents(
            [case for file in pack.find_inherited_files(REQUIRED_CASES_FILE) for case in read(file)]
        )
        self.documents = [replace(case, genre=genre) for genre in genres for case in cases]
        view_indices = [index for index in range(len(genres)) for _ in cases]
        tables = estimate_lookups(load_counts(pack), pack, [View(genre) for genre in genres]), view_indices
        self._batches = [
            (batch, batch.linker, _list_annotated_pairs(batch))
            for batch in iter_gold_batches(
                pack, self.documents, scheme, tables=tables, key_singletons=True, models=load_models(pack)
            )
        ]

    def find_failures(self, settings: TunedSettings) -> Array:
        """Return whether each of `documents` fails under `settings`, bool, shape (document_count,)."""
        is_failure = np.zeros(len(self.documents), bool)
        for batch, linker, (first, second) in self._batches:
            links, key = linker.link_mentions(settings), batch.key
            mentions, rows = batch.scheme.select_mentions(links)
            entity_by_span = np.full(len(key.mention) + len(batch.span_ids), NONE)
            entity_by_span[batch.span_ids[rows]] = links.entity[mentions]
            predicted = entity_by_span[key.mention]
            is_linked = (predicted[first] == predicted[second]) & (predicted[first] != NONE)
            is_error = is_linked != (key.entity[first] == key.entity[second])
            is_failure[np.array(batch.indices)[key.document[key.entity[first[is_error]]]]] = True
        return is_failure


def _list_annotated_pairs(batch: GoldBatch) -> Array:
    """Return all pairs of gold mentions within one document, as indices into the key, int64, shape (2, pair_count)."""
    documents = batch.key.document[batch.key.entity]
    pairs = [pair for case in np.unique(documents) for pair in combinations(np.flatnonzero(documents == case), 2)]
    return np.array(pairs, np.int64).reshape(-1, 2).T
