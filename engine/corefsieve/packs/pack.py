"""A loaded pack: its settings, and its compiled rules for each genre."""

from copy import copy
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from operator import itemgetter
from pathlib import Path

from corefsieve.dsl.facts import FactTable, Lexicons
from corefsieve.errors import PackError, SourceLocation, UnknownNameError, format_unknown_name
from corefsieve.packs import (
    file_format,
    frontend_rules,
    layout,
    learning_rules,
    mention_rules,
    pair_rules,
    scheme_rules,
)
from corefsieve.packs.diagnostics import capture_errors, compile_entries, report_error
from corefsieve.packs.edited_copies import build_rule_stubs
from corefsieve.packs.knowledge_rules import compile_knowledge_rules, enforce_user_annotations
from corefsieve.packs.layer import Layer, is_abstract_pack
from corefsieve.packs.layer_upgrades import add_attribute_aliases
from corefsieve.packs.layers import list_shipped_packs, read_layers
from corefsieve.packs.merging import merge_mappings
from corefsieve.packs.migrations import Rename, update_tuned_file
from corefsieve.packs.model import ExtractionRule, Rules, TunedSettings
from corefsieve.packs.namespace import Namespace
from corefsieve.packs.nodes import MappingNode
from corefsieve.packs.sections import set_entry
from corefsieve.packs.selection import RuleProvenance, remove_classifiers, select_rules
from corefsieve.packs.stored_declarations import StoredClassifiers, StoredTables
from corefsieve.packs.substitution_rules import compile_substitution_rules

ANNOTATION_LAYERS = file_format.ANNOTATION_LAYER.choices
GENERAL_GENRE = "general"


