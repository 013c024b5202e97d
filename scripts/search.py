#!/usr/bin/env python3
"""Times `lifeboard search` beside its peers, in turns, and prints the median of each ratio.

    scripts/search.py [--repeat N] [--gpu-soups N] [--earlier PROGRAM] [lifelib] [census] [threads] [memory] [gpu]

`lifelib` needs g++ and `pip install python-lifelib`, or LIFELIB_SEARCH naming a build of lifelib_search.cpp.
`census` times `census --seeds` of the earlier program, or else of this one. `memory` runs eleven million soups.
"""

import argparse
import importlib.util
import json
import os
import resource
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmark import PROGRAM, execute

ROOT = "k_benchmark"
FOUND = ("objects", "growing", "unsettled", "longest_lived", "diehards")


def command(soups: int, *options: str, threads: int = 0) -> list[str]:
    search = [PROGRAM, "search", "--root", ROOT, "--soups", str(soups), "--json", *options]
    return ["env", f"RAYON_NUM_THREADS={threads}", *search]


def report(soups: int, *options: str, threads: int = 0) -> Any:
    return json.loads(execute(command(soups, *options, threads=threads)).output)


def per_processor_second(soups: int, arguments: list[str]) -> float:
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    execute(arguments)
    return soups / (spent() - before)


def on_one_thread(soups: int, rule: str) -> float:
    return per_processor_second(soups, command(soups, "--engine", "tiles", "--rule", rule, threads=1))


def race(work: str, ours: Callable[[], float], theirs: Callable[[], float], repeat: int) -> None:
    rounds = [(ours(), theirs()) for _ in range(repeat)]
    our_rate, their_rate = (statistics.median(rates) for rates in zip(*rounds, strict=True))
    ratio = statistics.median(first / second for first, second in rounds)
    print(f"| {work} | {our_rate:,.0f} | {their_rate:,.0f} | {ratio:.2f} |", flush=True)


def build_lifelib_search(folder: Path) -> str:
    package = importlib.util.find_spec("lifelib")
    if not package or not package.origin:
        sys.exit("lifelib is not installed")
    # This makes the package generate its code for the rule.
    execute([sys.executable, "-c", "import lifelib; lifelib.load_rules('b3s23')"])
    headers = Path(package.origin).parent.parent
    source = Path(__file__).parent / "lifelib_search.cpp"
    binary = str(folder / "search")
    execute(["g++", "-O3", "-march=native", "-std=c++11", f"-I{headers}", str(source), "-o", binary])
    return binary


def beside_lifelib(repeat: int) -> None:
    soups = 100_000
    with tempfile.TemporaryDirectory() as folder:
        binary = os.environ.get("LIFELIB_SEARCH") or build_lifelib_search(Path(folder))
        our_blocks = report(soups // 10, "--engine", "tiles")["objects"][0]["count"]
        their_blocks = int(execute([binary, ROOT, str(soups // 10)]).output.split()[-1])
        # It stops a few soups early, and miscounts some others.
        if abs(their_blocks / our_blocks - 1) > 0.01:
            sys.exit(f"lifelib did other work: {their_blocks} blocks, and not {our_blocks}")

        def theirs() -> float:
            return soups / float(execute([binary, ROOT, str(soups)]).output.split()[-2])

        race("Life, beside lifelib", lambda: on_one_thread(soups, "life"), theirs, repeat)


def beside_census(rule: str, program: str, repeat: int) -> None:
    seeds = 2000
    census = [program, *f"census --size 16 --edges none --seeds 1..{seeds} --gens 32768 --rule {rule}".split()]
    work = f"{rule}, beside `census --seeds`"
    race(work, lambda: on_one_thread(40_000, rule), lambda: per_processor_second(seeds, census), repeat)


def on_two_threads(repeat: int) -> None:
    def rate(threads: int) -> float:
        soups = 100_000
        return float(soups / report(soups, "--engine", "tiles", threads=threads)["seconds"])

    race("Two threads, beside one", lambda: rate(2), lambda: rate(1), repeat)


def compare_memory() -> None:
    small, large = (execute(command(soups, "--engine", "tiles")).peak_mebibytes for soups in (10**6, 10**7))
    print(f"| MiB at 1e7 soups, beside 1e6 | {large:.1f} | {small:.1f} | {large / small:.2f} |", flush=True)


def on_gpu(soups: int) -> None:
    checked = min(soups, 500_000)
    on_cpu, on_card = (report(checked, "--engine", engine) for engine in ("tiles", "gpu"))
    if any(on_cpu[field] != on_card[field] for field in FOUND):
        sys.exit("the GPU has found other things than the CPU")
    for rule, symmetry, share in [("life", "C1", 1), ("life", "D8_1", 10), ("tlife", "C1", 10), ("highlife", "C1", 10)]:
        found = report(soups // share, "--engine", "gpu", "--rule", rule, "--symmetry", symmetry)
        rate = found["soups"] / found["seconds"]
        handed_back = found["handed_back"] / found["soups"]
        print(f"| {rule}, {symmetry}, {found['soups']:,} soups | {rate:,.0f} | {handed_back:.3%} |", flush=True)
    print(f"on {on_card['adapter']}; all the cores alone make {checked / on_cpu['seconds']:,.0f} Life soups a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("--gpu-soups", type=int, default=20_000)
    parser.add_argument("--earlier", default=PROGRAM)
    parser.add_argument("parts", nargs="*", default=["lifelib", "census", "threads"])
    arguments = parser.parse_args()
    if "lifelib" in arguments.parts:
        beside_lifelib(arguments.repeat)
    if "census" in arguments.parts:
        for rule in ("tlife", "highlife"):
            beside_census(rule, arguments.earlier, arguments.repeat)
    if "threads" in arguments.parts:
        on_two_threads(arguments.repeat)
    if "memory" in arguments.parts:
        compare_memory()
    if "gpu" in arguments.parts:
        on_gpu(arguments.gpu_soups)


if __name__ == "__main__":
    main()
