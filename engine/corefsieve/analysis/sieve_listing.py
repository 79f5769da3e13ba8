"""List sieves as they run, after inheritance, with the file and line of each condition and setting."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from corefsieve.errors import PackError, SourceLocation, format_unknown_name
from corefsieve.packs.nodes import MappingNode, Node, SequenceNode
from corefsieve.packs.pack import GENERAL_GENRE, Pack
from corefsieve.packs.selection import select_rules
from corefsieve.pipeline import Pipeline


def format_sieves(pipeline: Pipeline, genre: str | None, name: str | None) -> Iterator[str]:
    """Yield the lines of a sieve in the layout of `sieves.yaml`, without examples.

    Args:
        pipeline: Decides which classifiers are trained and which sieves are left out.
        genre: The genre whose rules and tuned settings apply. None selects the general ones.
        name: The sieve to list. None lists every sieve that runs, in order.

    Raises:
        PackError: The pack has no sieve `name`.
    """
    pack = pipeline.pack
    genre = pack.require_genre(genre or GENERAL_GENRE)
    declared = pack.get_rules(genre)
    active = select_rules(declared, pipeline.models, pipeline.without)
    nodes, running = declared.sections.get_mapping("sieves"), [sieve.name for sieve in active.sieves]
    if name is not None and name not in nodes:
        raise PackError(format_unknown_name("sieve", name, nodes.entries))
    settings = pack.default_settings if "tuning" in pipeline.without else pack.get_settings(genre)
    notes = dict.fromkeys(nodes.entries.keys() - running, "does not run: it is left out or not trained")
    for classifier in active.classifiers:
        notes |= dict.fromkeys(classifier.replaces, f"does not run: the classifier {classifier.name} replaces it")
        notes[classifier.name] = f"threshold {dict(settings.thresholds).get(classifier.name, 'off')}"
    notes |= dict.fromkeys(settings.relaxed, "relaxed")
    for index, sieve in enumerate(running if name is None else [name]):
        if index:
            yield ""
        yield from _format_entry(pack, nodes, [sieve], notes)


def _format_entry(pack: Pack, parent: MappingNode, keys: list[str], notes: Mapping[str, str]) -> Iterator[str]:
    """Yield the lines of `parent[keys[-1]]`. `notes` holds a remark by the path of a sieve, rule or condition."""
    node, heading = parent[keys[-1]], f"{'  ' * (len(keys) - 1)}{parent.get_key(keys[-1]).value}:"
    note = None if keys[-1] in ("rules", "when") else notes.get("/".join(_strip_structure(keys)))
    if not isinstance(node, MappingNode):
        source = _format_location(pack, node.location)
        yield f"{heading} {_format_value(node)}  # {source}" + (f", {note}" if note else "")
        return
    yield heading + (f"  # {note}" if note else "")
    for key in node.entries:
        if key != "examples":
            yield from _format_entry(pack, node, [*keys, key], notes)


def _strip_structure(keys: list[str]) -> list[str]:
    return [key for key in keys if key not in ("rules", "when")]


def _format_value(node: Node) -> str:
    text = ", ".join(" ".join(value.split()) for value in node.iter_scalar_values())
    return f"[{text}]" if isinstance(node, SequenceNode) else text


def _format_location(pack: Pack, location: SourceLocation) -> str:
    """Return `pack/file:line`, with the name of the nearest pack directory that contains the file."""
    file = Path(location.file)
    for layer in reversed(pack.layers):
        if file.is_relative_to(layer.directory):
            return f"{layer.directory.resolve().name}/{file.relative_to(layer.directory).as_posix()}:{location.line}"
    return f"{file}:{location.line}"
