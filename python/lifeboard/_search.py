"""A search of many small soups, and what it finds."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from . import _arguments, _native
from ._arguments import Size
from ._pattern import Pattern
from ._results import with_tuples


@dataclass(frozen=True)
class Find:
    """All the objects of one kind. `soups` has the first ten that had one, and `example` is where, in the first."""

    apgcode: str
    name: str | None
    count: int
    example: tuple[int, int]
    soups: tuple[int, ...]


@dataclass(frozen=True)
class SoupList:
    """How many soups there were, and the numbers of the first 100,000."""

    count: int
    soups: tuple[int, ...]


class Lifespan(NamedTuple):
    """The generations until a soup had died or settled."""

    soup: int
    generations: int


@dataclass(frozen=True, repr=False)
class Findings:
    """What a search has found. Those of different soups of one search add up with `+` or `sum`, to exactly the whole.

    `objects` are most common first, as they are at `generation`. The soups that are `growing`, or still `unsettled`
    then, are not counted. `longest_lived` and `diehards` have up to ten soups each, and a diehard leaves nothing.
    """

    root: str
    symmetry: str
    rule: str
    generation: int
    ranges: tuple[range, ...]
    objects: tuple[Find, ...]
    growing: SoupList
    unsettled: SoupList
    longest_lived: tuple[Lifespan, ...]
    diehards: tuple[Lifespan, ...]
    seconds: float = field(compare=False)
    _stored: str = field(compare=False)

    @property
    def soups(self) -> int:
        """How many were run."""
        return sum(soups.stop - soups.start for soups in self.ranges)

    @property
    def counts(self) -> dict[str, int]:
        """The count of each apgcode, most common first."""
        return {find.apgcode: find.count for find in self.objects}

    def soup(self, number: int) -> Pattern:
        """The soup of that number."""
        return Pattern.named(f"hashsoup/{self.symmetry}/{self.root}{_arguments.integer('number', number)}/{self.rule}")

    def to_json(self) -> str:
        """The text of a checkpoint, which `from_json` and `lifeboard search --checkpoint` read."""
        return self._stored

    @classmethod
    def from_json(cls, text: str) -> Findings:
        """Reads what `to_json` or `lifeboard search --checkpoint` has written."""
        values = json.loads(_native.describe_findings(text))
        values["ranges"] = tuple(range(*ends) for ends in values["ranges"])
        values["objects"] = tuple(Find(**with_tuples(find)) for find in values["objects"])
        for name in ("growing", "unsettled"):
            values[name] = SoupList(**with_tuples(values[name]))
        for name in ("longest_lived", "diehards"):
            values[name] = tuple(Lifespan(**lifespan) for lifespan in values[name])
        return cls(**values, _stored=text)

    def __add__(self, other: Findings) -> Findings:
        if not isinstance(other, Findings):
            return NotImplemented
        return self.from_json(_native.add_findings(self._stored, other._stored))

    def __radd__(self, other: int) -> Findings:
        # `sum` starts from 0.
        return self if other == 0 else NotImplemented

    def __reduce__(self) -> tuple[Any, tuple[str]]:
        return Findings.from_json, (self._stored,)

    def __repr__(self) -> str:
        plan = f"{self.root}, {self.symmetry}, {self.rule}"
        return f"<Findings: {self.soups:,} soups of {plan}; {len(self.objects):,} kinds>"


def search(
    root: str | None = None,
    soups: int | range = 100_000,
    *,
    symmetry: str = "C1",
    rule: str = "B3/S23",
    size: Size | None = None,
    density: float | None = None,
    max_generations: int = 100_000,
    engine: Literal["auto", "gpu", "tiles"] = "auto",
    adapter: str | int | None = None,
    max_memory: int | None = None,
) -> Findings:
    """Runs small soups to their ends, and counts every object. They are apgsearch's soups for that root and symmetry.

    `soups` is how many, from soup 0, or a range of their numbers. With no `root`, a new one is made. `size` and
    `density` are those of a soup before its mirror images. The last three arguments are as for a `Simulation`.

    At Ctrl+C, the `KeyboardInterrupt` has what was found so far as its `findings`.
    """
    if not isinstance(soups, range):
        soups = range(_arguments.integer("soups", soups))
    if soups.step != 1:
        raise ValueError("a range of soups must have a step of 1")
    first = _arguments.integer("the first soup", soups.start)
    native = _native.Search(
        root,
        (first, _arguments.integer("the end of the soups", max(first, soups.stop))),
        (symmetry, None if size is None else _arguments.sides(size), density),
        rule,
        _arguments.integer("max_generations", max_generations),
        (engine, *_arguments.machine(adapter, max_memory)),
    )
    try:
        native.run()
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["findings"] = Findings.from_json(native.findings())
        raise
    return Findings.from_json(native.findings())
