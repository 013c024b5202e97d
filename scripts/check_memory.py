#!/usr/bin/env python3
"""Measures peak memory under --max-memory, on thin, wide and deep patterns. It needs Linux.

    scripts/check_memory.py [BUDGET_IN_MIB [SHAPE...]]

Each shape is tried at sizes on both sides of what fits, with the address space capped as by `ulimit -v`.
A run passes if it ends with a result or a refusal, within 1.3 times the budget plus 150 MB.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PROGRAM = os.environ.get("LIFEBOARD_PROGRAM", str(Path(__file__).parent.parent / "target/release/lifeboard"))
MIB = 1 << 20
TILE_BYTES = 576
# How much of the budget the pattern's own tiles take.
SHARES = [0.05, 0.1, 0.2, 0.45, 0.9, 4]
JOBS = [
    "run --gens 16 --engine tiles -o out.rle",
    "run --gens 2 --engine hashlife -o out.mc",
    "run --gens 1 --engine sparse -o out.lifeboard",
    "run --gens 0 -o out.mc",
    "run --gens 0 --engine hashlife -o out.lifeboard",
]


def rle(body: str) -> list[str]:
    Path("in.rle").write_text(f"x = 0, y = 0\n{body}!\n")
    return ["in.rle"]


def far_apart(cells: int) -> list[str]:
    place = random.Random(1)
    with open("in.lif", "w") as file:
        file.write("#Life 1.06\n")
        file.writelines(f"{place.getrandbits(60)} {place.getrandbits(60)}\n" for _ in range(cells))
    return ["in.lif"]


# Each gives the arguments for a pattern of about so many tiles.
SHAPES: dict[str, Callable[[int], list[str]]] = {
    "line": lambda tiles: rle(f"{64 * tiles}o"),
    "slab": lambda tiles: rle(f"{64 * tiles}o$" * 64),
    "dots": lambda tiles: rle("o191b\n" * tiles),
    "column": lambda tiles: rle("3o64$\n" * tiles),
    "deep": far_apart,
    "wide-soup": lambda tiles: ["--size", f"{64 * tiles}x1", "--seed", "1"],
    "tall-soup": lambda tiles: ["--size", f"1x{64 * tiles}", "--seed", "1"],
}


@dataclass
class Measurement:
    status: int
    seconds: float
    peak_bytes: int


def measure(arguments: list[str], budget: int) -> Measurement:
    # A graphics driver and its threads take over a gigabyte of address space that they never touch.
    cap = 2 * budget + 2048 * MIB
    start = time.monotonic()
    child = subprocess.Popen(
        [PROGRAM, *arguments, "--max-memory", f"{budget // MIB}M"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "LIFEBOARD_DATA_DIR": "data"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)),
    )
    _, status, usage = os.wait4(child.pid, 0)
    return Measurement(os.waitstatus_to_exitcode(status), time.monotonic() - start, usage.ru_maxrss * 1024)


def main() -> int:
    budget = MIB * int(sys.argv[1] if len(sys.argv) > 1 else 512)
    failures = 0
    for shape in sys.argv[2:] or SHAPES:
        for share in SHARES:
            pattern = SHAPES[shape](int(share * budget / TILE_BYTES))
            for job in JOBS:
                found = measure(job.split() + pattern, budget)
                outcome = {0: "done", 2: "refused"}.get(found.status, f"status {found.status}")
                passes = found.status in (0, 2) and found.peak_bytes <= 1.3 * budget + 150e6
                failures += not passes
                figures = f"{found.peak_bytes / budget:.2f} of the budget, {outcome} in {found.seconds:.1f} s"
                print(f"{'ok  ' if passes else 'FAIL'} {shape} {share}, {job}: {figures}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        status = main()
    sys.exit(status)
