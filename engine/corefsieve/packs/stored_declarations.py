"""Match a pack's stored tables and classifiers to its declarations, and restore those that they were trained with."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from corefsieve.dsl.expressions import MENTION_VARIABLE, TEXT, Dependencies
from corefsieve.errors import SourceLocation
from corefsieve.packs import layout
from corefsieve.packs.classifier_rules import compile_feature
from corefsieve.packs.diagnostics import collect_errors
from corefsieve.packs.layer import Layer
from corefsieve.packs.migrations import Rename, match_unambiguously
from corefsieve.packs.model import Classifier, Feature, RankerOptions, Rules, SvmOptions
from corefsieve.packs.name_record import FIRST_REVISION
from corefsieve.packs.namespace import MENTION_DEPENDENCIES, Namespace
from corefsieve.packs.nodes import MappingNode, ScalarNode, SequenceNode
from corefsieve.packs.ownership import Ownership
from corefsieve.packs.sections import compute_content_key, find_mapping, set_entry
from corefsieve.packs.stored_headers import (
    StoredClassifier,
    StoredTable,
    parse_stored_classifiers,
    parse_stored_tables,
    read_declarations,
)

_TABLE_DECLARATION_KEYS = ("counts", "values", "key")


class _LearnedFile:
    """The nearest layer's file at `relative_path`. `user_layers` are the layers that no release maintains."""

    def __init__(self, layers: Sequence[Layer], user_layers: Sequence[Layer], relative_path: str) -> None:
        depths = [depth for depth, layer in enumerate(layers) if (layer.directory / relative_path).is_file()]
        self.depth = max(depths, default=len(layers) - 1)
        self.file = layers[self.depth].directory / relative_path
        self.location = SourceLocation(str(self.file))
        self.renames: list[Rename] = list(layers[self.depth].renames)
        """The declared renames that apply to the file, and then the inferred ones."""
        self.restored_names: set[str] = set()
        """The names whose stored declarations are in effect and differ from the current ones."""
        user_directories = {layer.directory for layer in user_layers}
        self.ownership = Ownership(
            layers, self.depth, [layer for layer in layers[self.depth :] if layer.directory in user_directories]
        )
        self.training_ownership = Ownership(layers, len(layers) - 1, layers[-1:])
        """The ownership of a file that training writes to the top layer."""
        self._layers = layers

    def get_renames(self, file: Path) -> Sequence[Rename]:
        """Return the renames that apply to `file`, which is this one or that of another layer."""
        if file == self.file:
            return self.renames
        return next((layer.renames for layer in self._layers if layer.directory == file.parent.parent), ())


class StoredTables(_LearnedFile):
    """The declarations in a pack's `tables.npz`."""

    def __init__(self, layers: Sequence[Layer], user_layers: Sequence[Layer]) -> None:
        super().__init__(layers, user_layers, layout.TABLES_PATH)
        self.by_name = read_declarations(self.file, parse_stored_tables, self.renames)

    def infer_renames(self, sections: MappingNode) -> list[Rename]:
        """Match each table that no layer declares to the only untrained one with the same declaration."""
        declared = {name: _describe_table(node) for name, node in find_mapping(sections, ["learning", "tables"])}
        orphans = [name for name in self.by_name if name not in declared and self.is_orphan(name)]
        matches = match_unambiguously(
            orphans,
            [name for name in declared if name not in self.by_name],
            lambda old_name, new_name: self.by_name[old_name].source_text == declared[new_name],
        )
        self.by_name = {matches.get(name, name): table for name, table in self.by_name.items()}
        renames = [Rename(f"learning/tables/{old_name}", new_name) for old_name, new_name in matches.items()]
        self.renames += renames
        return renames

    def is_orphan(self, name: str) -> bool:
        """Return whether no layer declares or removes the table `name`."""
        return f"learning/tables/{name}" not in self.ownership.declared_paths

    def restore_declarations(
        self, sections: MappingNode, create_namespace: Callable[[MappingNode], Namespace]
    ) -> MappingNode:
        """Return `sections` with the stored key and values of each table that only a base pack has changed."""
        for name, node in find_mapping(sections, ["learning", "tables"]):
            stored = self.by_name.get(name)
            if not stored or stored.source_text == _describe_table(node) or self._is_edited_by_user(name, stored):
                continue
            key = ScalarNode(self.location, stored.key)
            with collect_errors() as errors:
                dependencies = MENTION_DEPENDENCIES & ~Dependencies.TABLES
                create_namespace(sections).compile_expression(key, [MENTION_VARIABLE], dependencies, TEXT)
            if not errors and _describe_table(node).startswith(f"{stored.count_unit} "):
                labels = SequenceNode(self.location, [ScalarNode(self.location, label) for label in stored.labels])
                for field, value in (("key", key), ("values", labels)):
                    entry = ScalarNode(self.location, field), value
                    sections = set_entry(sections, f"learning/tables/{name}/{field}", entry)
                self.restored_names.add(name)
        return sections

    def has_own_key(self, name: str) -> bool:
        """Return whether the top layer declares the key of the table `name`."""
        return self.training_ownership.is_own_path(f"learning/tables/{name}/key")

    def _is_edited_by_user(self, name: str, stored: StoredTable) -> bool:
        if any(self.ownership.is_own_path(f"learning/tables/{name}/{key}") for key in _TABLE_DECLARATION_KEYS):
            return True
        if not self.ownership.is_trained_by_user:
            return False
        return not self.ownership.is_released_text(stored.key) if stored.has_own_key is None else stored.has_own_key