class Pack:
    """A pack's settings and compiled rules.

    The constructor reads and validates every file, so an error in any genre is raised at load time.

    Args:
        name: A shipped pack's name, or the path of a pack's directory.
        layers: The pack's layers, base first, if they are already read.
        as_declared: Whether classifiers and tables have the features and keys that the files declare now, as training
            needs. Otherwise a base pack's later changes to them give way to the stored ones.
        allow_abstract: Whether the pack may be one that can only be extended.

    Raises:
        PackError: If the pack doesn't exist or a file is invalid.
    """

    def __init__(
        self, name: str, layers: list[Layer] | None = None, *, as_declared: bool = False, allow_abstract: bool = False
    ) -> None:
        self.name = name
        self.layers = layers or read_layers(name)
        self.has_classifiers = True
        self.directory = self.layers[-1].directory
        if is_abstract_pack(self.layers[-1].settings) and not allow_abstract:
            raise PackError(f"the pack '{name}' is abstract; extend it with 'corefsieve init DIR --extends {name}'")
        self.is_as_declared = as_declared
        settings = reduce(merge_mappings, (layer.settings for layer in self.layers))
        self.input_advice = settings["input-advice"].as_string() if "input-advice" in settings else ""
        self.description = settings["description"].as_string() if "description" in settings else ""
        self.language = settings["language"].as_string()
        with capture_errors():
            self.script = frontend_rules.compile_regex(settings["script"]) if "script" in settings else None
        with capture_errors():
            self.required_annotations = [
                item.as_choice("layer", ANNOTATION_LAYERS) for item in settings.get_list("needs")
            ]

        self._lexicons = _merge_lexicons(self.layers)
        shipped_packs = list_shipped_packs(include_abstract=True)
        is_shipped = name in shipped_packs or self.directory in shipped_packs.values()
        user_layers = [layer for layer in self.layers[:-1] if not layer.record.exists]
        user_layers += [] if is_shipped else self.layers[-1:]
        self.stored_tables = StoredTables(self.layers, user_layers)
        self.stored_classifiers = StoredClassifiers(self.layers, user_layers)
        self._inferred_renames: list[Rename] = []
        sections = self._merge_sections(None)
        self.stored_classifiers.apply_table_renames(self.stored_tables.infer_renames(sections))
        self._rules_by_genre = {GENERAL_GENRE: self._compile_rules(sections)}
        declared_genres = settings.get_mapping("genres")
        self.genres = sorted({GENERAL_GENRE, *declared_genres.entries})
        self._compile_genres(declared_genres)
        with capture_errors():
            self.parser_rules = frontend_rules.compile_parser_rules(sections, self._lexicons, self.find_inherited_files)
        with capture_errors():
            self.constituent_rules = frontend_rules.compile_constituent_rules(sections, self._lexicons)
        self.schemes = list(self.get_rules(GENERAL_GENRE).schemes)
        with capture_errors():
            self.default_scheme = settings["scheme"].as_choice("scheme", self.schemes)

        self._genre_by_alias = {alias: genre for genre, aliases in declared_genres for alias in aliases.as_strings()}
        self._genre_by_alias |= {genre: genre for genre in self.genres}
        self.relaxable_paths = frozenset().union(*(rules.relaxable_paths for rules in self._rules_by_genre.values()))
        self.default_settings = self.get_rules(GENERAL_GENRE).default_settings
        self.tuning_errors: list[PackError] = []
        """The entries of the pack's own tuned files that don't fit its rules. `tuned_settings` omits them."""
        self.ignored_tuned_names: dict[str, SourceLocation | None] = {}
        """The thresholds and conditions in inherited tuned files that the rules lack."""
        self.tuned_settings = self._read_tuning(without_classifiers=False)
        self.tuned_settings_without_classifiers = self._read_tuning(without_classifiers=True)
        self._user_annotation_rules: dict[Rules, Rules] = {}
        # Compiling these rules doubles the load time, so it is deferred to first use for shipped packs.
        if self.layers[-1].knowledge and not is_shipped:
            compile_knowledge_rules(self.get_user_annotation_rules(GENERAL_GENRE))

    def find_genre(self, name: str | None) -> str:
        """Return the genre with the name or alias `name`, or the general genre if there is none."""
        return self._genre_by_alias.get(name or GENERAL_GENRE, GENERAL_GENRE)

    def require_genre(self, name: str) -> str:
        """Return the genre with the name or alias `name`, or raise `UnknownNameError`."""
        if name not in self._genre_by_alias:
            raise UnknownNameError(format_unknown_name("genre", name, self.genres), None, name)
        return self._genre_by_alias[name]

    def require_scheme(self, name: str | None) -> str:
        """Return `name`, or the default scheme for None. Raise `UnknownNameError` if there is no such scheme."""
        if name is not None and name not in self.schemes:
            raise UnknownNameError(format_unknown_name("scheme", name, self.schemes), None, name)
        return name or self.default_scheme

    def get_rules(self, genre: str) -> Rules:
        """Return the rules of `genre`, or the general rules if it has no genre file."""
        return self._rules_by_genre.get(genre) or self._rules_by_genre[GENERAL_GENRE]

    def get_user_annotation_rules(self, genre: str) -> Rules:
        """Return the rules of `genre` for documents with user-supplied mentions, named entities or names.

        Raises:
            PackError: If no layer has a `knowledge.yaml`.
        """
        changes = [layer.knowledge for layer in self.layers if layer.knowledge]
        if not changes:
            raise PackError(f"the pack '{self.name}' has no knowledge.yaml, so it takes no names or given mentions")
        if (base_rules := self.get_rules(genre)) not in self._user_annotation_rules:
            sections = reduce(merge_mappings, changes, self._merge_sections(genre))
            self._user_annotation_rules[base_rules] = enforce_user_annotations(self._compile_rules(sections, genre))
        return self._user_annotation_rules[base_rules]

    def get_settings(self, genre: str) -> TunedSettings:
        """Return the tuned settings of `genre`, falling back to the general ones and then to the defaults."""
        return self.tuned_settings.get(genre) or self.tuned_settings.get(GENERAL_GENRE) or self.default_settings

    def find_inherited_files(self, name: str) -> list[Path]:
        """Return the file at the relative path `name`, or its edited copy, from each layer that has it, base first."""
        files = (layer.effective_paths.get(layer.directory / name, layer.directory / name) for layer in self.layers)
        return [file for file in files if file.is_file()]

    def list_rule_files(self) -> list[Path]:
        """Return the files of all layers that affect resolving, except the tuned files."""
        return [
            file for layer in self.layers for file in layout.list_pack_files(layer.directory, layout.FileRole.RULES)
        ]

    def require_user_pack(self) -> None:
        """Raise `PackError` if this is a shipped pack, which is read-only."""
        if any(self.directory.samefile(directory) for directory in list_shipped_packs(include_abstract=True).values()):
            hint = f"start your own with 'corefsieve init DIR --extends {self.directory.name}'"
            raise PackError(f"'{self.name}' is a shipped pack, and is never written to; {hint}")

    def check_tuning(self) -> None:
        """Report `tuning_errors`. They concern only callers that run with the tuned settings."""
        for error in self.tuning_errors:
            report_error(error)

    def list_renames(self, directory: Path) -> list[Rename]:
        """Return the declared and inferred renames for the tuned settings and confidences of the layer `directory`."""
        declared = (rename for layer in self.layers if layer.directory == directory for rename in layer.renames)
        return [*declared, *self._inferred_renames]

    def copy_as_declared(self) -> Pack:
        """Return the pack with the features and table keys that its files declare now, for training."""
        if not (self.stored_classifiers.restored_names or self.stored_tables.restored_names):
            return self
        pack = Pack(self.name, self.layers, as_declared=True)
        return pack if self.has_classifiers else pack.copy_without_classifiers()

    def copy_without_classifiers(self) -> Pack:
        """Return a copy with only the hand-written rules and tables, and the settings that were tuned for them."""
        pack = copy(self)
        pack.has_classifiers = False
        pack._rules_by_genre = {genre: select_rules(rules) for genre, rules in self._rules_by_genre.items()}
        pack.tuned_settings = self.tuned_settings_without_classifiers
        return pack

    def _compile_genres(self, declared_genres: MappingNode) -> None:
        """Compile the rules of each genre that has a genre file into `_rules_by_genre`."""
        changes_by_genre = {genre: changes for layer in self.layers for genre, changes in layer.genres.items()}
        for genre, changes in changes_by_genre.items():
            if genre not in declared_genres:
                message = f"{format_unknown_name('genre', genre, self.genres)} (genres are declared in pack.yaml)"
                report_error(changes.make_error(message, unknown_name=genre))
            rules = self._rules_by_genre[genre] = self._compile_rules(self._merge_sections(genre), genre)
            general_rules = self._rules_by_genre[GENERAL_GENRE]
            if rules.schemes.keys() != general_rules.schemes.keys():
                raise changes.make_error("a genre can change a scheme, but not add or remove one")
            if _get_classifier_signatures(rules).items() - _get_classifier_signatures(general_rules).items():
                raise changes.make_error(
                    "all genres share a classifier's model, so a genre can't add one or change its features"
                )

    def _list_layer_sections(self, genre: str | None) -> list[tuple[int, MappingNode]]:
        """Return (depth, sections) in merge order.

        A layer's induced files and genre file directly follow its general rules, so an extending pack overrides all.
        """
        return [
            (depth, sections)
            for depth, layer in enumerate(self.layers)
            for sections in (
                layer.sections,
                *(file.sections for file in layer.induced.values()),
                *([layer.genres[genre]] if genre in layer.genres else []),
            )
        ]

    def _merge_sections(self, genre: str | None) -> MappingNode:
        sections = MappingNode(self.layers[-1].settings.location)
        for depth, changes in self._list_layer_sections(genre):
            layer = self.layers[depth]
            if changes is layer.sections and not _should_inherit_classifiers(layer):
                sections = remove_classifiers(sections)
            if changes is layer.sections and depth == self.stored_classifiers.depth:
                for path in self.stored_classifiers.shadowed_paths:
                    sections = set_entry(sections, path, None)
            sections = merge_mappings(sections, changes)
        return add_attribute_aliases(sections, self.layers)

    def _build_provenance(self, genre: str | None) -> RuleProvenance:
        depths = {layer.directory: depth for depth, layer in enumerate(self.layers)}
        copy_edits = [
            (edit_depth, build_rule_stubs(paths, layer.sections, with_classifiers=edit_depth == depth))
            for depth, layer in enumerate(self.layers)
            for edited_copy in layer.copies
            for edit_depth, paths in (
                (depth, edited_copy.gained_paths),
                (depths[edited_copy.owner_directory], edited_copy.edited_paths),
            )
        ]
        changes = sorted([*copy_edits, *self._list_layer_sections(genre)], key=itemgetter(0))
        provenance = RuleProvenance(
            changes, [file.sections for layer in self.layers for file in layer.induced.values()]
        )
        for depth, layer in enumerate(self.layers):
            for tuned in layer.tuned.values():
                provenance.record_relaxed_conditions(depth, (item.as_string() for item in tuned.get_list("relaxed")))
        return provenance

    def _compile_rules(self, sections: MappingNode, genre: str | None = None) -> Rules:
        provenance = self._build_provenance(genre)
        if not self.is_as_declared:
            sections = self.stored_tables.restore_declarations(sections, partial(Namespace, lexicons=self._lexicons))
        namespace = Namespace(sections, self._lexicons)
        namespace.check_definitions()
        extractions = _compile_extractions(namespace, sections, provenance)
        prunings = compile_entries(partial(mention_rules.compile_pruning, namespace), sections.get_mapping("prune"))
        compile_constraint = partial(pair_rules.compile_constraint, namespace)
        constraints = tuple(compile_entries(compile_constraint, sections.get_mapping("constraints")).values())
        compile_sieve = partial(pair_rules.compile_sieve, namespace, constraints=constraints)
        rules = Rules(
            extractions=extractions,
            prunings=tuple(prunings.values()),
            constraints=constraints,
            sieves=tuple(compile_entries(compile_sieve, sections.get_mapping("sieves")).values()),
            quotations=mention_rules.compile_quotations(namespace, sections.get_mapping("quotations")),
            schemes=compile_entries(partial(scheme_rules.compile_scheme, namespace), sections.get_mapping("schemes")),
            naming=replace(
                mention_rules.compile_naming(namespace, sections.get_mapping("naming")),
                substitution=compile_substitution_rules(namespace, sections),
            ),
            thresholds=learning_rules.parse_thresholds(sections),
            tables=learning_rules.compile_tables(namespace, sections),
            sections=sections,
            namespace=namespace,
        )
        namespace.check_unused_predicates()
        rules = _add_classifier_thresholds(provenance.resolve_overrides(rules))
        self._inferred_renames += self.stored_classifiers.infer_renames(rules.classifiers)
        return rules if self.is_as_declared else self.stored_classifiers.restore_declarations(rules)

    def _read_tuning(self, *, without_classifiers: bool) -> dict[str, TunedSettings]:
        """Return the tuned settings by genre. All of them come from the last layer that has tuned files."""
        layer = next((layer for layer in reversed(self.layers) if layer.tuned), self.layers[-1])
        is_top_layer = layer is self.layers[-1]
        settings = {}
        for genre, tuned in layer.tuned.items():
            if is_top_layer and genre not in self.genres:
                raise tuned.make_unknown_name_error("genre", genre, self.genres)
            tuned = update_tuned_file(tuned, self.list_renames(layer.directory))
            settings[genre], errors = learning_rules.parse_tuned_settings(
                _get_tuning_without_classifiers(tuned) if without_classifiers else tuned,
                self.relaxable_paths,
                self.get_rules(GENERAL_GENRE).thresholds,
            )
            if is_top_layer:
                self.tuning_errors += errors
            else:
                self.ignored_tuned_names |= {
                    error.name: error.location for error in errors if isinstance(error, UnknownNameError)
                }
        return settings


