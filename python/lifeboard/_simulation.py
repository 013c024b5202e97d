"""`Simulation`: a running board."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NoReturn, SupportsIndex

from . import _arguments, _arrays, _native, _notebook
from ._arguments import Engine, Path
from ._pattern import Pattern, warn_caller
from ._results import Census, Difference, Rect, census_from

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Simulation:
    """A running board, which starts with a pattern's cells, rule, edges and generation.

    A named `engine` runs or fails; it never falls back. `adapter` picks a GPU by its index or part of its name.
    `max_memory` is in bytes, and by default half the machine's.

    Long work lets other threads run, and stops at Ctrl+C with the board whole. Threads that share one
    simulation take turns.
    """

    __slots__ = ("_core", "__weakref__")

    def __init__(
        self,
        pattern: Pattern,
        *,
        engine: Engine = "auto",
        adapter: str | int | None = None,
        max_memory: int | None = None,
    ) -> None:
        if not isinstance(pattern, Pattern):
            kind = type(pattern).__name__
            raise TypeError(f"a Simulation starts from a Pattern, not {kind}; see Pattern.named, open and from_array")
        self._core = _native.Simulation(pattern._core, engine, *_arguments.machine(adapter, max_memory))

    def advance(self, generations: int = 1) -> None:
        """Runs so many generations. After Ctrl+C or a MemoryError, `generation` tells how far it came."""
        self._core.advance(_arguments.integer("generations", generations))

    @property
    def generation(self) -> int:
        return self._core.generation()

    @property
    def population(self) -> int:
        """The number of live cells: under History and Super the odd states, and else all but state 0."""
        return self._core.population()

    @property
    def engine(self) -> str:
        """The engine that is running now; never "auto"."""
        return self._core.engine()

    @property
    def rule(self) -> str:
        """In Golly's canonical form. Set it to go on under another."""
        return self._core.rule()

    @rule.setter
    def rule(self, rule: str) -> None:
        self._core.set_rule(rule)

    @property
    def state_count(self) -> int:
        """How many states its rule has, from 2 to 256."""
        return self._core.state_count()

    @property
    def edges(self) -> str:
        """One of: wrap (a torus), dead, none (the plane), shifted, klein, cross, sphere, tube, strip."""
        return self._core.edges()

    @property
    def size(self) -> tuple[int, int] | None:
        """The board's width and height; None if it is endless."""
        return self._core.size()

    @property
    def bounds(self) -> Rect | None:
        """The smallest rectangle around the cells of any state but 0, if there are any."""
        area = self._core.bounds()
        return None if area is None else Rect(*area)

    def to_array(
        self, x: int | None = None, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> NDArray[np.bool_]:
        """Which cells of a rectangle are alive, indexed [row, column]. Any that are off the board are dead.

        By default it is the whole board, or on the plane the bounds. A bounded board's top-left cell is
        (-(width // 2), -(height // 2)), as in Golly.
        """
        return _arrays.unpack(_arguments.area(x, y, width, height, self._core.extent), self._core.bits)

    def set_array(self, cells: ArrayLike, x: int | None = None, y: int | None = None) -> None:
        """Replaces a rectangle, whose corner is by default that of a bounded board.

        If any of it is off the board, nothing is changed.
        """
        bits = _arrays.pack(cells)
        self._core.set_bits(self._area_for("set_array", bits, x, y), bits.rows)

    def to_states(
        self, x: int | None = None, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> NDArray[np.uint8]:
        """As `to_array`, with each cell's state."""
        return _arrays.unpack_states(_arguments.area(x, y, width, height, self._core.extent), self._core.states)

    def set_states(self, states: ArrayLike, x: int | None = None, y: int | None = None) -> None:
        """As `set_array`, with each cell's state. If the rule lacks one of them, nothing is changed."""
        array = _arrays.pack_states(states)
        self._core.set_states(self._area_for("set_states", array, x, y), array.rows)

    def _area_for(self, method: str, array: _arrays.Packed, x: int | None, y: int | None) -> Rect:
        if self.size is None and None in (x, y):
            raise ValueError(f"an endless board has no corner, so {method} needs x and y")
        board_width, board_height = self.size or (0, 0)
        left = -(board_width // 2) if x is None else _arguments.coordinate("x", x)
        top = -(board_height // 2) if y is None else _arguments.coordinate("y", y)
        return Rect(left, top, array.width, array.height)

    def set_cells(self, cells: Iterable[Iterable[SupportsIndex]], alive: bool = True) -> None:
        """Makes the cells at these (x, y) alive or dead. If one is off the board, none is changed."""
        self._core.set_cells(_arguments.positions(cells), bool(alive))

    def snapshot(self) -> Pattern:
        """A copy of the board as it is now. It counts against `max_memory` for as long as it is kept."""
        return Pattern._of(self._core.snapshot())

    def save(self, path: Path) -> None:
        """Writes the board as .rle, .cells, .lif, .mc or .mcl, each also with .gz, or as .lifeboard.

        An old file is replaced whole or not at all. .cells and .lif refuse states above 1.
        """
        warn_caller(self._core.save(path))

    def to_png(
        self,
        x: int | None = None,
        y: int | None = None,
        width: int | None = None,
        height: int | None = None,
        *,
        max_pixels: int = _notebook.PIXELS,
    ) -> bytes:
        """A PNG file of the rectangle that `to_array` gives. Where cells share a pixel, it shows their density."""
        area = _arguments.area(x, y, width, height, lambda: _notebook.extent_of(self._core))
        return self._core.png(area, _arguments.integer("max_pixels", max_pixels, least=1, most=2**32 - 1))

    def census(self) -> Census:
        """Counts the objects that nothing will disturb for the next 1,024 generations."""
        return census_from(self._core.census())

    def compare(self, other: Simulation) -> Difference:
        """Compares every cell with that of another simulation, on a board of the same size and edges."""
        if not isinstance(other, Simulation):
            raise TypeError(f"a Simulation is compared with another, not with {type(other).__name__}")
        cells_compared, count, cells = self._core.compare(other._core)
        return Difference(cells_compared, count, tuple(cells))

    def __repr__(self) -> str:
        return f"<Simulation: generation {self.generation:,}, {self.rule}, {self._core.board()}, on {self.engine}>"

    def _repr_png_(self) -> bytes:
        return _notebook.picture(self._core)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Simulation cannot be pickled or copied, but its snapshot() can")
