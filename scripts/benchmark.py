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

PROGRAM = os.environ.get("LIFEBOARD_PROGRAM", str(Path(__file__).parent.parent / "target/release/lifeboard"))
PATTERNS = Path(os.environ.get("GOLLY_PATTERNS", "/usr/share/golly/Patterns"))


@dataclass
class Timing:
    seconds: float
    population: int
    mebibytes: float = 0


def execute(command: list[str]) -> tuple[str, float, float]:
    """The output, seconds and peak MiB of a command."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return output, time.perf_counter() - start, usage.ru_maxrss / 1024


class Bench:
    def __init__(self, folder: Path, repeat: int) -> None:
        self.folder = folder
        self.repeat = repeat

    def soup(self, side: int, edges: str = "none") -> str:
        path = str(self.folder / f"{side}-{edges}.rle")
        execute([PROGRAM, *f"run --size {side} --edges {edges} --seed 1 --engine tiles --gens 0 -o".split(), path])
        return path

    def ours(self, source: str, generations: int, engine: str, *options: str) -> Timing:
        command = [PROGRAM, "run", source, "--gens", str(generations), "--engine", engine, "--json", *options]
        runs = [(json.loads(output), memory) for output, _, memory in (execute(command) for _ in range(self.repeat))]
        return Timing(min(run["seconds"] for run, _ in runs), runs[0][0]["population"], runs[0][1])

    def golly(self, path: str, generations: int, algorithm: str, repeat: int = 0) -> Timing:
        def once(*options: str) -> Timing:
            output, seconds, memory = execute(["bgolly", "-a", algorithm, "-M", "8000", *options, path])
            return Timing(seconds, int(output.split()[-1].replace(",", "")), memory)

        runs = range(repeat or self.repeat)
        loading = min(once("-m", "0").seconds for _ in runs)
        # Its best step is the whole distance, or for HashLife a power of two that divides it.
        step = generations & -generations if algorithm == "HashLife" else generations
        best = min((once("-m", str(generations), "-i", str(step)) for _ in runs), key=lambda run: run.seconds)
        return Timing(max(best.seconds - loading, 1e-4), best.population, best.mebibytes)

    def lifelib(self, path: str, generations: int, engine: str) -> Timing | None:
        package = importlib.util.find_spec("lifelib")
        if not package or not package.origin:
            return None
        command = [sys.executable, __file__, "--lifelib", path, str(generations)]
        # The first use also makes the package generate its code for the rule.
        execute(command)
        if engine == "tiles":
            source, command = Path(__file__).parent / "lifelib_tiles.cpp", [str(self.folder / "tiles"), *command[3:]]
            headers = Path(package.origin).parent.parent
            execute(["g++", "-O3", "-march=native", "-std=c++11", f"-I{headers}", str(source), "-o", command[0]])
        runs = [execute(command)[0].split()[-2:] for _ in range(self.repeat)]
        return Timing(min(float(run[0]) for run in runs), int(runs[0][1]))


def time_lifelib(path: str, generations: int) -> None:
    """In a process of its own, so that nothing is remembered from an earlier run."""
    lifelib: Any = importlib.import_module("lifelib")
    pattern = lifelib.load_rules("b3s23").lifetree(memory=8000, n_layers=1).load(path)
    start = time.perf_counter()
    later = pattern[generations]
    print(time.perf_counter() - start, later.population)


def row(work: str, ours: Timing, peers: dict[str, Timing | None], proof: Timing) -> None:
    if ours.population != proof.population:
        sys.exit(f"{work}: population {ours.population}, but it should be {proof.population}")
    if any(peer and name == "lifelib" and peer.population != proof.population for name, peer in peers.items()):
        sys.exit(f"{work}: lifelib did other work")
    cells = [
        f"{name} {peer.seconds:.3f} s ({peer.seconds / ours.seconds:.2f}×)" if peer else f"{name} is not installed"
        for name, peer in peers.items()
    ]
    print(f"| {work} | {ours.seconds:.3f} s | {'; '.join(cells)} |", flush=True)


def gpu(bench: Bench) -> None:
    print(execute([PROGRAM, "adapters"])[0].splitlines()[0])
    torus = bench.soup(4096, "wrap")
    plane, proof = bench.golly(bench.soup(4096), 1024, "QuickLife"), bench.golly(torus, 1024, "QuickLife", 1)
    for engine in ["gpu", "tiles", "auto"]:
        row(f"{engine}, 4096² torus, 1,024", bench.ours(torus, 1024, engine), {"QuickLife on the plane": plane}, proof)
    gun = str(Path(__file__).parent.parent / "patterns/gosper-glider-gun.rle")
    output = execute([PROGRAM, *"run --size 16384 --seed 1 --engine gpu --gens 400 --json".split()])[0]
    soup = Timing(json.loads(output)["seconds"] * 25, 0)
    ours = bench.ours(gun, 10000, "gpu", "--size", "16384")
    row("gpu, gun on 16384², 10,000", ours, {"25 × 400 of a fresh soup": soup}, bench.golly(gun, 10000, "QuickLife", 1))


def cpu(bench: Bench) -> None:
    soup, galaxy = bench.soup(1024), bench.folder / "galaxy.mc"
    galaxy.write_bytes(gzip.decompress((PATTERNS / "HashLife/metapixel-galaxy.mc.gz").read_bytes()))
    breeder = str(bench.folder / "breeder.rle")
    execute([PROGRAM, "run", str(PATTERNS / "Life/Breeders/breeder.lif"), "--gens", "0", "-o", breeder])
    gun = str(Path(__file__).parent.parent / "patterns/gosper-glider-gun.rle")
    for work, path, generations, engine in [
        ("1024² soup, 10,000", soup, 10000, "tiles"),
        ("1024² soup, 8,192", soup, 8192, "hashlife"),
        ("metapixel-galaxy, 2^20", str(galaxy), 2**20, "hashlife"),
        ("breeder, 2^24", breeder, 2**24, "hashlife"),
        ("gun, 10^18", gun, 10**18, "hashlife"),
    ]:
        algorithm = "QuickLife" if engine == "tiles" else "HashLife"
        ours = bench.ours(path, generations, engine)
        if generations == 10**18:
            # bgolly cannot count so far. The gun adds five cells every 30 generations.
            near = bench.golly(path, generations % 30 + 30, "QuickLife", 1)
            proof, peers = Timing(0, near.population + 5 * (generations // 30 - 1)), dict[str, Timing | None]()
        else:
            proof = bench.golly(path, generations, algorithm, 1 if "8,192" in work else 0)
            peers = {algorithm: proof, "lifelib": bench.lifelib(path, generations, engine)}
        row(f"{engine}, {work}", ours, peers, proof)
        if "galaxy" in work:
            print(f"| its peak memory | {ours.mebibytes:.0f} MiB | HashLife {proof.mebibytes:.0f} MiB |")
        row(f"auto, {work}", bench.ours(path, generations, "auto"), {engine: ours}, proof)


def files(bench: Bench) -> None:
    path = bench.soup(12000)
    megabytes = Path(path).stat().st_size / 1e6
    read = [PROGRAM, "run", path, *"--engine tiles --gens 0".split()]
    reading = min(execute(read)[1] for _ in range(bench.repeat))
    discarded = ["sh", "-c", '"$@" -o - >/dev/null', "sh", *read]
    writing = min(execute(discarded)[1] for _ in range(bench.repeat)) - reading
    theirs = execute(["bgolly", "-q", "-q", "-m", "0", path])[1]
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
