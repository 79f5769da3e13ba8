"""Load, validate and compile the files of a pack."""

from corefsieve.packs.layers import list_shipped_packs
from corefsieve.packs.pack import Pack

__all__ = ["Pack", "list_shipped_packs"]
