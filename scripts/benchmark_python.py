#!/usr/bin/env python3
"""Times the Python package: arrays in and out, and stepping beside the command line, NumPy and lifelib.

    scripts/benchmark_python.py [--repeat N] [--engine ENGINE] [arrays] [command] [peers]

Needs the package and a release build of the program, and for the last column `pip install python-lifelib`.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from benchmark import PROGRAM, Bench, Timing, execute, print_row
from numpy.typing import NDArray

from lifeboard import Pattern, Simulation
from lifeboard._arguments import Engine

ARRAY_SIDE = 16384
SOUP_SIDE = 4096
GENERATIONS = 1024


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def arrays(engine: Engine, repeat: int) -> None:
    def load(array: NDArray[np.generic]) -> int:
        return Simulation(Pattern.from_array(array, edges="wrap"), engine=engine).population

    life = Simulation(Pattern.soup(ARRAY_SIDE, seed=1), engine=engine)
    cells = life.to_array()
    assert load(cells) == life.population == cells.sum()
    works: dict[str, Callable[[], object]] = {
        "to an array": life.to_array,
        "from bools": partial(load, cells),
        "from bools, transposed": partial(load, cells.T),
        "from int64": partial(load, cells.astype(np.int64)),
        "into a running board": partial(life.set_array, ~cells),
    }
    for name, work in works.items():
        seconds = statistics.median(seconds_of(work) for _ in range(repeat))
        print(f"| {life.engine}, {ARRAY_SIDE}² {name} | {seconds:.2f} s |", flush=True)


def stepped(pattern: Pattern, engine: Engine, generations: int) -> Timing:
    life = Simulation(pattern, engine=engine)
    return Timing(seconds_of(lambda: life.advance(generations)), life.population)


def command(engine: Engine, repeat: int) -> None:
    """The two take turns. A ratio above 1 means that Python takes longer."""
    side, generations = 8192, 4096
    arguments = f"run --size {side} --seed 1 --gens {generations} --engine {engine} --json"
    ratios = []
    for _ in range(repeat):
        report = json.loads(execute([PROGRAM, *arguments.split()]).output)
        ours = stepped(Pattern.soup(side, seed=1), engine, generations)
        assert ours.population == report["population"]
        ratios.append(ours.seconds / report["seconds"])
    print(f"| {engine}, {side}², {generations:,} | {statistics.median(ratios):.2f} of the command line's time |")

    life = Simulation(Pattern.named("glider").replace(size=64), engine="tiles")
    call = statistics.median(seconds_of(life.advance) for _ in range(1000))
    print(f"| one generation of a glider | {call * 1e6:.0f} µs |", flush=True)


def numpy_stepped(cells: NDArray[np.bool_]) -> Timing:
    """The step of most tutorials, but on bytes, which is the fastest type for it."""
    start = time.perf_counter()
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if (dy, dx) != (0, 0)]
    for _ in range(GENERATIONS):
        neighbours = np.zeros(cells.shape, dtype=np.uint8)
        for shift in shifts:
            neighbours += np.roll(cells.view(np.uint8), shift, axis=(0, 1))
        cells = (neighbours == 3) | (cells & (neighbours == 2))
    return Timing(time.perf_counter() - start, int(cells.sum()))


def peers(engine: Engine, repeat: int) -> None:
    """NumPy's board is a torus and lifelib's the plane, so each has a row of its own."""

    def best(pattern: Pattern, engine: Engine) -> Timing:
        return min((stepped(pattern, engine, GENERATIONS) for _ in range(repeat)), key=lambda run: run.seconds)

    torus = Pattern.soup(SOUP_SIDE, seed=1)
    numpy = numpy_stepped(torus.to_array())
    print_row(f"{engine}, {SOUP_SIDE}² torus, {GENERATIONS:,}", best(torus, engine), {"NumPy": numpy}, numpy.population)

    ours = best(torus.replace(edges="none"), "auto")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), repeat=1)
        lifelib = bench.lifelib(bench.soup(SOUP_SIDE), GENERATIONS, "hashlife")
    print_row(f"auto, the same on the plane, {GENERATIONS:,}", ours, {"lifelib": lifelib}, ours.population)


def main() -> None:
    parts = {"arrays": arrays, "command": command, "peers": peers}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=5)
    parser.add_argument("--engine", default="auto")
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.engine, arguments.repeat)


if __name__ == "__main__":
    main()
