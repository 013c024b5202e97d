"""Starts the real window under Xvfb, drives it with xdotool, and reads its frame log."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("LIFEBOARD_PROGRAM", str(Path(__file__).parent.parent / "target/release/lifeboard"))

# A line of the frame log.
Frame = dict[str, Any]


class Window:
    """The program, started and waited for until it has drawn a board."""

    def __init__(self, folder: Path, *arguments: str, program: str = PROGRAM) -> None:
        self.log = folder / "frames"
        self.log.write_text("")
        self.bytes_read = 0
        self.frames_read: list[Frame] = []
        environment = os.environ | {"LIFEBOARD_DATA_DIR": str(folder / "data"), "LIFEBOARD_FRAME_LOG": str(self.log)}
        # An empty shader cache, so that frames also wait for whatever the driver compiles.
        environment["XDG_CACHE_HOME"] = str(folder / "cache")
        self.process = subprocess.Popen([program, *arguments], env=environment, cwd=folder)
        self.wait_until(lambda frame: frame["ready"])
        xdotool("search --name lifeboard windowfocus")

    def frames(self) -> list[Frame]:
        with self.log.open("rb") as log:
            log.seek(self.bytes_read)
            # What follows the last newline may be half written.
            whole_lines = log.read().split(b"\n")[:-1]
        self.bytes_read += sum(len(line) + 1 for line in whole_lines)
        self.frames_read += map(json.loads, whole_lines)
        return self.frames_read

    def wait_until(self, holds: Callable[[Frame], bool]) -> Frame:
        """Gives the latest frame, once `holds` is true of that."""
        while not (self.frames() and holds(self.frames_read[-1])):
            self.check_running()
            time.sleep(0.05)
        return self.frames_read[-1]

    def check_running(self) -> None:
        if self.process.poll() is not None:
            sys.exit(f"the window ended with status {self.process.returncode}")

    def mebibytes(self) -> int:
        """Without the pages of its code, which the system drops and fetches as it likes."""
        _, resident_pages, file_pages, *_ = map(int, Path(f"/proc/{self.process.pid}/statm").read_text().split())
        return (resident_pages - file_pages) * os.sysconf("SC_PAGE_SIZE") // 2**20

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


def xdotool(arguments: str) -> None:
    subprocess.run(["xdotool", *arguments.split()], check=True)


@contextmanager
def virtual_display() -> Iterator[None]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x960x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = f":{server.stdout.readline().strip()}"
        os.environ.pop("WAYLAND_DISPLAY", None)
        try:
            yield
        finally:
            server.terminate()
