"""Merge a pack's sections into those of the pack that it extends."""

from collections.abc import Collection

from corefsieve.errors import format_unknown_name
from corefsieve.packs.diagnostics import capture_errors, report_error
from corefsieve.packs.file_format import DIRECTIVES, REMOVE_VALUE
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode
from corefsieve.packs.sections import ATTRIBUTE_VARIABLES, FallbackKey

_INHERITED_CASE = "inherited"


def merge_mappings(base: MappingNode, changes: MappingNode, path: tuple[str, ...] = ()) -> MappingNode:
    """Merge `changes` into `base` recursively, applying `remove`, `replace`, `before` and `after`.

    Args:
        base: The inherited mapping, which is not modified.
        changes: The extending pack's mapping.
        path: The keys from the root to this mapping.
    """
    is_attribute = len(path) == 2 and path[0] in ATTRIBUTE_VARIABLES
    if is_attribute and _INHERITED_CASE in changes and _INHERITED_CASE not in base:
        base = _group_original_cases(base)
    entries = dict(base.entries)
    for name, (key, value) in changes.entries.items():
        if name in DIRECTIVES and path:
            continue
        inherited = base[name] if name in base else None
        if isinstance(key, FallbackKey) and inherited is not None:
            continue
        match value:
            case ScalarNode() if value.value == REMOVE_VALUE:
                if entries.pop(name, None) is None:
                    message = f"there is nothing to remove: {format_unknown_name('name', name, entries)}"
                    report_error(key.make_error(message, unknown_name=name))
            case ScalarNode(value="") if isinstance(inherited, MappingNode):
                pass  # A key whose nested lines are all commented out changes nothing.
            case MappingNode():
                merge_base = _get_merge_base(inherited, key, value, path)
                if path == ("sieves",) and inherited is None and "rules" not in value and "classifier" not in value:
                    _report_incomplete_sieve(name, key, entries)
                else:
                    entries[name] = (key, merge_mappings(merge_base, value, (*path, name)))
            case _:
                entries[name] = (key, value)
    order = list(entries)
    if is_attribute:
        # An attribute takes its first case that has a value, so the extending pack's new cases go first.
        order.sort(key=lambda name: (name in base) != _follows_inherited_cases(changes))
    if path:
        _apply_order_directives(order, changes)
    return MappingNode(changes.location, {name: entries[name] for name in order})


def _get_merge_base(
    inherited: Node | None, key: ScalarNode, changes: MappingNode, parent_path: tuple[str, ...]
) -> MappingNode:
    """Return the mapping into which `changes` is merged. An attribute's single expression becomes one case."""
    if isinstance(inherited, ScalarNode) and len(parent_path) == 1 and parent_path[0] in ATTRIBUTE_VARIABLES:
        inherited = MappingNode(inherited.location, {_INHERITED_CASE: (key, inherited)})
    if not isinstance(inherited, MappingNode) or ("replace" in changes and changes["replace"].as_boolean()):
        return MappingNode(changes.location)
    return inherited


def _group_original_cases(cases: MappingNode) -> MappingNode:
    """Replace the cases that first defined an attribute with one named `inherited`, as a single expression would be."""
    if not cases.entries:
        return cases
    last_key, last_value = next(reversed(cases.entries.values()))
    added = {name: entry for name, entry in cases.entries.items() if entry[0].location.file != last_key.location.file}
    return MappingNode(cases.location, {**added, _INHERITED_CASE: (last_key, last_value)})


def _follows_inherited_cases(changes: Node) -> bool:
    """Return whether an attribute's mapping has `after: inherited`."""
    anchor = changes["after"] if isinstance(changes, MappingNode) and "after" in changes else None
    return isinstance(anchor, ScalarNode) and anchor.value == _INHERITED_CASE


def _report_incomplete_sieve(name: str, key: ScalarNode, sieve_names: Collection[str]) -> None:
    message = f"'rules' is missing from a new sieve, or this is an {format_unknown_name('sieve', name, sieve_names)}"
    report_error(key.make_error(message, unknown_name=name), [name])


def _apply_order_directives(order: list[str], changes: MappingNode) -> None:
    """Reorder `order` in place by the `before` and `after` keys of the entries of `changes`."""
    for name, value in changes:
        if _follows_inherited_cases(value) and _INHERITED_CASE not in order:
            continue
        for directive in ("before", "after"):
            if isinstance(value, MappingNode) and directive in value and name in order:
                with capture_errors():
                    anchor = value[directive].as_choice("name", [sibling for sibling in order if sibling != name])
                    order.remove(name)
                    order.insert(order.index(anchor) + (directive == "after"), name)
