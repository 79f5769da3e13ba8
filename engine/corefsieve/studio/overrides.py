"""Unsaved changes to flags and thresholds, and saving them to a pack's tuned files."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ruamel.yaml import YAML

from corefsieve.packs import Pack
from corefsieve.packs.layers import WITHOUT_CLASSIFIERS_KEY
from corefsieve.packs.model import TunedSettings
from corefsieve.packs.nodes import read_pack_text
from corefsieve.packs.pack import GENERAL_GENRE
from corefsieve.studio.files import PackFiles


@dataclass(frozen=True)
class Overrides:
    """Changes to the tuned settings of every genre.

    Attributes:
        relaxed: Whether a condition is relaxed, by its path.
        thresholds: Values by threshold name. None switches the threshold off.
    """

    relaxed: Mapping[str, bool] = field(default_factory=dict)
    thresholds: Mapping[str, float | None] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.relaxed or self.thresholds)

    def apply_to(self, settings: TunedSettings) -> TunedSettings:
        """Return a copy of `settings` with these overrides."""
        relaxed = dict.fromkeys(settings.relaxed, True) | dict(self.relaxed)
        thresholds = {**dict(settings.thresholds), **self.thresholds}
        return TunedSettings(
            frozenset(path for path, is_relaxed in relaxed.items() if is_relaxed),
            frozenset((name, value) for name, value in thresholds.items() if value is not None),
        )


def save_overrides(overrides: Overrides, pack: Pack, files: PackFiles, without_classifiers: bool) -> None:
    """Write `overrides` to the user pack's tuned files.

    A pack with any tuned file inherits none, so every inherited tuned file in use is copied to the user pack.
    If `without_classifiers` is true, the section that applies without classifiers is changed.
    """
    layer = next((layer for layer in reversed(pack.layers) if layer.tuned), pack.layers[-1])
    for genre in dict.fromkeys([GENERAL_GENRE, *(genre for genre in layer.tuned if genre in pack.genres)]):
        file = files.get_user_file(f"tuned/{genre}.yaml")
        text, version = files.read_file(file)
        if not version and genre in layer.tuned:
            text = read_pack_text(Path(layer.tuned[genre].location.file))
        files.save_file(file, _rewrite_tuned_yaml(text, overrides, pack, without_classifiers), version)


def _rewrite_tuned_yaml(text: str, overrides: Overrides, pack: Pack, without_classifiers: bool) -> str:
    """Apply `overrides` to the YAML `text`, preserving comments and order, and drop names that `pack` lacks."""
    yaml = YAML()
    yaml.indent(sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda representer, _: representer.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    root, output = yaml.load(text) or {}, io.StringIO()
    if text and not root:
        # In a file without data, the comments are attached to no node, so the round trip would drop them.
        output.write(f"{text.rstrip()}\n")
    declared_thresholds = pack.get_rules(GENERAL_GENRE).thresholds
    if without_classifiers and WITHOUT_CLASSIFIERS_KEY not in root:
        root[WITHOUT_CLASSIFIERS_KEY] = {
            "thresholds": {
                name: value for name, value in (root.get("thresholds") or {}).items() if name in declared_thresholds
            },
            "relaxed": list(root.get("relaxed") or ()),
        }
    for section in filter(None, (root, root.get(WITHOUT_CLASSIFIERS_KEY))):
        for path in [path for path in section.get("relaxed") or () if path not in pack.relaxable_paths]:
            section["relaxed"].remove(path)
    section = root[WITHOUT_CLASSIFIERS_KEY] if without_classifiers else root
    thresholds, relaxed = section.get("thresholds") or {}, section.get("relaxed") or []
    for name, value in overrides.thresholds.items():
        thresholds[name] = value
    for path, is_relaxed in overrides.relaxed.items():
        if is_relaxed != (path in relaxed):
            (relaxed.append if is_relaxed else relaxed.remove)(path)
    section["thresholds"], section["relaxed"] = thresholds, relaxed
    yaml.dump(root, output)
    return output.getvalue()
