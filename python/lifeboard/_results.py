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
    """What a pattern is, or becomes. A field that does not apply to its kind is None."""

    kind: str
    """One of: still life, oscillator, spaceship, gun, puffer, rake, linear growth, dies, settles, unknown."""
    description: str
    """All of it in words, which is also what `print` shows."""
    period: int | None = None
    displacement: tuple[int, int] | None = None
    """How far it moves in one period."""
    speed: str | None = None
    apgcode: str | None = None
    """Catagolue's code for it."""
    name: str | None = None
    heat: float | None = None
    """The cells of an oscillator that change in a generation, on average."""
    volatility: float | None = None
    """The share of an oscillator's cells that change at all."""
    lifespan: int | None = None
    """The generations until it has died or settled."""
    final_population: int | None = None
    escaping_spaceships: int | None = None
    generations_run: int | None = None
    """How far an unknown pattern was run."""

    def __str__(self) -> str:
        return self.description

    def __repr__(self) -> str:
        values = {one.name: getattr(self, one.name) for one in fields(self) if one.name != "description"}
        shown = ", ".join(f"{name}={value!r}" for name, value in values.items() if value is not None)
        return f"Identity({shown})"


@dataclass(frozen=True)
class CensusEntry:
    """All the objects of one kind."""

    apgcode: str
    """Catagolue's code for it."""
    name: str | None
    count: int
    example: tuple[int, int]
    """Where one of them is."""


@dataclass(frozen=True)
class Census:
    """The objects on a board."""

    generation: int
    population: int
    objects: tuple[CensusEntry, ...]
    """Most common first."""
    unsettled_cells: int
    """The live cells that are in no object."""

    @property
    def counts(self) -> dict[str, int]:
        """The count of each apgcode, most common first. `collections.Counter.update` adds these up."""
        return {entry.apgcode: entry.count for entry in self.objects}


@dataclass(frozen=True)
class Difference:
    """The cells in which two boards differ."""

    cells_compared: int
    count: int
    cells: tuple[tuple[int, int], ...] = field(repr=False)
    """The first 20,000 of them."""

    @property
    def equal(self) -> bool:
        return self.count == 0


def identity_from(text: str, description: str) -> Identity:
    return Identity(description=description, **_parse(text))


def census_from(text: str) -> Census:
    values = _parse(text)
    values["objects"] = tuple(CensusEntry(**entry) for entry in values["objects"])
    return Census(**values)


def _parse(text: str) -> Any:
    """JSON, with tuples for its lists."""

    def frozen(values: dict[str, Any]) -> dict[str, Any]:
        return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}

    return json.loads(text, object_hook=frozen)
