"""Compile a pack's learned tables, its thresholds and their tuned values."""

from collections.abc import Collection, Mapping
from functools import partial

from corefsieve.dsl.expressions import MENTION_VARIABLE, TEXT
from corefsieve.errors import PackError, format_unknown_name
from corefsieve.packs import file_format
from corefsieve.packs.diagnostics import compile_entries
from corefsieve.packs.model import TableRules, Threshold, TunedSettings
from corefsieve.packs.namespace import MENTION_DEPENDENCIES, Namespace
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode

_DISABLED_VALUES = ("null", "~", "", "off", "none")
_DEFAULT_MIN_DOCUMENTS = 3


def compile_tables(namespace: Namespace, sections: MappingNode) -> tuple[TableRules, ...]:
    """Compile the `tables` of the `learning` section."""
    table_nodes = sections.get_mapping("learning").get_mapping("tables")
    return tuple(compile_entries(partial(_compile_table, namespace), table_nodes).values())


def _compile_table(namespace: Namespace, name: str, node: Node) -> TableRules:
    mapping = node.as_mapping()
    table = namespace.get_table(name)
    seed = None
    if table.labels:
        seed = namespace.compile_expression(mapping["seed"], [MENTION_VARIABLE], MENTION_DEPENDENCIES, TEXT)
    return TableRules(
        table=table,
        seed=seed,
        min_documents=max(1, mapping.get_integer("least-documents", _DEFAULT_MIN_DOCUMENTS)),
        smoothing=mapping.get_positive_number("smoothing", 1.0),
        genre_smoothing=mapping.get_positive_number("genre-smoothing", None),
        source_text=" ".join([table.count_unit, *table.labels, "by", *mapping["key"].as_string().split()]),
    )


def parse_thresholds(sections: MappingNode) -> dict[str, Threshold]:
    """Parse the `thresholds` of the `learning` section."""
    return compile_entries(_parse_threshold, sections.get_mapping("learning").get_mapping("thresholds"))


def _parse_threshold(name: str, node: Node) -> Threshold:
    mapping = node.as_mapping(*file_format.THRESHOLD.keys)
    if not name.isidentifier():
        raise mapping.make_error(f"'{name}' can't name a threshold: use letters, digits and '_'")
    default = _parse_threshold_value(mapping["default"]) if "default" in mapping else None
    values = {item.as_number() for item in mapping["try"].as_list()} | ({default} if default is not None else set())
    if not values:
        raise mapping.make_error("list the values to try, as in try: [0.1, 0.2]")
    return Threshold(values=tuple(sorted(values)), default=default)


def _parse_threshold_value(node: Node) -> float | None:
    return None if isinstance(node, ScalarNode) and node.value.lower() in _DISABLED_VALUES else node.as_number()


def parse_tuned_settings(
    tuned: MappingNode, relaxable_paths: Collection[str], thresholds: Mapping[str, Threshold]
) -> tuple[TunedSettings, list[PackError]]:
    """Parse the settings of a tuned file.

    Args:
        tuned: The mapping with the keys `thresholds` and `relaxed`.
        relaxable_paths: The paths of the pack's relaxable conditions.
        thresholds: The pack's declared thresholds.

    Returns:
        The settings, and an error for each unknown name and out-of-range value, which they omit.
    """
    values = {name: threshold.default for name, threshold in thresholds.items()}
    errors = []
    for name, node in tuned.get_mapping("thresholds"):
        value = _parse_threshold_value(node)
        if name not in thresholds:
            errors.append(_make_outdated_name_error(node, "threshold", name, thresholds))
            continue
        minimum, maximum = thresholds[name].values[0], thresholds[name].values[-1]
        if value is None or minimum <= value <= maximum:
            values[name] = value
        else:
            hint = "to extend the range, add to its 'try' in learning.yaml"
            errors.append(node.make_error(f"{name} must be from {minimum:g} to {maximum:g}, got {value:g}; {hint}"))
    relaxed_nodes = {item.as_string(): item for item in tuned.get_list("relaxed")}
    errors += [
        _make_outdated_name_error(node, "relaxable condition", path, relaxable_paths)
        for path, node in relaxed_nodes.items()
        if path not in relaxable_paths
    ]
    settings = TunedSettings(
        relaxed=frozenset(path for path in relaxed_nodes if path in relaxable_paths),
        thresholds=frozenset((name, value) for name, value in values.items() if value is not None),
    )
    return settings, errors


def _make_outdated_name_error(node: Node, kind: str, name: str, valid_names: Collection[str]) -> PackError:
    hint = "if the rules no longer have it, delete it here, run 'corefsieve tune', or pass --without tuning"
    return node.make_error(f"{format_unknown_name(kind, name, valid_names)} ({hint})", unknown_name=name)
