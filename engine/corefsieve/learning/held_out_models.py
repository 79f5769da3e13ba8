"""Assign each annotated document classifiers that were not trained on it."""

from collections.abc import Sequence

import numpy as np

from corefsieve.document import Document
from corefsieve.learning.held_out_tables import HeldOutTables
from corefsieve.models.classifier import Models
from corefsieve.models.classifier_file import MODELS_PATH, read_models
from corefsieve.models.counts import compute_fingerprint
from corefsieve.packs.pack import GENERAL_GENRE, Pack
lazy from corefsieve.learning.fitting import fit_classifiers
lazy from corefsieve.learning.training_set import TrainingSet

MODEL_FOLD_COUNT = 3


def fit_held_out_models(pack: Pack, documents: Sequence[Document], scheme: str, tables: HeldOutTables) -> list[Models]:
    """Return the models to evaluate each document with.

    A document outside the pack's training data gets the pack's stored models. The others are split into folds, and each
    fold gets models refitted on the rest of `documents`. Documents of one fold share one mapping object.
    """
    if not (files := pack.find_inherited_files(MODELS_PATH)) or not pack.get_rules(GENERAL_GENRE).classifiers:
        return [{}] * len(documents)
    stored_models, training_fingerprints = read_models(files[-1], pack)
    fingerprints = [compute_fingerprint(document) for document in documents]
    overlap = [fingerprint for fingerprint in dict.fromkeys(fingerprints) if fingerprint in training_fingerprints]
    if not overlap or not stored_models:
        return [stored_models] * len(documents)

    fold_by_fingerprint = {fingerprint: index % MODEL_FOLD_COUNT for index, fingerprint in enumerate(overlap)}
    folds = np.array([fold_by_fingerprint.get(fingerprint, MODEL_FOLD_COUNT) for fingerprint in fingerprints])
    training_set = TrainingSet(pack, documents, scheme, tables, classifier_names=stored_models)
    models_by_fold: dict[int, Models] = {
        fold: fit_classifiers(training_set, folds != fold) for fold in set(fold_by_fingerprint.values())
    }
    return [models_by_fold.get(fold, stored_models) for fold in folds.tolist()]
