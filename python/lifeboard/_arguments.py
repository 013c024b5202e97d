"""Checks of what callers pass, so that a refusal names the argument."""

import operator
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, Literal, SupportsIndex, TypeAlias

from ._results import Rect

Edges: TypeAlias = Literal["wrap", "dead", "none", "shifted", "klein", "cross", "sphere", "tube", "strip"]
Engine: TypeAlias = Literal["auto", "gpu", "tiles", "hashlife", "sparse"]
Path: TypeAlias = str | PathLike[str]
Size: TypeAlias = int | tuple[int, int]

_LARGEST_COUNT = 2**64 - 1
_LONGEST_SIDE = 2_000_000_000
FARTHEST = 2**62 - 1


def integer(name: str, value: SupportsIndex, least: int = 0, most: int = _LARGEST_COUNT) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an int, not {type(value).__name__}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most:,}")
    return number


def coordinate(name: str, value: SupportsIndex) -> int:
    return integer(name, value, -FARTHEST, FARTHEST)


def sides(size: Size) -> tuple[int, int]:
    width, height = _pair("size", size) if isinstance(size, tuple | list) else (size, size)
    return integer("width", width, 1, _LONGEST_SIDE), integer("height", height, 1, _LONGEST_SIDE)


def positions(cells: Iterable[Iterable[SupportsIndex]]) -> list[tuple[int, int]]:
    pairs = (_pair("each cell", cell) for cell in cells)
    return [(coordinate("x", x), coordinate("y", y)) for x, y in pairs]


def area(
    x: int | None,
    y: int | None,
    width: int | None,
    height: int | None,
    extent: Callable[[], tuple[int, int, int, int] | None],
) -> Rect:
    """A rectangle. Each of its edges that is not given is that of the extent, which is None for no cells."""
    needs_extent = None in (x, y, width, height)
    known = extent() if needs_extent else None
    everything = Rect(*known) if known else Rect(0, 0, 0, 0)
    left = everything.x if x is None else coordinate("x", x)
    top = everything.y if y is None else coordinate("y", y)
    if width is None:
        width = max(everything.x + everything.width - left, 0)
    if height is None:
        height = max(everything.y + everything.height - top, 0)
    longest = 2 * FARTHEST + 1
    return Rect(left, top, integer("width", width, most=longest), integer("height", height, most=longest))


def machine(adapter: str | int | None, max_memory: int | None) -> tuple[str | None, int | None]:
    name = None if adapter is None else str(adapter)
    return name, None if max_memory is None else integer("max_memory", max_memory, least=1)


def _pair(name: str, value: Any) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair of ints, not {value!r:.40}") from None
    return first, second
