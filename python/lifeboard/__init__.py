"""Conway's Game of Life on very large boards: on the GPU, on all cores of the CPU, or by HashLife.

A `Pattern` is what a board starts from, and a `Simulation` runs one.

>>> life = Simulation(Pattern.named("acorn"))
>>> life.advance(5206)
>>> life.population
633
"""

from . import _native
from ._native import GpuError, PatternWarning
from ._pattern import Pattern, add_rules_folder
from ._results import Census, CensusEntry, Difference, Identity, Rect, Unsettled
from ._search import Find, Findings, Lifespan, SoupList, search
from ._simulation import Simulation

__version__ = _native.VERSION

__all__ = [
    "Census",
    "CensusEntry",
    "Difference",
    "Find",
    "Findings",
    "GpuError",
    "Identity",
    "Lifespan",
    "Pattern",
    "PatternWarning",
    "Rect",
    "Simulation",
    "SoupList",
    "Unsettled",
    "add_rules_folder",
    "search",
]

# Pickles name a class by its module, and so must not depend on the files behind this one.
for _name in __all__:
    globals()[_name].__module__ = __name__
