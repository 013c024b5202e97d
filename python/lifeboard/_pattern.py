"""`Pattern`: what a file holds and a board starts from."""

from __future__ import annotations

import difflib
import numbers
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _arguments, _arrays, _native, _notebook
from ._arguments import Edges, Path, Size
from ._results import Identity, Rect, identity_from

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Pattern:
    """Live cells with their rule, board and generation. It never changes, and it pickles.

    `rule`, `edges` and `size` mean the same wherever they are taken; see `replace`.
    """

    __slots__ = ("_core",)
    _core: _native.Pattern

    def __init__(self, *arguments: object, **keywords: object) -> None:
        raise TypeError("make a Pattern with Pattern.soup, named, open, parse, from_array, from_states or from_cells")

    @classmethod
    def _of(cls, native: _native.Pattern) -> Pattern:
        pattern = cls.__new__(cls)
        pattern._core = native
        return pattern

    @classmethod
    def soup(
        cls,
        width: int,
        height: int | None = None,
        *,
        density: float = 0.5,
        seed: int | None = None,
        rule: str | None = None,
        edges: Edges | None = None,
    ) -> Pattern:
        """A random fill of a board, by default a square torus.

        A seed gives the same cells in every release. Without one, one is picked and kept as `seed`.
        """
        size = _arguments.sides((width, width if height is None else height))
        seed = None if seed is None else _arguments.integer("seed", seed)
        if not isinstance(density, numbers.Real) or not 0 <= float(density) <= 1:
            raise ValueError(f"density must be a number from 0 to 1, not {density!r:.40}")
        torus = _native.Pattern.soup(size, density, seed)
        return cls._of(torus.replace(rule, edges, size=None, default_size=size))

    @staticmethod
    def names() -> list[str]:
        """The names of the built-in patterns."""
        return _native.Pattern.names()

    @classmethod
    def named(cls, name: str) -> Pattern:
        """A built-in pattern, such as "gosper-glider-gun", whose case, spaces and hyphens do not matter.

        Or a soup of a search, such as "hashsoup/C1/k_example12/b3s23".
        """
        native = _native.Pattern.named(name)
        if native is None:
            close = difflib.get_close_matches(name.lower(), cls.names(), n=1)
            hint = f"did you mean {close[0]!r}?" if close else "Pattern.names() lists them"
            raise ValueError(f"there is no built-in pattern called {name!r:.40}; {hint}")
        return cls._of(native)

    @classmethod
    def open(cls, path: Path, *, read_as: str | Iterable[str] = ()) -> Pattern:
        """Reads a file in any format that lifeboard knows.

        One that is cut short, or whose cells are in doubt, raises a `ValueError` that lists its readings.
        `read_as` picks one or more of them, such as "matrix" or "as-is".
        """
        native = _native.Pattern.open(path, _readings(read_as))
        warn_caller(*native.notices())
        return cls._of(native)

    @classmethod
    def parse(cls, text: str | bytes, *, read_as: str | Iterable[str] = ()) -> Pattern:
        """Reads RLE, an apgcode, or any other text that `open` reads."""
        data = text.encode() if isinstance(text, str) else text
        native = _native.Pattern.from_bytes(data, None, _readings(read_as))
        warn_caller(*native.notices())
        return cls._of(native)

    @classmethod
    def from_array(
        cls, cells: ArrayLike, *, rule: str | None = None, edges: Edges | None = None, size: Size | None = None
    ) -> Pattern:
        """The cells of an array of bools, or of zeros and ones, indexed [row, column].

        On the plane, which is the default, cells[0, 0] is at (0, 0). With `edges` alone the array is the whole
        board, and with a `size` it is centred on that.
        """
        bits = _arrays.pack(cells)
        sides = None if size is None else _arguments.sides(size)
        native = _native.Pattern.from_bits(*bits)
        return cls._of(native.replace(rule, edges, size=sides, default_size=(bits.width, bits.height)))

    @classmethod
    def from_states(
        cls, states: ArrayLike, *, rule: str, edges: Edges | None = None, size: Size | None = None
    ) -> Pattern:
        """As `from_array`, for an array of the states of a rule that may have more than two."""
        array = _arrays.pack_states(states)
        sides = None if size is None else _arguments.sides(size)
        native = _native.Pattern.from_states(*array, rule)
        return cls._of(native.replace(rule, edges, size=sides, default_size=(array.width, array.height)))

    @classmethod
    def from_cells(
        cls,
        cells: Iterable[Iterable[SupportsIndex]],
        *,
        rule: str | None = None,
        edges: Edges | None = None,
        size: Size | None = None,
    ) -> Pattern:
        """Live cells at these (x, y), by default on the plane."""
        pattern = cls._of(_native.Pattern.from_cells(_arguments.positions(cells)))
        return pattern.replace(rule=rule, edges=edges, size=size)

    def replace(self, *, rule: str | None = None, edges: Edges | None = None, size: Size | None = None) -> Pattern:
        """The same cells under another rule, or on another board.

        `rule` is such as "B36/S23", "345/2/4", "highlife", the name or the path of a rule file, or with a board,
        "B3/S23:K100*,80". A state that it lacks becomes 1, but the marks of History and Super are taken off.
        `size` is a side or (width, height), and makes a torus of the plane. A pattern with no position of its own
        is centred.
        """
        sides = None if size is None else _arguments.sides(size)
        return self._of(self._core.replace(rule, edges, size=sides, default_size=None))

    def without_states(self) -> Pattern:
        """Only its live cells, all in state 1, so that .cells and .lif can hold it."""
        return self._of(self._core.without_states())

    @property
    def name(self) -> str | None:
        return self._core.name()

    @property
    def author(self) -> str | None:
        return self._core.author()

    @property
    def comments(self) -> list[str]:
        return self._core.comments()

    @property
    def seed(self) -> int | None:
        """Its seed, if it is a soup."""
        return self._core.seed()

    @property
    def generation(self) -> int:
        return self._core.generation()

    @property
    def rule(self) -> str:
        """In Golly's canonical form, without the board."""
        return self._core.rule()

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
        """The smallest rectangle around its cells of any state but 0, if any; for a soup, the one that it fills."""
        area = self._core.bounds()
        return None if area is None else Rect(*area)

    @property
    def population(self) -> int:
        return self._core.population()

    def cells(self) -> list[tuple[int, int]]:
        """The (x, y) of each live cell, in no fixed order."""
        return self._core.cells()

    def to_array(
        self, x: int | None = None, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> NDArray[np.bool_]:
        """A rectangle of cells, as `Simulation.to_array` gives it."""
        return _arrays.unpack(_arguments.area(x, y, width, height, self._core.extent), self._core.bits)

    def to_states(
        self, x: int | None = None, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> NDArray[np.uint8]:
        """A rectangle of states, as `Simulation.to_states` gives it."""
        return _arrays.unpack_states(_arguments.area(x, y, width, height, self._core.extent), self._core.states)

    def to_rle(self) -> str:
        """As RLE, with its position, rule, board, generation and notes."""
        return self._core.to_rle()

    def save(self, path: Path) -> None:
        """Writes it as `Simulation.save` does."""
        warn_caller(self._core.save(path))

    def identify(self, *, max_generations: int = 100_000) -> Identity:
        """What its cells are, or become on its board. An object may lie across a join."""
        return identity_from(*self._core.identify(_arguments.integer("max_generations", max_generations)))

    def __repr__(self) -> str:
        title = f"soup {self.seed}" if self.seed is not None else self.name
        parts = [title, self.rule, self._core.board()]
        return f"<Pattern: {', '.join(filter(None, parts))}>"

    def _repr_png_(self) -> bytes | None:
        """Merely showing a pattern should neither fill the memory nor open a GPU."""
        if not self._core.is_quick_to_load():
            return None
        engine = "auto" if self.edges == "none" else "tiles"
        return _notebook.picture(_native.Simulation(self._core, engine, None, None))

    def __reduce__(self) -> tuple[Any, ...]:
        return self._unpickle, self._core.to_bytes()

    # Stored pickles call this by its name. The snapshot in them carries its own version.
    @classmethod
    def _unpickle(cls, snapshot: bytes, frame: tuple[int, int] | None) -> Pattern:
        return cls._of(_native.Pattern.from_bytes(snapshot, frame, []))


def add_rules_folder(folder: Path) -> None:
    """From now on, this process looks for rule files in this folder too."""
    _native.add_rules_folder(folder)


def _readings(read_as: str | Iterable[str]) -> list[str]:
    return [read_as] if isinstance(read_as, str) else list(read_as)


def warn_caller(*notices: str | None) -> None:
    """The warnings point at the line that called the method which calls this."""
    for notice in filter(None, notices):
        warnings.warn(notice, _native.PatternWarning, stacklevel=3)
