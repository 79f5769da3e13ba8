"""Reconcile the layers of a pack with the changes that their base packs made after they were written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from corefsieve.packs.edited_copies import EditedCopy, add_fallback_definitions, iter_definitions
from corefsieve.packs.layer import Layer, is_abstract_pack
from corefsieve.packs.migrations import Rename, apply_renames, map_scalars, parse_renames
from corefsieve.packs.nodes import MappingNode
from corefsieve.packs.sections import set_entry


def upgrade_layers(layers: Sequence[Layer]) -> list[Layer]:
    """Return `layers`, base first, with renames applied, and without entries that outdated copies hold."""
    upgraded = list(layers)
    for depth in range(1, len(layers)):
        for copy in layers[depth].copies:
            upgraded[depth - 1] = _remove_moved_entries(upgraded[depth - 1], copy)
    for depth, declaring_layer in enumerate(layers):
        for version, rename in parse_renames(declaring_layer.settings):
            for index in range(depth, len(layers)):
                written_for = layers[index].settings.get_mapping("written-for")
                if version > written_for.get_integer(declaring_layer.name, 0):
                    upgraded[index] = _apply_rename(upgraded[index], rename)
        for rename in (rename for copy in declaring_layer.copies for rename in copy.inferred_renames):
            upgraded[depth:] = [_apply_rename(layer, rename) for layer in upgraded[depth:]]
    return upgraded


def _remove_moved_entries(parent: Layer, copy: EditedCopy) -> Layer:
    """Drop the same-named file of an abstract `parent` that is newer than `copy`, which still holds those entries."""
    history = parent.record.versions.get(copy.relative_path) if is_abstract_pack(parent.settings) else None
    if not history or min(history) <= copy.revision:
        return parent
    file, sections = str(parent.effective_paths.get(parent.directory / copy.relative_path)), parent.sections
    for section, entries in parent.sections:
        for name, (key, _) in entries.as_mapping().entries.items():
            if key.location.file == file:
                sections = set_entry(sections, f"{section}/{name}", None)
    gained = (entry for entry in iter_definitions(parent.sections) if entry[0] not in copy.baseline_paths)
    return replace(parent, sections=add_fallback_definitions(sections, gained))


def _apply_rename(layer: Layer, rename: Rename) -> Layer:
    def rename_key[Value](parent_path: str, values: Mapping[str, Value]) -> dict[str, Value]:
        return {rename.new_name if rename.path == f"{parent_path}/{name}" else name: values[name] for name in values}

    def update_setting(names: tuple[str, ...], text: str) -> str:
        parent_path = {"scheme": "schemes", "replace-lexicons": "lexicons"}.get(names[0])
        return rename.new_name if rename.path == f"{parent_path}/{text}" else text

    return replace(
        layer,
        settings=map_scalars(layer.settings, update_setting).as_mapping(),
        sections=rename.update_sections(layer.sections),
        genres={genre: rename.update_sections(sections) for genre, sections in layer.genres.items()},
        knowledge=layer.knowledge and rename.update_sections(layer.knowledge),
        lexicons=rename_key("lexicons", layer.lexicons),
        facts=rename_key("facts", layer.facts),
        induced={
            file: replace(induced, sections=rename.update_sections(induced.sections))
            for file, induced in layer.induced.items()
        },
        copies=[
            replace(copy, edited_paths=frozenset(map(rename.update_path, copy.edited_paths))) for copy in layer.copies
        ],
        renames=(*layer.renames, rename),
    )


def add_attribute_aliases(sections: MappingNode, layers: Sequence[Layer]) -> MappingNode:
    """Return the merged `sections` with the old name of each renamed attribute, unless a layer has reused it."""
    defined_paths = (
        {path for path, _, _ in iter_definitions(sections)} if any(layer.renames for layer in layers) else ()
    )
    renames = (rename for layer in layers for rename in layer.renames if rename.path not in defined_paths)
    return apply_renames(Rename.add_alias, renames, sections)
