"""Add the annotation layers that a pack requires and a document lacks."""

from corefsieve.frontends.front_end import FrontEnd

__all__ = ["FrontEnd"]
