#!/usr/bin/env python3
"""Times rules of more states or longer range: beside bgolly on the CPU, and beside Life on a GPU.

    scripts/states.py [--repeat N] [--side CELLS] [generations] [plane] [ranges] [tables] [gpu]

bgolly has one thread, and so do we. Every population on the CPU is checked against bgolly's.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from benchmark import PATTERNS, Bench, print_row
from rules import reports

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
GENERATIONS_RULES = ["/2/3", "345/2/4", "45678/2478/25"]
RANGE_RULES = [BOSCO, "R10,C0,M1,S123..212,B123..170,NM", "R100,C0,M1,S11000..20150,B11000..16000,NM"]
# Each with its algorithm in bgolly, and the power of two that it is run to.
TABLE_PATTERNS = [
    ("WireWorld/primes.mc", "RuleLoader", 18),
    ("Loops/Langtons-Loops.rle", "RuleLoader", 14),
    ("Self-Rep/JvN/small-JvN-self-replicator.rle", "JvN", 14),
    ("Self-Rep/Devore/Devore-rep.rle", "RuleLoader", 18),
    ("Turmites/WormTrails.rle", "RuleLoader", 18),
    ("Loops/Evoloop.rle", "RuleLoader", 13),
]


def race_soups(bench: Bench, rules: list[str], edges: str, generations: int, algorithm: str) -> None:
    soup = Path(bench.soup(1024, edges)).read_text()
    path = bench.folder / "rule.rle"
    for rule in rules:
        path.write_text(soup.replace("B3/S23", rule))
        golly = bench.golly(str(path), generations, algorithm, once=algorithm == "Generations")
        ours = bench.ours(str(path), generations, "tiles")
        work = f"tiles, {rule}, edges {edges}, {golly.population:,} cells left"
        print_row(work, ours, {"bgolly": golly}, golly.population)


def tables(bench: Bench) -> None:
    ratios = []
    for name, algorithm, power in TABLE_PATTERNS:
        path = str(PATTERNS / name)
        golly = bench.golly(path, 2**power, algorithm)
        ours = bench.ours(path, 2**power, "auto")
        print_row(f"auto, {Path(name).stem}, 2^{power}", ours, {"bgolly": golly}, golly.population)
        ratios.append(golly.seconds / ours.seconds)
    print(f"| auto, the median | {statistics.median(ratios):.2f} times bgolly |", flush=True)


def gpu(side: int) -> None:
    """Life comes first and last, and the faster counts."""
    rates = {}
    for index, rule in enumerate(["life", *GENERATIONS_RULES, *RANGE_RULES[:2], "LifeHistory", "life"]):
        generations = 32 if rule.startswith(("R", "LifeH")) else 240
        (report,) = reports(f"bench --engine gpu --size {side} --gens {generations} --rule {rule}")
        rates[index, rule] = report["cell_updates_per_second"]
    life = max(rate for (_, rule), rate in rates.items() if rule == "life")
    for (_, rule), rate in rates.items():
        print(f"| gpu, {side}², {rule} | {rate:.3g} | {rate / life:.3f} of Life |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--side", type=int, default=4096, help="of the GPU's board")
    parser.add_argument("parts", nargs="*", default=["generations", "plane", "ranges", "tables", "gpu"])
    arguments = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), arguments.repeat)
        parts = {
            "generations": lambda: race_soups(bench, GENERATIONS_RULES, "wrap", 256, "Generations"),
            "plane": lambda: race_soups(bench, GENERATIONS_RULES, "none", 256, "Generations"),
            "ranges": lambda: race_soups(bench, RANGE_RULES, "wrap", 200, "Larger than Life"),
            "tables": lambda: tables(bench),
            "gpu": lambda: gpu(arguments.side),
        }
        for name in arguments.parts:
            parts[name]()


if __name__ == "__main__":
    main()
