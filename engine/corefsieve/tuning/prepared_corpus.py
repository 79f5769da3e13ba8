"""Documents prepared once, so that a trial only reruns the kernel and the scorer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from corefsieve.document import Document
from corefsieve.learning.gold import GoldBatch, compute_component_mean_f1, compute_score, iter_gold_batches
from corefsieve.learning.held_out_models import fit_held_out_models
from corefsieve.learning.held_out_tables import HeldOutTables, estimate_held_out_tables
from corefsieve.linking.linker import Linker
from corefsieve.models.classifier import Models
from corefsieve.models.table_file import load_counts
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.scoring.metrics import METRIC_COMPONENTS
from corefsieve.utils.arrays import Array


@dataclass(frozen=True)
class ScoreGain:
    """A difference in score, with its jackknife standard error over documents."""

    points: float
    standard_error: float

    @staticmethod
    def from_counts(before: Array, after: Array) -> ScoreGain:
        """Compare two arrays of metric counts, shape (document_count, component_count, 4)."""
        old_scores, new_scores = (compute_component_mean_f1(counts.sum(axis=0) - counts) for counts in (before, after))
        return ScoreGain(
            points=compute_score(after) - compute_score(before),
            standard_error=float(np.sqrt((len(before) - 1) * (new_scores - old_scores).var())),
        )

    def is_significant(self, min_standard_errors: float) -> bool:
        """Return whether the gain exceeds `min_standard_errors` times its standard error."""
        return self.points > min_standard_errors * self.standard_error + 1e-9


@dataclass
class TuningCorpus:
    """Annotated documents, each with tables and classifiers that were trained without it."""

    pack: Pack
    documents: Sequence[Document]
    scheme: str
    metric: str = "conll"
    singletons: bool = False
    genres: list[str] = field(init=False)
    tables: HeldOutTables = field(init=False)
    models: list[Models] = field(init=False)

    def __post_init__(self) -> None:
        self.genres = [self.pack.find_genre(document.genre) for document in self.documents]
        self.tables = estimate_held_out_tables(self.pack, self.documents, load_counts(self.pack))
        self.models = fit_held_out_models(self.pack, self.documents, self.scheme, self.tables)


class PreparedCorpus:
    """The documents of `corpus` at `indices`, with their mentions extracted and their conditions evaluated.

    Attributes:
        batches: Each batch with its linker and the positions of its documents in `indices`.
    """

    def __init__(self, corpus: TuningCorpus, indices: Sequence[int]) -> None:
        self.document_count = len(indices)
        self._metric = corpus.metric
        self.batches: list[tuple[GoldBatch, Linker, Array]] = []
        lookups, views = corpus.tables
        rows_by_models = defaultdict(list)
        for row, index in enumerate(indices):
            rows_by_models[id(corpus.models[index])].append(row)
        for rows in rows_by_models.values():
            group_indices = [indices[row] for row in rows]
            for batch in iter_gold_batches(
                corpus.pack,
                [corpus.documents[index] for index in group_indices],
                corpus.scheme,
                corpus.singletons,
                tables=(lookups, [views[index] for index in group_indices]),
                models=corpus.models[group_indices[0]],
            ):
                linker = batch.linker
                linker.freeze_scores(corpus.pack.get_settings(GENERAL_GENRE))
                batch.evaluator.clear_cache()
                self.batches.append((batch, linker, np.array(rows)[batch.indices]))

    def compute_metric_counts(self, settings: TunedSettings, exact: bool = False) -> Array:
        """Link with `settings`, and return the metric counts, shape (document_count, component_count, 4).

        Unless `exact` is set, rankers reuse the scores that they computed under the pack's general settings.
        """
        counts = np.zeros((self.document_count, len(METRIC_COMPONENTS[self._metric]), 4))
        for batch, linker, rows in self.batches:
            counts[rows] = batch.compute_metric_counts(linker.link_mentions(settings, exact=exact), self._metric)
        return counts
