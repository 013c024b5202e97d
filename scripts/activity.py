#!/usr/bin/env python3
"""Times the runs whose cost should follow the activity: soups to ash, guns, cycles, and `auto`.

    scripts/activity.py [--pairs N] [--side CELLS] [--beside PROGRAM] [gpu] [speeds] [window] [frames] [tiles] [auto]

The runs of a row take turns, so that a noisy machine treats them alike. A time is the median of N, and a
ratio the median of the N ratios. Runs of the same work must end with the same population.
`--beside` names another build of lifeboard to compare with. `window` and `frames` need Xvfb and xdotool.
`window` makes one run at each speed, which takes about 8 minutes in all. `frames` drags the view.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from real_window import PROGRAM, Frame, Window, virtual_display, xdotool

ASH = 30000
FRESH = 1024
LAST = 2000
# No cycle is this short, so a run that reports this often really steps all the way.
STAGE = 400
STOPS = [128, 101, 125, 250]
# The generations between two pictures at the window's speeds. A faster one could skip a cycle.
BEATS = [128, 1, 2, 4, 8, 16, 32, 64, 256]
# The window shows every beat, so at a slower speed a run would only time its frames.
WINDOW_BEATS = [128, 8, 16, 32, 64, 256, 1024]
# The window pauses where a soup has settled, which at 8192² is soon after this.
WINDOW_ASH = 16000
BEATS_PER_SECOND = 60
GUN_RUN = 10000
GUN_SIDE = 16384
# Each view's arguments, and the input that leads to it.
VIEWS = {
    "a 2048² soup of B34/S34 at full speed, whole": ("--size 2048 --seed 1 --rule B34/S34", "key m"),
    "a 2048² soup, close up": ("--size 2048 --seed 1", "click --repeat 5 --delay 20 4"),
    "a 16384² soup, whole and paused": ("--size 16384 --seed 1", "key p"),
    "the Gosper gun": ("gosper-glider-gun --size 256", "sleep 0"),
}
DRAG_MOVES = 250
# In a version that every release reads.
HINT_SETTINGS = {
    "with the first hint": {"version": 1, "was_welcomed": False},
    "with no hint": {"version": 1, "was_welcomed": True},
}


@dataclass
class Run:
    population: int
    # Of the whole process.
    wall: float
    # Of the stepping, up to each report.
    stepping: list[float]

    @property
    def seconds(self) -> float:
        return self.stepping[-1]


def run(arguments: str, program: str = PROGRAM) -> Run:
    start = time.perf_counter()
    command = [program, *arguments.split(), "--json"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    wall = time.perf_counter() - start
    reports = [json.loads(line) for line in output.splitlines()]
    return Run(reports[-1]["population"], wall, [report["seconds"] for report in reports])


def ratio(numerators: list[float], denominators: list[float]) -> float:
    return statistics.median(top / bottom for top, bottom in zip(numerators, denominators, strict=True))


def print_row(work: str, seconds: list[float], remark: str) -> None:
    print(f"| {work} | {statistics.median(seconds):.3f} s | {remark} |", flush=True)


@dataclass
class Bench:
    pairs: int
    side: int
    beside: str | None

    def in_turns(self, *cases: tuple[str, str]) -> list[list[Run]]:
        """Each case is arguments and a program. Every other round goes backward."""
        results: list[list[Run]] = [[] for _ in cases]
        for round_number in range(self.pairs):
            order = list(enumerate(cases))
            for index, case in reversed(order) if round_number % 2 else order:
                results[index].append(run(*case))
        return results

    def same_work(self, *cases: tuple[str, str]) -> list[list[Run]]:
        results = self.in_turns(*cases)
        if len({each.population for runs in results for each in runs}) > 1:
            sys.exit(f"the populations differ: {cases}")
        return results

    def beside_other_build(self, work: str, arguments: str) -> None:
        programs = [PROGRAM, self.beside] if self.beside else [PROGRAM]
        results = self.same_work(*((arguments, program) for program in programs))
        ours, *others = ([each.seconds for each in runs] for runs in results)
        print_row(work, ours, "".join(f"{ratio(other, ours):.2f} times the other build" for other in others))


def gpu(bench: Bench) -> None:
    soup = f"run --engine gpu --size {bench.side} --seed 1"
    fresh_runs, ash_runs = bench.in_turns(
        (f"{soup} --gens {FRESH}", PROGRAM), (f"{soup} --gens {ASH} --every {STAGE}", PROGRAM)
    )
    fresh = [each.seconds / FRESH for each in fresh_runs]
    whole = [each.seconds for each in ash_runs]
    last = [each.seconds - each.stepping[-1 - LAST // STAGE] for each in ash_runs]
    print_row(f"gpu, {bench.side}² to {ASH:,}", whole, f"{ratio(whole, fresh) / ASH:.3f} of that at the fresh rate")
    print_row(f"its last {LAST:,}", last, f"{ratio(fresh, last) * LAST:.0f} times the fresh rate")
    round_stops, *odd_stops = bench.same_work(*((f"{soup} --gens {ASH} --every {every}", PROGRAM) for every in STOPS))
    for every, runs in zip(STOPS[1:], odd_stops, strict=True):
        seconds = [each.seconds for each in runs]
        times = ratio(seconds, [each.seconds for each in round_stops])
        print_row(f"with --every {every}", seconds, f"{times:.2f} times --every {STOPS[0]}")
    bench.beside_other_build(f"gpu, {bench.side}², the first {FRESH:,}", f"{soup} --gens {FRESH}")

    soup_runs, gun_runs = bench.in_turns(
        (f"run --engine gpu --size {GUN_SIDE} --seed 1 --gens {FRESH // 2}", PROGRAM),
        (f"run gosper-glider-gun --engine gpu --size {GUN_SIDE} --gens {GUN_RUN}", PROGRAM),
    )
    fresh = [each.seconds / (FRESH // 2) for each in soup_runs]
    gun = [each.seconds for each in gun_runs]
    print_row(f"gpu, gun on {GUN_SIDE}², {GUN_RUN:,}", gun, f"{ratio(fresh, gun) * GUN_RUN:.0f} times a fresh soup")


def speeds(bench: Bench) -> None:
    """A short beat makes a fresh soup slower too, so each run is also set beside its own start."""
    soup = f"run --engine gpu --size {bench.side} --seed 1 --gens {ASH}"
    results = bench.same_work(*((f"{soup} --every {beat}", PROGRAM) for beat in BEATS))
    usual = [each.seconds for each in results[0]]
    for beat, runs in zip(BEATS, results, strict=True):
        seconds = [each.seconds for each in runs]
        fresh = [each.stepping[FRESH // beat - 1] / FRESH for each in runs]
        share = f"{ratio(seconds, fresh) / ASH:.3f} of that at its fresh rate"
        print_row(f"gpu, {beat} a beat", seconds, f"{share}; {ratio(seconds, usual):.2f} times {BEATS[0]} a beat")


def play_to_ash(side: int, keys: str) -> list[Frame]:
    """The frames of a soup that is played in the window, at the speed that these keys choose."""
    with tempfile.TemporaryDirectory() as folder:
        window = Window(Path(folder), "--engine", "gpu", "--size", str(side), "--seed", "1")
        try:
            xdotool(f"key p {keys} Home")
            paused = window.wait_until(lambda frame: frame["generation"] == 0 and not frame["playing"])
            xdotool("key p")
            window.wait_until(lambda frame: frame["generation"] >= WINDOW_ASH)
        finally:
            window.kill()
    return [frame for frame in window.frames_read if frame["at"] > paused["at"]]


def seconds_between(frames: list[Frame], first: int, last: int) -> float:
    """A frame seldom shows just that generation, so its time is found between two."""

    def time_of(generation: int) -> float:
        index = next(index for index, frame in enumerate(frames) if frame["generation"] >= generation)
        before, after = frames[max(index - 1, 0)], frames[index]
        share = (after["generation"] - generation) / max(after["generation"] - before["generation"], 1)
        return float(after["at"] - share * (after["at"] - before["at"]))

    return time_of(last) - time_of(first)


def window(bench: Bench) -> None:
    """The window opens at 30 generations a second, and each `]` doubles that."""
    speeds = {f"{beat} a beat": ("bracketright " * beat.bit_length(), beat) for beat in WINDOW_BEATS}
    usual = None
    with virtual_display():
        for name, (keys, beat) in (speeds | {"Full speed": ("m", WINDOW_ASH)}).items():
            frames = play_to_ash(bench.side, keys)
            seconds = seconds_between(frames, 0, WINDOW_ASH)
            usual = usual or seconds
            fresh_rate = FRESH / seconds_between(frames, 0, FRESH)
            ash_rate = LAST / seconds_between(frames, WINDOW_ASH - LAST, WINDOW_ASH)
            remarks = [
                f"{seconds / usual:.2f} times {WINDOW_BEATS[0]} a beat",
                f"the speed itself takes {WINDOW_ASH / (beat * BEATS_PER_SECOND):.1f} s",
                f"{fresh_rate:.0f} generations a second when fresh, and {ash_rate:.0f} in ash",
            ]
            print_row(f"the window, {name}", [seconds], "; ".join(remarks))


def median_frame(program: str, settings: object, arguments: str, first_input: str) -> float:
    """In seconds, while the view is dragged."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder) / "data"
        data.mkdir()
        (data / "settings.json").write_text(json.dumps(settings))
        window = Window(Path(folder), "--engine", "gpu", *arguments.split(), program=program)
        try:
            xdotool("search --name lifeboard windowsize 1120 670")
            # The pause is for the driver, which compiles what the view needs.
            xdotool(f"mousemove 500 350 {first_input} sleep 4 mousedown 2")
            first = len(window.frames())
            xdotool(" ".join(f"mousemove {500 + move % 50} 350 sleep 0.02" for move in range(DRAG_MOVES)))
            dragged = window.frames()[first:]
            xdotool("mouseup 2")
        finally:
            window.kill()
    if all(frame["centre"] == dragged[0]["centre"] for frame in dragged):
        sys.exit(f"the view did not move: {program} {arguments}")
    return float(statistics.median(frame["seconds"] for frame in dragged))


