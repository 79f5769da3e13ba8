"""Select the rules that run: trained classifiers, and the hand-written rules that they don't replace."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from corefsieve.dsl.entity_tests import Connective, CrossEntityTest, IsRelaxed, Test, ThresholdTest
from corefsieve.packs.model import Classifier, Rules, Scheme, TunedSettings
from corefsieve.packs.nodes import MappingNode, Node

_PRUNING_PREFIX = "prune/"
_CLASSIFIER_KEY_BY_SECTION = {"sieves": "classifier", "prune": "classifier", "extract": "only-for"}


def select_rules(rules: Rules, trained: Collection[str] = (), without: Collection[str] = ()) -> Rules:
    """Return `rules` without the untrained classifiers and without the rules that active classifiers replace.

    Args:
        rules: The declared rules.
        trained: The names of the classifiers that have a model.
        without: The names of the sieves to exclude. Excluding a sieve also excludes a classifier that replaces it.
    """
    active = {
        classifier.name: classifier
        for classifier in rules.classifiers
        if classifier.name in trained
        and classifier.name not in without
        and not any(path in without or path.partition("/")[0] in without for path in classifier.replaces)
    }
    inactive_names = {classifier.name for classifier in rules.classifiers} - active.keys()
    excluded_paths = inactive_names.union(without, *(classifier.replaces for classifier in active.values()))
    return replace(
        rules,
        extractions=tuple(
            rule for rule in rules.extractions if rule.required_classifier is None or rule.required_classifier in active
        ),
        prunings=tuple(rule for rule in rules.prunings if _PRUNING_PREFIX + rule.name not in excluded_paths),
        sieves=tuple(
            replace(sieve, rules=tuple(rule for rule in sieve.rules if rule.path not in excluded_paths))
            for sieve in rules.sieves
            if sieve.name not in excluded_paths
        ),
        schemes=_filter_edge_choices(rules.schemes, lambda name: name in active),
        thresholds={name: threshold for name, threshold in rules.thresholds.items() if name not in inactive_names},
    )


def _filter_edge_choices(schemes: Mapping[str, Scheme], should_keep: Callable[[str], bool]) -> dict[str, Scheme]:
    """Return `schemes` with only the edge choices whose classifier name satisfies `should_keep`."""
    return {
        name: replace(
            scheme, edge_choices=tuple(choice for choice in scheme.edge_choices if should_keep(choice.classifier.name))
        )
        for name, scheme in schemes.items()
    }


def filter_enabled_rules(rules: Rules, settings: TunedSettings) -> Rules:
    """Return `rules` without those that `settings` disables, or that need a threshold that it disables."""
    enabled_thresholds = {name for name, _ in settings.thresholds}

    def is_satisfiable(test: Test | None) -> bool:
        if isinstance(test, Connective) and test.operator == "and":
            return all(map(is_satisfiable, test.operands))
        if (
            isinstance(test, Connective)
            and test.operator == "not"
            and isinstance(switch := test.operands[0], IsRelaxed)
        ):
            return switch.path not in settings.relaxed
        return not isinstance(test, ThresholdTest | CrossEntityTest) or test.threshold in enabled_thresholds

    return replace(
        rules,
        prunings=tuple(
            rule if is_satisfiable(rule.tunable_test) else replace(rule, tunable_test=None) for rule in rules.prunings
        ),
        constraints=tuple(constraint for constraint in rules.constraints if is_satisfiable(constraint.rule.test)),
        sieves=tuple(
            replace(sieve, rules=tuple(rule for rule in sieve.rules if is_satisfiable(rule.test)))
            for sieve in rules.sieves
        ),
    )


class RuleProvenance:
    """Records which layer last edited each sieve, sieve rule, pruning rule and `replaces` list.

    A layer is identified by its depth, which is 0 for the base pack.

    Args:
        changes: The depth and the unmerged sections of each layer, in ascending order of depth.
        induced: Those of the sections that were induced. They refine the draft, so their changes to a rule do not make
            it run beside the classifier that replaces it.
    """

    def __init__(self, changes: Sequence[tuple[int, MappingNode]], induced: Sequence[MappingNode] = ()) -> None:
        self._last_edit_depths: dict[str, int] = {}
        self._replacement_lists: dict[str, tuple[int, list[Node]]] = {}
        """For each classifier, the depth and the items of its last `replaces` list."""
        self._classifier_names: set[str] = set()
        self._is_manual_edge: dict[str, bool] = {}
        """For each `scheme/edge`, whether the last layer that sets it has an expression for it and no classifier."""
        for depth, sections in changes:
            earlier_depths = dict(self._last_edit_depths) if any(sections is other for other in induced) else {}
            for name, scheme in sections.get_mapping("schemes"):
                self._record_scheme(name, scheme)
            for name, sieve in sections.get_mapping("sieves"):
                self._record_edit(name, sieve, depth)
                self._record_sieve_rules(name, sieve, depth)
            for name, rule in sections.get_mapping("prune"):
                self._record_edit(_PRUNING_PREFIX + name, rule, depth)
            self._last_edit_depths |= earlier_depths

    def _record_scheme(self, name: str, scheme: Node) -> None:
        if not isinstance(scheme, MappingNode):
            return
        self._is_manual_edge |= {f"{name}/{edge}": True for edge in ("first", "last") if edge in scheme}
        if "choose" in scheme and isinstance(edge_choices := scheme["choose"], MappingNode):
            self._is_manual_edge |= {f"{name}/{edge}": False for edge, _ in edge_choices}

    def _record_edit(self, path: str, rule: Node, depth: int) -> None:
        """Record an edit of a sieve or a pruning rule, and its classifier if it has one."""
        self._last_edit_depths[path] = depth
        if not isinstance(rule, MappingNode) or "classifier" not in rule:
            return
        self._classifier_names.add(path)
        if isinstance(classifier := rule["classifier"], MappingNode) and "replaces" in classifier:
            self._replacement_lists[path] = depth, classifier.get_list("replaces")

    def _record_sieve_rules(self, name: str, sieve: Node, depth: int) -> None:
        """Record an edit of a sieve as an edit of all its rules, including the inherited ones."""
        if not isinstance(sieve, MappingNode):
            return
        inherited_paths = [path for path in self._last_edit_depths if path.startswith(f"{name}/")]
        declared_paths = [f"{name}/{rule_name}" for rule_name, _ in sieve.get_mapping("rules")]
        self._last_edit_depths |= dict.fromkeys(inherited_paths + declared_paths, depth)

    def record_relaxed_conditions(self, depth: int, condition_paths: Iterable[str]) -> None:
        """Record each condition that the layer at `depth` relaxes as an edit of its rule and its sieve."""
        for parent_path in {condition_path.rpartition("/")[0] for condition_path in condition_paths}:
            for path, edit_depth in self._last_edit_depths.items():
                if f"{parent_path}/".startswith(f"{path}/") or path.startswith(f"{parent_path}/"):
                    self._last_edit_depths[path] = max(edit_depth, depth)

    def require_classifier(self, name_node: Node) -> str:
        """Return the value of `name_node`, and report an error unless it names a classifier."""
        return name_node.as_choice("classifier", self._classifier_names)

    def resolve_overrides(self, rules: Rules) -> Rules:
        """Give an extending pack's edits precedence over inherited classifiers.

        A rule that is edited after a classifier lists it under `replaces` runs as written. If it is removed instead,
        the classifier is removed too.
        """
        existing_paths = {sieve.name for sieve in rules.sieves}
        existing_paths |= {rule.path for sieve in rules.sieves for rule in sieve.rules}
        existing_paths |= {_PRUNING_PREFIX + rule.name for rule in rules.prunings}
        classifiers, removed_names = {}, set()
        for classifier in rules.list_classifiers():
            depth, items = self._replacement_lists.get(classifier.name, (0, []))
            self._check_replacement_list(classifier, items)
            edited_paths = {path for path in classifier.replaces if self._last_edit_depths[path] > depth}
            if edited_paths - existing_paths:
                removed_names.add(classifier.name)
            classifiers[classifier.name] = replace(classifier, replaces=classifier.replaces - edited_paths)
        return replace(
            rules,
            schemes=_filter_edge_choices(rules.schemes, lambda name: not self._is_manual_edge[name]),
            sieves=tuple(
                replace(sieve, classifier=classifiers.get(sieve.name))
                for sieve in rules.sieves
                if sieve.name not in removed_names
            ),
            prunings=tuple(
                replace(rule, classifier=classifiers.get(_PRUNING_PREFIX + rule.name))
                for rule in rules.prunings
                if _PRUNING_PREFIX + rule.name not in removed_names
            ),
        )

    def _check_replacement_list(self, classifier: Classifier, items: Iterable[Node]) -> None:
        prefix = _PRUNING_PREFIX if classifier.name.startswith(_PRUNING_PREFIX) else ""
        valid_names = [path.removeprefix(prefix) for path in self._last_edit_depths.keys() - self._classifier_names]
        for item in items:
            if prefix + item.as_choice("hand-written rule", valid_names) not in self._last_edit_depths:
                raise item.make_error("a classifier replaces rules of its own kind: sieves, or pruning rules")


def remove_classifiers(sections: MappingNode) -> MappingNode:
    """Return `sections` without classifiers and the rules that need them, for `inherit-classifiers: false`."""
    entries = dict(sections.entries)
    for section, classifier_key in _CLASSIFIER_KEY_BY_SECTION.items():
        if section in sections:
            rules = sections.get_mapping(section)
            retained = {name: rules.entries[name] for name, rule in rules if classifier_key not in rule.as_mapping()}
            entries[section] = sections.get_key(section), MappingNode(rules.location, retained)
    if "schemes" in sections:
        schemes = MappingNode(sections["schemes"].location)
        for name_key, scheme in sections.get_mapping("schemes").entries.values():
            retained = {key: entry for key, entry in scheme.as_mapping().entries.items() if key != "choose"}
            schemes.add_entry(name_key, MappingNode(scheme.location, retained))
        entries["schemes"] = sections.get_key("schemes"), schemes
    return MappingNode(sections.location, entries)
