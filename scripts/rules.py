#!/usr/bin/env python3
"""Times the Hensel rules of Golly's Patterns folder: beside Life on a GPU, and beside bgolly on the CPU.

    scripts/rules.py [--repeat N] [--side CELLS] [--beside PROGRAM] [gpu] [tiles] [hashlife] [plain] [interpreter]

`plain` times B/S rules on every engine beside another build of lifeboard, which `--beside` names,
and `interpreter` does the same for the Hensel rules without machine code.
Only `tiles` and `hashlife` need bgolly, and those check every population against it.
"""

import argparse
import json
import os
import statistics
import tempfile
from pathlib import Path
from typing import Any

from benchmark import PATTERNS, PROGRAM, Bench, execute, print_row

RULES = [
    "B2-a/S12",
    "B2-a5/S1e2-a35678",
    "B2-ac3ai/S1c2-n3-aky4a",
    "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai",
    "B2ak3nr4iy/S3-nr4ent5er",
    "B2cek3i/S12cei",
    "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
    "B3-ej6e/S234i",
    "B3/S23-a4ei6",
    "B37/S2-i34q",
]
PLAIN_RULES = ["B3/S23", "B36/S23", "B3678/S34678", "B1358/S02467"]
SOUP_GENERATIONS = 1000
# bgolly reads the distance as a 64-bit number.
FARTHEST_POWER = 60


def reports(arguments: str, program: str = PROGRAM) -> list[Any]:
    return [json.loads(line) for line in execute([program, *arguments.split(), "--json"]).output.splitlines()]


def gpu(side: int) -> None:
    """Many of these soups soon fall asleep, which would flatter them. So it is dense passes that are timed."""
    rules = ",".join(["life", *RULES, "life"])
    found = reports(f"bench --engine gpu --size {side} --gens 64 --repeat 1 --rule {rules}")
    rates = [report["all_dense"] for report in found]
    life = max(rates[0], rates[-1])
    for report, rate in zip(found, rates, strict=True):
        print(f"| gpu, {side}², {report['rule']} | {report['kernel']} | {rate:.3g} | {rate / life:.2f} of Life |")
    print(f"| gpu, the median | {statistics.median(rates[1:-1]) / life:.2f} of Life |", flush=True)


def tiles(bench: Bench) -> None:
    """QuickLife has one thread, and so do we."""
    os.environ["RAYON_NUM_THREADS"] = "1"
    soup = Path(bench.soup(1024)).read_text()
    path = bench.folder / "rule.rle"
    ratios = []
    setups = []
    for rule in RULES:
        path.write_text(soup.replace("B3/S23", rule))
        golly = bench.golly(str(path), SOUP_GENERATIONS, "QuickLife")
        ours = bench.ours(str(path), SOUP_GENERATIONS, "tiles")
        print_row(f"tiles, {rule}", ours, {"QuickLife": golly}, golly.population)
        ratios.append(golly.seconds / ours.seconds)
        setups.append(reports(f"run glider --rule {rule} --engine tiles --gens 1")[0]["setup_seconds"])
    print(f"| tiles, the median | {statistics.median(ratios):.1f} times QuickLife |")
    print(f"| starting a new rule | {statistics.median(setups):.3f} s; at most {max(setups):.3f} s |", flush=True)


def interpreter(bench: Bench, beside: str) -> None:
    """With 128-bit vectors there is no machine code, as on Arm. A ratio above 1 means that this build is the faster."""
    os.environ.update(RAYON_NUM_THREADS="1", LIFEBOARD_SIMD="sse4.2")
    ratios = []
    for rule in RULES:
        arguments = f"run --engine tiles --size 1024 --edges none --seed 1 --gens {SOUP_GENERATIONS} --rule {rule}"
        pairs = [[reports(arguments, program)[0] for program in (beside, PROGRAM)] for _ in range(bench.repeat)]
        assert all(theirs["population"] == ours["population"] for theirs, ours in pairs), arguments
        ratios.append(statistics.median(theirs["seconds"] / ours["seconds"] for theirs, ours in pairs))
    spread = f"from {min(ratios):.2f} to {max(ratios):.2f}"
    print(f"| the interpreter | {statistics.median(ratios):.2f}, {spread} |", flush=True)


def hashlife(bench: Bench) -> None:
    """Each pattern goes to the first power of two that takes bgolly a second."""
    for path in sorted((PATTERNS / "Non-Totalistic").rglob("*.rle")):
        for power in range(8, FARTHEST_POWER + 1):
            golly = bench.golly(str(path), 2**power, "HashLife", once=True)
            if golly.seconds >= 1:
                break
        golly = bench.golly(str(path), 2**power, "HashLife")
        ours = bench.ours(str(path), 2**power, "hashlife")
        print_row(f"hashlife, {path.stem}, 2^{power}", ours, {"HashLife": golly}, golly.population)


def plain(side: int, beside: str, pairs: int, engines: list[str]) -> None:
    """The two programs take turns. A ratio above 1 means that this one is the faster."""
    works = {
        "gpu": f"--size {side} --gens 256",
        "tiles": "--size 2048 --gens 1024",
        "hashlife": "--size 256 --edges none --gens 256",
        "sparse": "--size 256 --gens 64",
    }
    for engine in engines:
        for rule in PLAIN_RULES:
            arguments = f"run --engine {engine} {works[engine]} --seed 1 --rule {rule}"
            ratios = []
            for _ in range(pairs):
                theirs, ours = (reports(arguments, program)[0] for program in (beside, PROGRAM))
                assert theirs["population"] == ours["population"], arguments
                ratios.append(theirs["seconds"] / ours["seconds"])
            print(f"| {engine}, {rule} | {statistics.median(ratios):.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--side", type=int, default=4096, help="of the GPU's board")
    parser.add_argument("--beside", default=PROGRAM)
    parser.add_argument("--engines", default="gpu,tiles,hashlife,sparse", help="for `plain`")
    parser.add_argument("parts", nargs="*", default=["gpu", "tiles", "hashlife"])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.repeat)
        parts = {
            "gpu": lambda: gpu(arguments.side),
            "tiles": lambda: tiles(bench),
            "hashlife": lambda: hashlife(bench),
            "interpreter": lambda: interpreter(bench, arguments.beside),
            "plain": lambda: plain(arguments.side, arguments.beside, arguments.repeat, arguments.engines.split(",")),
        }
        for name in arguments.parts:
            parts[name]()


if __name__ == "__main__":
    main()
