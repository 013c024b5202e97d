#!/usr/bin/env python3
"""Runs the real window under random input, then kills it during saves and starts it again.

    scripts/soak.py [MINUTES [SEED]]

It fails on a crash, on a frame that takes over two seconds, and on a board that does not come back.
Memory is given for each minute. Needs a release build, Xvfb and xdotool.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from real_window import Window, virtual_display, xdotool

KEYS = (
    "p p n b c r x y d d e h s j f a k l i m 0 plus minus space Escape Escape Escape Tab Left Right Up Down Home "
    "Delete bracketleft bracketright shift+n ctrl+z ctrl+z ctrl+y ctrl+a ctrl+c ctrl+x ctrl+v F1 F2 "
    "t t shift+t shift+s o v z u w shift+l Next Prior ctrl+shift+e "
    "ctrl+t ctrl+w ctrl+w ctrl+w ctrl+Tab ctrl+shift+t q shift+m shift+r ctrl+bracketright"
).split()
LONGEST_FRAME_SECONDS = 2
KILLS = 10
# Random input soon opens a pattern that grows without end. With a small budget, what still rises is a leak.
BUDGET = "64M"


def random_input(dice: random.Random) -> str:
    def move() -> str:
        # Clear of the File menu, which has Quit, and of the side panel, which can ask for gigabytes.
        return f"mousemove {dice.randrange(280, 890)} {dice.randrange(780)}"

    button = dice.choice([1, 1, 1, 2, 3])
    return dice.choice([
        f"key {dice.choice(KEYS)}",
        f"key {dice.choice(KEYS)}",
        f"{move()} click {button}",
        f"{move()} mousedown {button} {move()} sleep 0.05 {move()} mouseup {button}",
        f"{move()} click --repeat 2 --delay 20 {dice.choice([4, 5])}",
        f"mousemove {dice.randrange(280, 600)} {dice.choice([12, 40, 742])} click 1",
    ])


def random_use(window: Window, minutes: float, dice: random.Random) -> None:
    start = time.monotonic()
    inputs = 0
    memory: dict[int, list[int]] = {}
    while time.monotonic() - start < 60 * minutes:
        xdotool(random_input(dice))
        time.sleep(0.12)
        window.check_running()
        inputs += 1
        minute = int((time.monotonic() - start) // 60)
        memory.setdefault(minute, []).append(window.mebibytes())
    times = sorted(frame["seconds"] for frame in window.frames())
    print(f"{inputs} inputs, {len(times)} frames; the slowest took {times[-1]:.2f} s")
    print(f"The most tabs at once: {max(len(frame['tabs']) for frame in window.frames())}")
    print(f"The median MiB of each minute: {[statistics.median_low(samples) for samples in memory.values()]}")
    if times[-1] > LONGEST_FRAME_SECONDS:
        sys.exit("a frame froze")


def wait_for_drafts(folder: Path) -> list[Path]:
    """The files of an autosave that is being written; none if no save begins within five seconds."""
    deadline = time.monotonic() + 5
    while time.monotonic() < deadline:
        drafts = list(folder.glob("data/recent/.*.part"))
        if drafts:
            return drafts
        time.sleep(0.001)
    return []


def board_state(window: Window) -> tuple[int, int]:
    frame = window.frames()[-1]
    return frame["generation"], frame["population"]


def kill_during_saves(folder: Path, dice: random.Random) -> None:
    """Each round changes the board and is killed in the midst of saving it: the old or the new must come back."""
    window = Window(folder, "--size", "4096", "--seed", "1", "--engine", "tiles")
    # Pause, zoom in and flip a cell, so that the board is no longer just a seed.
    xdotool("key p mousemove 600 400 click --repeat 10 --delay 20 4 sleep 2 click 1 sleep 4")
    if not window.frames()[-1]["can_undo"]:
        window.kill()
        sys.exit("the click flipped no cell")
    half_written = 0
    for _ in range(KILLS):
        before = board_state(window)
        xdotool("key n")
        drafts = wait_for_drafts(folder)
        time.sleep(dice.random() * 0.03)
        after = board_state(window)
        window.kill()
        if any(draft.exists() for draft in drafts):
            half_written += 1
        for draft in drafts:
            draft.unlink(missing_ok=True)

        window = Window(folder, "--engine", "tiles")
        time.sleep(0.5)
        restored = board_state(window)
        if restored not in (before, after):
            window.kill()
            sys.exit(f"the board came back as {restored}, not as {before} or {after}")
    window.kill()
    print(f"{KILLS} kills, {half_written} of them with a save half written: the board came back each time")


def main() -> None:
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 20
    dice = random.Random(sys.argv[2] if len(sys.argv) > 2 else "1")
    with virtual_display(), tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        window = Window(Path(first), "--size", "600", "--max-memory", BUDGET)
        try:
            random_use(window, minutes, dice)
        finally:
            window.kill()
        kill_during_saves(Path(second), dice)


if __name__ == "__main__":
    main()