def _compile_extractions(
    namespace: Namespace, sections: MappingNode, provenance: RuleProvenance
) -> tuple[ExtractionRule, ...]:
    rule_nodes = sections.get_mapping("extract")
    rules = compile_entries(partial(mention_rules.compile_extraction, namespace, provenance=provenance), rule_nodes)
    all_compiled = len(rules) == len(rule_nodes.entries)
    if all_compiled and all(rule.required_classifier for rule in rules.values()):
        message = "this pack finds no mentions: it needs 'extract' rules in mentions.yaml, or 'extends'"
        report_error(sections.make_error(message))
    return tuple(rules.values())


def _add_classifier_thresholds(rules: Rules) -> Rules:
    """Add the threshold of each sieve and pruning classifier to `rules.thresholds`, under the classifier's name."""
    if duplicate_names := rules.thresholds.keys() & {classifier.name for classifier in rules.classifiers}:
        name = min(duplicate_names)
        key = rules.sections.get_mapping("sieves").get_key(name)
        raise key.make_error(f"'{name}' also names a threshold; rename one of them")
    classifier_thresholds = {classifier.name: classifier.threshold for classifier in rules.list_classifiers()}
    return replace(rules, thresholds={**rules.thresholds, **classifier_thresholds})


def _get_tuning_without_classifiers(tuned: MappingNode) -> MappingNode:
    if file_format.WITHOUT_CLASSIFIERS_KEY not in tuned:
        return tuned
    return tuned.get_mapping(file_format.WITHOUT_CLASSIFIERS_KEY, *file_format.TUNED_SETTINGS.keys)


def _should_inherit_classifiers(layer: Layer) -> bool:
    return "inherit-classifiers" not in layer.settings or layer.settings["inherit-classifiers"].as_boolean()


def _get_classifier_signatures(rules: Rules) -> dict[str, object]:
    return {
        classifier.name: (classifier.learner, *((feature.name, feature.source_text) for feature in classifier.features))
        for classifier in rules.classifiers
    }


def _merge_lexicons(layers: list[Layer]) -> Lexicons:
    """Merge word lists and facts. A list extends the inherited one, unless `replace-lexicons` names it."""
    lexicons = Lexicons()
    for layer in layers:
        for item in layer.settings.get_list("replace-lexicons"):
            lexicons[item.as_choice("word list", layer.lexicons)] = frozenset()
        for name, entries in chain(layer.lexicons.items(), *(file.lexicons.items() for file in layer.induced.values())):
            lexicons[name] = lexicons.get(name, frozenset()) | entries
        for name, facts in layer.facts.items():
            inherited = lexicons.facts.get(name)
            if isinstance(inherited, FactTable) and isinstance(facts, FactTable):
                facts = FactTable(f"{inherited.lines}\n{facts.lines}")
            lexicons.facts[name] = facts
    return lexicons