class StoredClassifiers(_LearnedFile):
    """The declarations in a pack's `classifiers.npz`."""

    def __init__(self, layers: Sequence[Layer], user_layers: Sequence[Layer]) -> None:
        super().__init__(layers, user_layers, layout.MODELS_PATH)
        self.by_name = read_declarations(self.file, parse_stored_classifiers, self.renames)
        self.restore_errors: dict[str, str] = {}
        """For each classifier with a stored feature that no longer compiles, the reason."""
        self.shadowed_paths = self._find_shadowed_paths() if self.ownership.is_trained_by_user else []
        """The paths of the user's own classifiers whose names a base pack has since taken."""

    def _find_shadowed_paths(self) -> list[str]:
        paths, base_layers = [], self._layers[: self.depth]
        for name, stored in self.by_name.items():
            path = get_rule_path(name)
            names = path.split("/")
            declaring_layers = [layer for layer in base_layers if find_mapping(layer.sections, names).entries]
            if declaring_layers and f"{path}/classifier/learner" in self.ownership.own_paths:
                is_inherited = stored.is_inherited
                if is_inherited is None:
                    is_inherited = any(
                        not layer.record.exists
                        or get_rule_path(stored.stored_name) in layer.record.list_paths(FIRST_REVISION)
                        for layer in base_layers
                    )
                paths += [] if is_inherited else [path]
        return paths

    def apply_table_renames(self, table_renames: Sequence[Rename]) -> None:
        """Update the stored features for tables whose renames were inferred."""
        if table_renames:
            self.renames += table_renames
            self.by_name = read_declarations(self.file, parse_stored_classifiers, self.renames)

    def infer_renames(self, classifiers: Iterable[Classifier]) -> list[Rename]:
        """Match each model that no layer declares to the untrained classifier of its kind with the closest features."""
        untrained = {classifier.name: classifier for classifier in classifiers if classifier.name not in self.by_name}

        def compute_similarity(old_name: str, new_name: str) -> float:
            if _get_classifier_kind(old_name) != _get_classifier_kind(new_name):
                return 0
            stored = {(name, text) for name, (text, _) in self.by_name[old_name].features.items()}
            declared = {(feature.name, feature.source_text) for feature in untrained[new_name].features}
            return len(stored & declared) / len(stored | declared)

        orphans = [name for name in self.by_name if untrained and self.is_orphan(name)]
        matches = match_unambiguously(orphans, untrained, compute_similarity)
        self.by_name = {matches.get(name, name): stored for name, stored in self.by_name.items()}
        # An edge classifier's name changes with its scheme's.
        renames = [
            Rename("/".join(get_rule_path(old_name).split("/")[:2]), get_rule_path(new_name).split("/")[1])
            for old_name, new_name in matches.items()
        ]
        self.renames += renames
        return renames

    def is_orphan(self, name: str) -> bool:
        """Return whether no layer declares or removes the classifier `name`."""
        return f"{get_rule_path(name)}/classifier" not in self.ownership.declared_paths

    def restore_declarations(self, rules: Rules) -> Rules:
        """Return `rules` with the stored features and learner of each classifier that only a base pack has changed."""
        return rules.map_classifiers(partial(self._restore_classifier, rules))

    def list_own_features(self, rules: Rules, name: str) -> list[str]:
        """Return the features of the classifier `name` that the top layer adds, edits or removes."""
        ownership = self.training_ownership
        prefixes = tuple(f"{path}/" for path in _list_feature_parents(rules.sections, name))
        paths = (path for path in ownership.declared_paths if path.startswith(prefixes))
        return sorted({path.rpartition("/")[2] for path in paths if ownership.is_own_path(path)})

    def is_inherited(self, name: str) -> bool:
        """Return whether the classifier `name` of the top layer extends one of a base pack."""
        path = get_rule_path(name)
        return path in self.training_ownership.base_paths and path not in self.shadowed_paths

    def _restore_classifier(self, rules: Rules, classifier: Classifier) -> Classifier:
        stored = self.by_name.get(classifier.name)
        if not stored or not list_changes(classifier, stored) or self._is_edited_by_user(rules, classifier, stored):
            return classifier
        features: dict[str, Feature] = {}
        with collect_errors() as errors:
            for name, (text, _) in stored.features.items():
                compile_stored = partial(compile_feature, rules.namespace, node=ScalarNode(self.location, text))
                candidates = compile_stored(_get_declared_name(name, stored.features), variables=classifier.variables)
                features |= {feature.name: feature for feature in candidates if feature.name == name}
        if errors:
            self.restore_errors[classifier.name] = f"'{name}' no longer compiles ({errors[0].message})"
            return classifier
        self.restored_names.add(classifier.name)
        options = classifier.options
        if stored.learner != classifier.learner:
            options = SvmOptions() if stored.learner == "svm" else RankerOptions()
        return replace(classifier, features=tuple(features.values()), options=options)

    def _is_edited_by_user(self, rules: Rules, classifier: Classifier, stored: StoredClassifier) -> bool:
        ownership, path = self.ownership, f"{get_rule_path(classifier.name)}/classifier"
        if stored.learner != classifier.learner and ownership.is_own_path(f"{path}/learner"):
            return True
        declared = classifier.describe_features()
        parent_paths = _list_feature_parents(rules.sections, classifier.name)
        changed_names = set()
        for full_name in {*declared, *stored.features}:
            if declared.get(full_name, ("",))[0] == (stored_text := stored.features.get(full_name, ("",))[0]):
                continue
            changed_names.add(name := _get_declared_name(full_name, {**declared, **stored.features}))
            if any(ownership.is_own_path(f"{parent_path}/{name}") for parent_path in parent_paths):
                return True
            if ownership.is_trained_by_user and (
                name in stored.own_features
                if stored.own_features is not None
                else stored_text and not ownership.is_released_text(stored_text)
            ):
                return True
        # A whole set that appears or disappears is the edit of whoever owns the `use` list.
        return ownership.is_own_path(f"{path}/use") and any(
            _iter_toggled_sets(rules.sections, parent_paths, stored, declared, changed_names)
        )


