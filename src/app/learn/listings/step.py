# Run: python3 step.py < cells
import sys
from collections import Counter
from itertools import product

# The step.
Cells = set[tuple[int, int]]


def step(live: Cells) -> Cells:
    names = [(x + dx, y + dy) for x, y in live           # name
             for dx, dy in product((-1, 0, 1), repeat=2) # name
             if dx or dy]                                # name
    tally = Counter(names)                               # count
    return {cell for cell, n in tally.items()            # keep
            if n == 3 or (n == 2 and cell in live)}      # keep


# The test: a blinker changes, and stepped twice is itself.
blinker = {(0, 1), (1, 1), (2, 1)}
assert step(blinker) != blinker
assert step(step(blinker)) == blinker

# Reads cells as lines of "x y", and prints the next generation.
for cell in step({(int(x), int(y)) for x, y in map(str.split, sys.stdin)}):
    print(*cell)
