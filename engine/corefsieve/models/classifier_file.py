"""Read and write `learned/classifiers.npz`, which holds a pack's trained classifiers."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from corefsieve.errors import PackError, SourceLocation
from corefsieve.models.classifier import Model
from corefsieve.models.encoding import MAX_CODE, Encoding
from corefsieve.models.svm import SvmModel
from corefsieve.models.trees import TreeEnsemble
from corefsieve.packs import layout
from corefsieve.packs.migrations import Rename, apply_renames
from corefsieve.packs.model import Classifier
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.packs.stored_declarations import list_changes
from corefsieve.packs.stored_headers import StoredClassifier, is_draft_rule_feature, parse_stored_classifiers
from corefsieve.utils.array_files import open_versioned_array_file, write_versioned_array_file
from corefsieve.utils.arrays import Array

FORMAT_VERSION = 1
MODELS_PATH = layout.MODELS_PATH
_RETRAIN_HINT = "run 'corefsieve train' on the pack, or pass --without classifiers"


class StaleModelError(PackError):
    """A classifier's features or learner changed after training."""


def save_models(pack: Pack, models: Mapping[str, Model], documents: Collection[str]) -> None:
    """Write `models` to the pack's directory. `documents` are the fingerprints of the training documents."""
    rules = pack.get_rules(GENERAL_GENRE)
    classifiers = [classifier for classifier in rules.classifiers if classifier.name in models]
    metadata: dict[str, object] = {}
    arrays: dict[str, Array] = {}
    for index, classifier in enumerate(classifiers):
        model = models[classifier.name]
        metadata[classifier.name] = {
            "number": index,
            "learner": classifier.learner,
            "features": {name: f"{text} ({type})" for name, (text, type) in classifier.describe_features().items()},
            "own-features": pack.stored_classifiers.list_own_features(rules, classifier.name),
            "inherited": pack.stored_classifiers.is_inherited(classifier.name),
            "encodings": {
                name: {"cuts": encoding.cuts, "texts": encoding.texts} for name, encoding in model.encodings.items()
            },
        }
        model_arrays = {"typical": model.background_rows, **model.predictor._asdict()}
        arrays |= {f"{index}.{name}": array for name, array in model_arrays.items()}
    header = {"documents": sorted(documents), "classifiers": metadata}
    write_versioned_array_file(pack.directory / MODELS_PATH, header, arrays, version=FORMAT_VERSION)


def load_models(pack: Pack, without: Collection[str] = ()) -> dict[str, Model]:
    """Return the models of `pack`, or of its nearest ancestor that has any. See `read_models`."""
    files = pack.find_inherited_files(MODELS_PATH)
    return read_models(files[-1], pack, without)[0] if files and pack.get_rules(GENERAL_GENRE).classifiers else {}


def read_models(file: Path, pack: Pack, without: Collection[str] = ()) -> tuple[dict[str, Model], frozenset[str]]:
    """Read the models in `file` of the classifiers that `pack` declares, except those named in `without`.

    Returns:
        The models by name, and the fingerprints of the training documents.

    Raises:
        StaleModelError: A classifier's declaration changed after training.
        PackError: The file is damaged, or has another format version.
    """
    classifiers = pack.get_rules(GENERAL_GENRE).classifiers
    array_file = open_versioned_array_file(file, version=FORMAT_VERSION, description="classifiers", hint=_RETRAIN_HINT)
    with array_file as (header, arrays):
        models, renames = {}, pack.stored_classifiers.get_renames(file)
        stored_by_name = parse_stored_classifiers(header, renames)
        for classifier in classifiers:
            if (stored := stored_by_name.get(classifier.name)) and classifier.name not in without:
                _require_unchanged_declaration(pack, classifier, stored, file)
                model = _deserialize_model(classifier, header["classifiers"][stored.stored_name], arrays)
                models[classifier.name] = _rename_draft_rules(model, stored, renames)
        return models, frozenset(header["documents"])


def _require_unchanged_declaration(pack: Pack, classifier: Classifier, stored: StoredClassifier, file: Path) -> None:
    if reason := pack.stored_classifiers.restore_errors.get(classifier.name):
        message = f"the classifier '{classifier.name}' can't run, as its stored feature {reason}"
    elif changes := list_changes(classifier, stored):
        message = f"{changes[0]} of the classifier '{classifier.name}' was added, removed or edited after training"
    else:
        return
    raise StaleModelError(f"{message}; {_RETRAIN_HINT}", SourceLocation(str(file)))


def _rename_draft_rules(model: Model, stored: StoredClassifier, renames: Sequence[Rename]) -> Model:
    """Return `model` with the current names of the rules that are values of its features."""
    encodings = dict(model.encodings)
    for name, encoding in model.encodings.items():
        if encoding.texts and is_draft_rule_feature(stored.features[name][0]):
            texts = [text and apply_renames(Rename.update_short_path, renames, text) for text in encoding.texts]
            encodings[name] = Encoding(texts=texts)
    return replace(model, encodings=encodings)


def _deserialize_model(classifier: Classifier, metadata: Mapping[str, Any], arrays: Mapping[str, Array]) -> Model:
    """Build a model, or raise ValueError if its data is inconsistent. The kernel does no bounds checks."""
    encodings = {feature.name: Encoding(**metadata["encodings"][feature.name]) for feature in classifier.columns}
    for name, encoding in encodings.items():
        if encoding.texts is not None and None not in encoding.texts[: MAX_CODE + 1]:
            raise ValueError(f"the feature '{name}' of '{classifier.name}' has no code for unlisted texts")

    def get_array(name: str, dtype: type) -> Array:
        return np.ascontiguousarray(arrays[f"{metadata['number']}.{name}"], dtype)

    predictor: TreeEnsemble | SvmModel
    if classifier.learner == "svm":
        predictor = SvmModel(
            vectors=get_array("vectors", np.uint8),
            weights=get_array("weights", float),
            constants=get_array("constants", float).reshape(3),
            spans=get_array("spans", np.int64),
        )
        inconsistency = _find_svm_inconsistency(predictor, len(encodings))
    else:
        predictor = TreeEnsemble(
            features=get_array("features", np.uint16),
            cuts=get_array("cuts", np.uint8),
            leaves=get_array("leaves", np.float32),
        )
        inconsistency = _find_tree_inconsistency(predictor, len(encodings))
    if inconsistency:
        raise ValueError(f"the arrays of '{classifier.name}' don't fit together: {inconsistency}")
    return Model(encodings, predictor, background_rows=get_array("typical", np.uint8).reshape(-1, len(encodings)))


def _find_svm_inconsistency(svm: SvmModel, feature_count: int) -> str | None:
    if svm.vectors.shape != (expected_shape := (len(svm.weights), feature_count)):
        return f"vectors has shape {svm.vectors.shape}, expected {expected_shape}"
    if svm.spans.shape != (feature_count,):
        return f"spans has shape {svm.spans.shape}, expected {(feature_count,)}"
    return None


def _find_tree_inconsistency(trees: TreeEnsemble, feature_count: int) -> str | None:
    shape = trees.leaves.shape
    if len(shape) != 2 or shape[1].bit_count() != 1:
        return f"leaves has shape {shape}, expected (tree count, a power of two)"
    if trees.features.shape != shape or trees.cuts.shape != shape:
        return f"features and cuts have shapes {trees.features.shape} and {trees.cuts.shape}, expected {shape}"
    if (max_feature := trees.features.max(initial=0)) >= feature_count:
        return f"features contains the index {max_feature}, expected less than {feature_count}"
    return None
