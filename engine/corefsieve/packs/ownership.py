"""Distinguish a user's own edits to what was trained from the later changes of base packs."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from corefsieve.packs.layer import Layer
from corefsieve.packs.name_record import compute_digest
from corefsieve.packs.sections import iter_paths


class Ownership:
    """The paths that the owners of a learned file have written.

    Args:
        layers: All layers of the pack, base first.
        depth: The index of the layer that holds the learned file.
        owner_layers: The layers from `depth` on that a user maintains.
    """

    def __init__(self, layers: Sequence[Layer], depth: int, owner_layers: Sequence[Layer]) -> None:
        self._layers, self._base_layers, self._owner_layers = layers, layers[:depth], owner_layers
        self.is_trained_by_user = any(layer is layers[depth] for layer in owner_layers)

    @cached_property
    def own_paths(self) -> set[str]:
        """The paths in the owners' files, and those that they changed in edited copies."""
        directories = {layer.directory for layer in self._owner_layers}
        copies = [copy for layer in self._layers for copy in layer.copies if copy.owner_directory in directories]
        return {*_iter_layer_paths(self._owner_layers)}.union(*(copy.edited_paths for copy in copies))

    @cached_property
    def base_paths(self) -> set[str]:
        """The paths in the layers below the learned file."""
        return set(_iter_layer_paths(self._base_layers))

    @cached_property
    def declared_paths(self) -> set[str]:
        """The paths in any layer, including those that a later layer or an edited copy removes."""
        copies = [copy for layer in self._layers for copy in layer.copies]
        return {*_iter_layer_paths(self._layers)}.union(*(copy.edited_paths for copy in copies))

    def is_own_path(self, path: str) -> bool:
        """Return whether the owners set or removed `path`, directly or with `replace` on a mapping that held it."""
        names = path.split("/")
        return path in self.own_paths or (
            any("/".join([*names[:length], "replace"]) in self.own_paths for length in range(1, len(names)))
            and path in self.declared_paths
        )

    def is_released_text(self, text: str) -> bool:
        """Return whether any recorded revision of a base pack had the expression `text`."""
        return compute_digest(text) in self._released_digests

    @cached_property
    def _released_digests(self) -> set[str]:
        return {digest for layer in self._base_layers for _, digest in layer.record.iter_entries()}


def _iter_layer_paths(layers: Sequence[Layer]) -> Iterator[str]:
    for layer in layers:
        for sections in (layer.sections, *(file.sections for file in layer.induced.values()), *layer.genres.values()):
            yield from (path for path, _ in iter_paths(sections))
