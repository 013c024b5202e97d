"""The answers that patterns and simulations give. Each is plain data, and pickles."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple


class Rect(NamedTuple):
    """A rectangle of cells, by its top-left one. y grows downward."""

    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Identity:
    """What a pattern is, or becomes. A field that does not apply to its kind is None.

    `kind` is one of: still life, oscillator, spaceship, gun, puffer, rake, linear growth, dies, settles, unknown.
    `description` is all of it in words, as `print` shows it. `displacement` is how far it moves in one period, and
    `apgcode` is Catagolue's code for it. `heat` is how many of an oscillator's cells change in a generation, and
    `volatility` the share that ever do. `lifespan` is the generations until it has died or settled, and
    `generations_run` is how far an unknown pattern was run. `board` names the board, if its edges bear on the answer.
    """

    kind: str
    description: str
    period: int | None = None
    displacement: tuple[int, int] | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    heat: float | None = None
    volatility: float | None = None
    lifespan: int | None = None
    final_population: int | None = None
    escaping_spaceships: int | None = None
    generations_run: int | None = None
    board: str | None = None

    def __str__(self) -> str:
        return self.description

    def __repr__(self) -> str:
        values = {one.name: getattr(self, one.name) for one in fields(self) if one.name != "description"}
        shown = ", ".join(f"{name}={value!r}" for name, value in values.items() if value is not None)
        return f"Identity({shown})"


@dataclass(frozen=True)
class CensusEntry:
    """All the objects of one kind. `apgcode` is Catagolue's code for it, and `example` is where one of them is."""

    apgcode: str
    name: str | None
    count: int
    example: tuple[int, int]


@dataclass(frozen=True)
class Unsettled:
    """The live cells that are in no object, by the reason.

    `active` ones do not repeat by themselves within 1,024 generations: a reaction, a gun or a puffer. `disturbed` ones
    would be objects, but meet something in that time. `too_large` ones repeat, but lie over 512 cells across.
    Those `held_by_edges` lean on a dead border, or meet themselves across a join.
    """

    active: int = 0
    disturbed: int = 0
    too_large: int = 0
    held_by_edges: int = 0


@dataclass(frozen=True)
class Census:
    """The objects on a board, most common first.

    `unsettled_cells` counts the live cells that are in none, and `unsettled` says why.
    """

    generation: int
    population: int
    objects: tuple[CensusEntry, ...]
    unsettled_cells: int
    unsettled: Unsettled = Unsettled()

    @property
    def counts(self) -> dict[str, int]:
        """The count of each apgcode, most common first. `collections.Counter.update` adds these up."""
        return {entry.apgcode: entry.count for entry in self.objects}


@dataclass(frozen=True)
class Difference:
    """The cells in which two boards differ. `cells` has the first 20,000 of them."""

    cells_compared: int
    count: int
    cells: tuple[tuple[int, int], ...] = field(repr=False)

    @property
    def equal(self) -> bool:
        return self.count == 0


def identity_from(text: str, description: str) -> Identity:
    return Identity(description=description, **_parse(text))


def census_from(text: str) -> Census:
    values = _parse(text)
    values["objects"] = tuple(CensusEntry(**entry) for entry in values["objects"])
    values["unsettled"] = Unsettled(**values["unsettled"])
    return Census(**values)


def with_tuples(values: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}


def _parse(text: str) -> Any:
    return json.loads(text, object_hook=with_tuples)
