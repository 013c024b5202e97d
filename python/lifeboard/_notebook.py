"""The picture that stands for a board in a notebook."""

from . import _native
from ._arguments import FARTHEST
from ._results import Rect

PIXELS = 512
_MARGIN = 2


def extent_of(life: _native.Simulation) -> Rect:
    """An empty plane has no extent, and is drawn as one dead cell."""
    extent = life.extent()
    return Rect(*extent) if extent else Rect(0, 0, 1, 1)


def picture(life: _native.Simulation) -> bytes:
    """A bounded board whole, or else the live cells with some room around them."""
    area = extent_of(life)
    reach = max(-area.x, -area.y, area.x + area.width, area.y + area.height)
    if life.size() is None and reach + _MARGIN <= FARTHEST:
        area = Rect(area.x - _MARGIN, area.y - _MARGIN, area.width + 2 * _MARGIN, area.height + 2 * _MARGIN)
    return life.png(area, PIXELS)