def _iter_toggled_sets(
    sections: MappingNode,
    used_paths: Collection[str],
    stored: StoredClassifier,
    declared: Mapping[str, tuple[str, str]],
    changed_names: Collection[str],
) -> Iterator[str]:
    """Yield the feature sets that are used now and were not in training, and the reverse."""
    stored_features, declared_features = (
        {(_get_declared_name(name, features), text) for name, (text, _) in features.items()}
        for features in (stored.features, declared)
    )
    for set_name, feature_set in sections.get_mapping("features"):
        features = {(name, compute_content_key(node)) for name, node in feature_set.as_mapping()}
        if f"features/{set_name}" in used_paths:
            is_toggled = len(features - stored_features) > len(features) / 2
        else:
            is_toggled = len(features & (stored_features - declared_features)) > len(features) / 2
        if is_toggled and any(name in changed_names for name, _ in features):
            yield set_name


def list_changes(classifier: Classifier, stored: StoredClassifier) -> list[str]:
    """Describe each part of `classifier` that differs from the declaration that its model was trained with."""
    declared = classifier.describe_features()
    changes = ["the learner"] if stored.learner != classifier.learner else []
    names = {**declared, **stored.features}
    return changes + [f"the feature '{name}'" for name in names if declared.get(name) != stored.features.get(name)]


def get_rule_path(classifier_name: str) -> str:
    """Return the path of the sieve, pruning rule or edge choice that holds a classifier."""
    prefix, _, name = classifier_name.rpartition("/")
    if not prefix:
        return f"sieves/{name}"
    return classifier_name if prefix == "prune" else f"schemes/{prefix}/choose/{name}"


def _get_classifier_kind(name: str) -> list[str]:
    """Return the section of a classifier, with its edge if it has one."""
    section, _, *rest = get_rule_path(name).split("/")
    return [section, *rest]


def _list_feature_parents(sections: MappingNode, classifier_name: str) -> list[str]:
    """Return the paths of the mappings that hold a classifier's features."""
    path = f"{get_rule_path(classifier_name)}/classifier"
    set_names = find_mapping(sections, path.split("/")).get_list("use")
    return [f"{path}/features", *(f"features/{node.as_string()}" for node in set_names)]


def _get_declared_name(feature_name: str, all_names: Collection[str]) -> str:
    """Return the name of a feature in its rule file. One of `mention` is compiled as `anaphor.X` and `candidate.X`."""
    name = feature_name.partition(".")[2]
    return name if f"anaphor.{name}" in all_names and f"candidate.{name}" in all_names else feature_name


def _describe_table(node: object) -> str:
    """Return a table's uncompiled declaration in the notation of `TableRules.source_text`."""
    if not isinstance(node, MappingNode):
        return ""
    count_unit, labels, key = (
        " ".join(node[name].iter_scalar_values()) if name in node else "" for name in _TABLE_DECLARATION_KEYS
    )
    return " ".join(f"{count_unit} {labels if count_unit == 'values' else ''} by {key}".split())
