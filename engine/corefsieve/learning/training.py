"""Count a pack's tables and fit its classifiers on an annotated corpus."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from corefsieve.document import Document
from corefsieve.errors import PackError
from corefsieve.frontends import FrontEnd
from corefsieve.learning.gold import compute_score, prepare_annotated_corpus
from corefsieve.learning.held_out_tables import estimate_held_out_tables
from corefsieve.learning.observation import collect_observations
from corefsieve.learning.reparsing import prepare_annotated_documents, reparse_documents
from corefsieve.models.classifier import Model
from corefsieve.models.classifier_file import MODELS_PATH, StaleModelError, read_models, save_models
from corefsieve.models.counts import Counts, Observations, TableCounts, compute_fingerprint
from corefsieve.models.table_file import save_counts
from corefsieve.packs.model import Classifier, TableRules
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.utils.progress import create_progress_bar
lazy from corefsieve.learning.fitting import NoPositiveExamplesError, fit_classifiers
lazy from corefsieve.learning.training_set import TrainingSet


@dataclass(frozen=True)
class TrainingResult:
    """The output of `train_pack`.

    Attributes:
        counts: The table counts.
        models: The models that were written, by classifier name.
        held_out_scores: The CoNLL scores of the inherited and of the new classifiers, on documents held out from the
            new ones. None if the pack inherits no usable models.
    """

    counts: Counts
    models: Mapping[str, Model]
    held_out_scores: tuple[float, float] | None = None


def train_pack(
    pack: Pack,
    documents: Iterable[Document],
    scheme: str | None = None,
    parser: str | None = None,
    credit: str = "",
    classifiers: bool = True,
    reparse: bool = False,
    partial: Iterable[Document] = (),
) -> TrainingResult:
    """Train the pack and write its `learned` directory. No file changes until all training has succeeded.

    Args:
        pack: A user's pack.
        documents: The annotated corpus.
        scheme: The annotation scheme of `documents`. None selects the pack's default.
        parser: A spaCy model to use instead of the pack's.
        credit: The corpus's source and licence, recorded in the provenance file.
        classifiers: Whether to fit classifiers in addition to counting tables.
        reparse: Whether to also fit on the parser's analysis of each document's raw text.
        partial: Partially annotated documents, for the classifiers that accept them.

    Raises:
        PackError: The pack is a shipped one, or has nothing to train.
        InputError: The corpus is too small, lacks annotation, or is rejected by the front end.
    """
    pack.require_user_pack()
    pack = pack.copy_as_declared()
    general_rules = pack.get_rules(GENERAL_GENRE)
    if not general_rules.tables and not (classifiers and general_rules.classifiers):
        raise PackError(
            f"the pack '{pack.name}' has no tables or classifiers to train; declare tables in learning.yaml"
        )
    scheme = pack.require_scheme(scheme)
    documents = list(documents)
    # With `reparse`, the parser analyses a second copy of each document, so the first keeps its trees.
    corpus_parser = None if reparse and all(document.words.head for document in documents) else parser
    corpus = prepare_annotated_corpus(pack, documents, corpus_parser, "training", deduplicate=True)
    genres = [pack.find_genre(document.genre) for document in corpus]
    observations = collect_observations(pack, corpus, scheme)
    tables = {
        rules.table.name: _count_table(rules, [by_table[rules.table.name] for by_table in observations], genres)
        for rules in general_rules.tables
    }
    counts = Counts(
        genres=sorted(set(genres)),
        tables=tables,
        genre_by_fingerprint=dict(zip(map(compute_fingerprint, corpus), genres, strict=True)),
        scheme=scheme,
    )
    result = TrainingResult(counts, {})
    if classifiers and general_rules.classifiers:
        front_end = FrontEnd(pack, parser)
        reparsed = reparse_documents(front_end, corpus) if reparse else []
        result = _train_classifiers(pack, corpus, counts, reparsed, prepare_annotated_documents(front_end, partial))
        if result.models:
            save_models(pack, result.models, counts.genre_by_fingerprint)
        else:
            (pack.directory / MODELS_PATH).unlink(missing_ok=True)
    save_counts(pack, counts, corpus, credit)
    return result


def _train_classifiers(
    pack: Pack, corpus: list[Document], counts: Counts, reparsed: list[Document], partial: list[Document]
) -> TrainingResult:
    """Fit new models, unless inherited ones, which may come from a far larger corpus, score at least as high."""
    # A reparsed document uses its original's view of the tables, and is held out together with it.
    original_indices = np.concatenate(
        [np.arange(len(corpus)), np.arange(len(reparsed)), len(corpus) + np.arange(len(partial))]
    )
    lookups, views = estimate_held_out_tables(pack, corpus + partial, counts)
    tables = lookups, [views[index] for index in original_indices]
    training_set = TrainingSet(pack, corpus + reparsed + partial, counts.scheme, tables, partial_count=len(partial))
    inherited_models = _load_inherited_models(pack, training_set.classifiers)
    held_out_scores = None
    fit_count = len(training_set.classifiers) * (2 if inherited_models else 1)
    with create_progress_bar("fitting", fit_count, "classifier") as progress:
        if inherited_models:
            is_held_out = (original_indices % 3 == 1) & (original_indices < len(corpus))
            for classifier in training_set.classifiers:
                training_set.set_model(classifier, inherited_models[classifier.name])
            inherited_score, new_score = compute_score(training_set.compute_metric_counts(is_held_out)), 0.0
            with suppress(NoPositiveExamplesError):
                fit_classifiers(training_set, ~is_held_out, on_fit=progress.update)
                new_score = compute_score(training_set.compute_metric_counts(is_held_out))
            held_out_scores = inherited_score, new_score
            if new_score <= inherited_score:
                return TrainingResult(counts, {}, held_out_scores)
        models = fit_classifiers(training_set, np.ones(len(original_indices), bool), on_fit=progress.update)
    return TrainingResult(counts, models, held_out_scores)


def _load_inherited_models(pack: Pack, classifiers: Sequence[Classifier]) -> dict[str, Model]:
    """Return the nearest ancestor's models, or no models if any of `classifiers` lacks one or has a stale one."""
    files = [file for file in pack.find_inherited_files(MODELS_PATH) if file != pack.directory / MODELS_PATH]
    with suppress(StaleModelError):
        models = read_models(files[-1], pack)[0] if files else {}
        if all(classifier.name in models for classifier in classifiers):
            return models
    return {}


def _count_table(rules: TableRules, observations: Sequence[Observations], genres: Sequence[str]) -> TableCounts:
    """Sum per-document `observations` by genre, omitting keys and rows in fewer than `rules.min_documents`."""
    key_frequencies = Counter(key for observation in observations for key in set(observation.keys))
    keys = sorted(key for key, frequency in key_frequencies.items() if frequency >= rules.min_documents)
    key_indices = {key: index for index, key in enumerate(keys)}
    counts_pairs = rules.table.count_unit == "pairs"
    rows_by_document = [observation.compute_count_rows(key_indices, counts_pairs) for observation in observations]
    codes, code_frequencies = np.unique(np.concatenate([codes for codes, _ in rows_by_document]), return_counts=True)
    codes = codes[code_frequencies >= rules.min_documents]
    genre_names = sorted(set(genres))
    shape = (len(genre_names), len(codes), 1 + max(len(rules.table.labels), 1))
    table = TableCounts(rules.source_text, keys, codes, np.zeros(shape))
    for count_rows, genre in zip(rows_by_document, genres, strict=True):
        row_indices, increments = table.find_rows(*count_rows)
        table.counts[genre_names.index(genre), row_indices] += increments
    return table