def frames(bench: Bench) -> None:
    programs = [PROGRAM, bench.beside] if bench.beside else [PROGRAM]
    with virtual_display():
        for (name, view), (hint, settings) in itertools.product(VIEWS.items(), HINT_SETTINGS.items()):
            rounds = [[median_frame(program, settings, *view) for program in programs] for _ in range(bench.pairs)]
            ours, *others = map(list, zip(*rounds, strict=True))
            remark = "".join(f"{ratio(ours, other):.2f} of the other build's" for other in others)
            print_row(f"{name}, {hint}", ours, remark)


def tiles(bench: Bench) -> None:
    for board, generations in [("4096", FRESH), ("4096", ASH), ("1024 --edges none", 10000)]:
        arguments = f"run --engine tiles --size {board} --seed 1 --gens {generations}"
        bench.beside_other_build(f"tiles, {board}, {generations:,}", arguments)


def auto(bench: Bench) -> None:
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = f"{folder}/soup.lifeboard"
        run(f"run --size 1024 --seed 1 --gens 1000 -o {checkpoint}")
        for arguments, engines in [
            (f"run --size 8192 --seed 1 --gens {ASH}", "tiles gpu"),
            (f"run --size 8192 --seed 1 --gens {FRESH}", "tiles gpu"),
            (f"run --size 4096 --seed 1 --gens {FRESH}", "tiles gpu"),
            (f"run --size 4096 --seed 1 --gens {ASH}", "tiles gpu"),
            ("run --size 1024 --edges none --seed 1 --gens 10000", "tiles hashlife"),
            (f"run gosper-glider-gun --size {GUN_SIDE} --gens {GUN_RUN}", "tiles gpu"),
            (f"run gosper-glider-gun --size 4096 --gens {GUN_RUN}", "tiles gpu"),
            ("run glider --size 100000 --gens 100", "tiles"),
            ("run block --size 64 --gens 1e18", "tiles gpu"),
            ("run gosper-glider-gun --size 256 --gens 1e18", "tiles gpu"),
            (f"run {checkpoint} --gens 1e9", "tiles gpu"),
            ("census --size 16 --edges none --seeds 1..1000 --gens 20000", "tiles hashlife"),
        ]:
            names = ["auto", *engines.split()]
            results = bench.same_work(*((f"{arguments} --engine {name}", PROGRAM) for name in names))
            chosen, *named = ([each.wall for each in runs] for runs in results)
            remarks = [
                f"{name} {statistics.median(walls):.3f} s ({ratio(chosen, walls):.2f})"
                for name, walls in zip(names[1:], named, strict=True)
            ]
            print_row(arguments.replace(f"{folder}/", ""), chosen, "; ".join(remarks))


def main() -> None:
    parts = {"gpu": gpu, "speeds": speeds, "window": window, "frames": frames, "tiles": tiles, "auto": auto}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--side", type=int, default=8192)
    parser.add_argument("--beside")
    parser.add_argument("parts", nargs="*", default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](Bench(arguments.pairs, arguments.side, arguments.beside))


if __name__ == "__main__":
    main()
