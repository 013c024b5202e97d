#!/usr/bin/env python3
"""Times lifeboard beside bgolly and lifelib, on the same work in one run, and checks every result.

    scripts/benchmark.py [--repeat N] [gpu] [cpu] [files]

Needs a release build, bgolly with its patterns, and for the lifelib column g++ and
`pip install python-lifelib`.
All times are of stepping alone, and the best of N: bgolly's loading is timed apart and taken off.
"""

import argparse
import gzip
import importlib
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
PROGRAM = os.environ.get("LIFEBOARD_PROGRAM", str(ROOT / "target/release/lifeboard"))
PATTERNS = Path(os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"))
GUN = str(ROOT / "patterns/gosper-glider-gun.rle")
GUN_PERIOD = 30
GLIDER_CELLS = 5
PEER_MEBIBYTES = 8000


@dataclass
class Finished:
    """A command that has ended."""

    output: str
    seconds: float
    peak_mebibytes: float


@dataclass
class Timing:
    seconds: float
    population: int
    peak_mebibytes: float = 0


def execute(command: list[str]) -> Finished:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        # Unlike Popen.wait, this also gives the child's own peak memory.
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return Finished(output, time.perf_counter() - start, usage.ru_maxrss / 1024)


def fastest(command: list[str], repeat: int) -> Finished:
    return min((execute(command) for _ in range(repeat)), key=lambda run: run.seconds)


class Bench:
    def __init__(self, folder: Path, repeat: int) -> None:
        self.folder = folder
        self.repeat = repeat

    def soup(self, side: int, edges: str = "none") -> str:
        """Writes a soup that every program can read, and gives its path."""
        path = str(self.folder / f"{side}-{edges}.rle")
        execute([PROGRAM, *f"run --size {side} --edges {edges} --seed 1 --engine tiles --gens 0 -o".split(), path])
        return path

    def ours(self, source: str, generations: int, engine: str, *options: str) -> Timing:
        command = [PROGRAM, "run", source, "--gens", str(generations), "--engine", engine, "--json", *options]
        runs = [execute(command) for _ in range(self.repeat)]
        reports = [json.loads(run.output) for run in runs]
        seconds = min(report["seconds"] for report in reports)
        return Timing(seconds, reports[0]["population"], runs[0].peak_mebibytes)

    def golly(self, path: str, generations: int, algorithm: str, *, once: bool = False) -> Timing:
        repeat = 1 if once else self.repeat
        bgolly = ["bgolly", "-a", algorithm, "-M", str(PEER_MEBIBYTES), "-s", f"{PATTERNS.parent}/Rules/"]
        # Its best step is the whole distance, or on a tree the largest power of two that divides it.
        step = generations if algorithm in ("QuickLife", "Larger than Life") else generations & -generations
        loading = fastest([*bgolly, "-m", "0", path], repeat)
        run = fastest([*bgolly, "-m", str(generations), "-i", str(step), path], repeat)
        population = int(run.output.split()[-1].replace(",", ""))
        return Timing(max(run.seconds - loading.seconds, 1e-4), population, run.peak_mebibytes)

    def lifelib(self, path: str, generations: int, engine: str) -> Timing | None:
        """Times lifelib's counterpart of our engine, if lifelib is installed."""
        package = importlib.util.find_spec("lifelib")
        if not package or not package.origin:
            return None
        command = [sys.executable, __file__, "--lifelib", path, str(generations)]
        # The first use also makes the package generate its code for the rule.
        execute(command)
        if engine == "tiles":
            source = Path(__file__).parent / "lifelib_tiles.cpp"
            headers = Path(package.origin).parent.parent
            binary = str(self.folder / "tiles")
            execute(["g++", "-O3", "-march=native", "-std=c++11", f"-I{headers}", str(source), "-o", binary])
            command = [binary, path, str(generations)]
        timings = []
        for _ in range(self.repeat):
            seconds, population = execute(command).output.split()[-2:]
            timings.append(Timing(float(seconds), int(population)))
        return min(timings, key=lambda timing: timing.seconds)


def time_lifelib(path: str, generations: int) -> None:
    """Runs in a process of its own, so that nothing is remembered from an earlier run."""
    lifelib: Any = importlib.import_module("lifelib")
    pattern = lifelib.load_rules("b3s23").lifetree(memory=PEER_MEBIBYTES, n_layers=1).load(path)
    start = time.perf_counter()
    later = pattern[generations]
    print(time.perf_counter() - start, later.population)


def print_row(work: str, ours: Timing, peers: dict[str, Timing | None], population: int) -> None:
    """Prints a row of the table, or exits if we or lifelib did not reach the right population."""
    if ours.population != population:
        sys.exit(f"{work}: population {ours.population}, but it should be {population}")
    lifelib = peers.get("lifelib")
    if lifelib and lifelib.population != population:
        sys.exit(f"{work}: lifelib did other work")
    cells = [
        f"{name} {peer.seconds:.3f} s ({peer.seconds / ours.seconds:.2f}×)" if peer else f"{name} is not installed"
        for name, peer in peers.items()
    ]
    print(f"| {work} | {ours.seconds:.3f} s | {'; '.join(cells)} |", flush=True)


def gpu(bench: Bench) -> None:
    print(execute([PROGRAM, "adapters"]).output.splitlines()[0])
    torus = bench.soup(4096, "wrap")
    plane = bench.golly(bench.soup(4096), 1024, "QuickLife")
    population = bench.golly(torus, 1024, "QuickLife", once=True).population
    for engine in ["gpu", "tiles", "auto"]:
        ours = bench.ours(torus, 1024, engine)
        print_row(f"{engine}, 4096² torus, 1,024", ours, {"QuickLife on the plane": plane}, population)


def cpu(bench: Bench) -> None:
    soup = bench.soup(1024)
    galaxy = bench.folder / "galaxy.mc"
    galaxy.write_bytes(gzip.decompress((PATTERNS / "HashLife/metapixel-galaxy.mc.gz").read_bytes()))
    breeder = str(bench.folder / "breeder.rle")
    execute([PROGRAM, "run", str(PATTERNS / "Life/Breeders/breeder.lif"), "--gens", "0", "-o", breeder])

    race(bench, "1024² soup, 10,000", soup, 10000, "tiles")
    race(bench, "1024² soup, 8,192", soup, 8192, "hashlife", golly_once=True)
    race(bench, "metapixel-galaxy, 2^20", str(galaxy), 2**20, "hashlife", shows_memory=True)
    race(bench, "breeder, 2^24", breeder, 2**24, "hashlife")
    far_gun(bench)


def race(
    bench: Bench,
    work: str,
    path: str,
    generations: int,
    engine: str,
    *,
    golly_once: bool = False,
    shows_memory: bool = False,
) -> None:
    """Times one of our CPU engines against its counterparts, and then `auto` against it."""
    algorithm = "QuickLife" if engine == "tiles" else "HashLife"
    ours = bench.ours(path, generations, engine)
    golly = bench.golly(path, generations, algorithm, once=golly_once)
    peers = {algorithm: golly, "lifelib": bench.lifelib(path, generations, engine)}
    print_row(f"{engine}, {work}", ours, peers, golly.population)
    if shows_memory:
        print(f"| its peak memory | {ours.peak_mebibytes:.0f} MiB | {algorithm} {golly.peak_mebibytes:.0f} MiB |")
    print_row(f"auto, {work}", bench.ours(path, generations, "auto"), {engine: ours}, golly.population)


def far_gun(bench: Bench) -> None:
    """bgolly cannot count so far, so the population is worked out: each period adds a glider."""
    generations = 10**18
    periods, remainder = divmod(generations, GUN_PERIOD)
    after_one_period = bench.golly(GUN, GUN_PERIOD + remainder, "QuickLife", once=True)
    population = after_one_period.population + GLIDER_CELLS * (periods - 1)
    ours = bench.ours(GUN, generations, "hashlife")
    print_row("hashlife, gun, 10^18", ours, {}, population)
    print_row("auto, gun, 10^18", bench.ours(GUN, generations, "auto"), {"hashlife": ours}, population)


def files(bench: Bench) -> None:
    path = bench.soup(12000)
    megabytes = Path(path).stat().st_size / 1e6
    read = [PROGRAM, "run", path, *"--engine tiles --gens 0".split()]
    read_and_write = ["sh", "-c", '"$@" -o - >/dev/null', "sh", *read]
    reading = fastest(read, bench.repeat).seconds
    writing = fastest(read_and_write, bench.repeat).seconds - reading
    theirs = execute(["bgolly", "-q", "-q", "-m", "0", path]).seconds
    print(f"| reading RLE | {megabytes / reading:.0f} MB/s | bgolly {megabytes / theirs:.0f} MB/s |")
    print(f"| writing it, without the disk | {megabytes / writing:.0f} MB/s | |")


def main() -> None:
    if sys.argv[1:2] == ["--lifelib"]:
        time_lifelib(sys.argv[2], int(sys.argv[3]))
        return
    parts = {"gpu": gpu, "cpu": cpu, "files": files}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--repeat", type=int, default=3)
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.parts:
            parts[name](Bench(Path(folder), arguments.repeat))


if __name__ == "__main__":
    main()
