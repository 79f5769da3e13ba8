"""Read the declarations that a pack's `learned/*.npz` files were trained with, without reading their arrays."""

import json
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from corefsieve.packs.migrations import Rename, apply_renames


@dataclass(frozen=True)
class StoredClassifier:
    """The declaration of a stored model. Its texts use the current names."""

    stored_name: str
    """Its name in the file."""
    learner: str
    features: Mapping[str, tuple[str, str]]
    """The source text and the type's description, by feature name."""
    draft_rules: frozenset[str]
    """The `sieve/rule` paths among the values of its `draft_rule` features."""
    own_features: frozenset[str] | None
    """The features that the trained pack itself added, edited or removed. None if the file predates this field."""
    is_inherited: bool | None
    """Whether a base pack declared the classifier. None if the file predates this field."""


@dataclass(frozen=True)
class StoredTable:
    """The declaration of a stored table. Its key uses the current names."""

    stored_name: str
    count_unit: str
    labels: tuple[str, ...]
    key: str
    has_own_key: bool | None
    """Whether the trained pack itself declared the key. None if the file predates this field."""

    @property
    def source_text(self) -> str:
        """The declaration in the notation of `TableRules.source_text`."""
        return " ".join([self.count_unit, *self.labels, "by", self.key])


def is_draft_rule_feature(source_text: str) -> bool:
    """Return whether the values of a feature are `sieve/rule` paths."""
    return source_text.endswith(".draft_rule") and " " not in source_text


def parse_stored_classifiers(header: Any, renames: Sequence[Rename]) -> dict[str, StoredClassifier]:
    """Return the classifiers in the header of `classifiers.npz` by their names after `renames`."""
    classifiers = {}
    for name, metadata in header["classifiers"].items():
        features, draft_rules = {}, set[str]()
        for feature_name, description in metadata["features"].items():
            text, _, type_text = description.removesuffix(")").rpartition(" (")
            features[feature_name] = apply_renames(Rename.update_expression, renames, text), type_text
            if is_draft_rule_feature(text):
                draft_rules.update(filter(None, metadata["encodings"][feature_name]["texts"]))
        classifiers[apply_renames(Rename.update_short_path, renames, name)] = StoredClassifier(
            stored_name=name,
            learner=metadata["learner"],
            features=features,
            draft_rules=frozenset(apply_renames(Rename.update_short_path, renames, path) for path in draft_rules),
            own_features=frozenset(metadata["own-features"]) if "own-features" in metadata else None,
            is_inherited=metadata.get("inherited"),
        )
    return classifiers


def parse_stored_tables(header: Any, renames: Sequence[Rename]) -> dict[str, StoredTable]:
    """Return the tables in the header of `tables.npz` by their names after `renames`."""
    tables = {}
    for name, metadata in header["tables"].items():
        prefix, _, key = metadata["written"].partition(" by ")
        count_unit, *labels = prefix.split()
        path = apply_renames(Rename.update_path, renames, f"learning/tables/{name}")
        tables[path.rpartition("/")[2]] = StoredTable(
            stored_name=name,
            count_unit=count_unit,
            labels=tuple(labels),
            key=apply_renames(Rename.update_expression, renames, key),
            has_own_key=metadata.get("own-key"),
        )
    return tables


def read_declarations[Declaration](
    file: Path, parse_header: Callable[[Any, Sequence[Rename]], dict[str, Declaration]], renames: Sequence[Rename]
) -> dict[str, Declaration]:
    """Return the declarations in `file`, or none if it is missing or damaged.

    The pack must still load for `train`, so damage is reported only when the arrays are loaded.
    """
    with suppress(Exception), zipfile.ZipFile(file) as archive, archive.open("header.npy") as stream:
        return parse_header(json.loads(np.lib.format.read_array(stream, allow_pickle=False).tobytes()), renames)
    return {}
