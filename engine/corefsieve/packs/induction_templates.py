"""Read `induction.yaml`. Its expressions are compiled only when rules are induced."""

from functools import reduce

from corefsieve.packs import file_format
from corefsieve.packs.nodes import MappingNode, Node, ScalarNode, read_yaml
from corefsieve.packs.pack import Pack
from corefsieve.packs.specs import MappingSpec, Spec


def read_templates(pack: Pack) -> MappingNode | None:
    """Return the templates of `pack` merged into those of the packs that it extends, or None if there are none.

    Raises:
        PackError: A file is not valid YAML, or has an unknown key.
    """
    files = [read_yaml(layer.induction_file) for layer in pack.layers if layer.induction_file]
    if not files:
        return None
    templates = reduce(_merge_templates, files)
    _check_keys(templates, file_format.INDUCTION)
    return templates


def _check_keys(node: Node, spec: Spec | None) -> None:
    if isinstance(spec, MappingSpec):
        for name, value in node.as_mapping(*spec.keys):
            _check_keys(value, spec.fields.get(name, spec.values))


def _merge_templates(base: MappingNode, changes: MappingNode) -> MappingNode:
    """Merge by name, with `remove`. Unlike in rule files, `before` and `after` are kept for the induced sieves."""
    entries = dict(base.entries)
    for name, (key, value) in changes.entries.items():
        if isinstance(value, ScalarNode) and value.value == file_format.REMOVE_VALUE:
            entries.pop(name, None)
        elif isinstance(value, MappingNode) and name in base and isinstance(inherited := base[name], MappingNode):
            entries[name] = key, _merge_templates(inherited, value)
        else:
            entries[name] = key, value
    return MappingNode(changes.location, entries)
