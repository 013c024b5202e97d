#!/usr/bin/env python3
"""Shows that every file in a folder is right after 100 generations, or is refused by name.

    scripts/check_folder.py FOLDER [POPULATIONS.tsv]

Under a two-state rule the right population is bgolly's; or the last column of the table, where "-" allows any
refusal too. Under any other rule, every cell must have the state that bgolly gives it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

PROGRAM = os.environ.get("LIFEBOARD_PROGRAM", str(Path(__file__).parent.parent / "target/release/lifeboard"))
RULES = os.environ.get("GOLLY_RULES", "/usr/share/golly/Rules")
# These stand in place of a population.
UNKNOWN = "?"
MAY_BE_REFUSED = "-"


class Run(NamedTuple):
    y: int
    x: int
    length: int
    state: str


def golly_input(path: Path, scratch: Path) -> tuple[Path, str]:
    """The pattern file and the folder of rules for bgolly, which reads no archive."""
    if path.suffix != ".zip":
        return path, RULES
    with zipfile.ZipFile(path) as archive:
        archive.extractall(scratch)
        files = [scratch / name for name in archive.namelist()]
    pattern = next(file for file in files if file.suffix in (".rle", ".mc", ".mcl", ".gz"))
    return pattern, next((str(file.parent) for file in files if file.suffix == ".rule"), RULES)


def golly_population(path: Path, generation: str) -> str:
    algorithm = "HashLife" if ".mc" in path.name else "QuickLife"
    command = ["bgolly", "-a", algorithm, "-m", generation, "-i", "4", str(path)]
    output = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    found = re.search(r": ([\d,]+)\s*$", output)
    return found[1].replace(",", "") if found else UNKNOWN


def runs_in(path: Path) -> list[Run]:
    """The cells of an RLE file, from the corner of their bounds, since bgolly writes no position."""
    lines = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    x = y = 0
    runs = []
    for digits, symbol in re.findall(r"(\d*)([p-y]?[A-X]|[.bo$])", "".join(lines[1:]).split("!")[0]):
        count = int(digits or 1)
        if symbol not in ".b$":
            runs.append(Run(y, x, count, symbol.replace("o", "A")))
        x, y = (0, y + count) if symbol == "$" else (x + count, y)
    left = min((run.x for run in runs), default=0)
    return [run._replace(y=run.y - runs[0].y, x=run.x - left) for run in runs]


def states_verdict(path: Path, generation: str, scratch: Path) -> str:
    source, rules = golly_input(path, scratch)
    theirs, ours = scratch / "golly.rle", scratch / "lifeboard.rle"
    for algorithm in ["Generations", "Larger than Life", "JvN", "RuleLoader"]:
        command = ["bgolly", "-a", algorithm, "-s", f"{rules}/", "-m", generation, "-o", str(theirs), str(source)]
        if subprocess.run(command, capture_output=True).returncode == 0:
            break
    else:
        print(f"{path}: there is nothing to check it against")
        return "unchecked"
    subprocess.run([PROGRAM, "run", str(path), "--to", generation, "-o", str(ours)], capture_output=True, check=True)
    if runs_in(ours) != runs_in(theirs):
        print(f"{path}: its states are not bgolly's")
        return "wrong"
    return "right, state for state"


def verdict(path: Path, table: dict[str, str], scratch: Path) -> str:
    engine = "auto" if ".mc" in path.name or path.suffix == ".zip" else "tiles"
    command = [PROGRAM, "run", str(path), "--gens", "100", "--engine", engine, "--json"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode:
        is_named = "not supported" in run.stderr or "is never run" in run.stderr
        if run.returncode == 2 and (is_named or table.get(path.name) == MAY_BE_REFUSED):
            return "refused by name"
        print(run.stderr.strip())
        return "wrong"
    report = json.loads(run.stdout)
    generation = str(report["generation"])
    expected = table.get(path.name, MAY_BE_REFUSED)
    if expected == MAY_BE_REFUSED:
        expected = golly_population(golly_input(path, scratch)[0], generation)
    if expected == UNKNOWN:
        return states_verdict(path, generation, scratch)
    if str(report["population"]) != expected:
        print(f"{path}: population {report['population']}, but it should be {expected}")
        return "wrong"
    return "right"


def read_table(path: Path) -> dict[str, str]:
    """Each file's name, from the first column, with its population, from the last."""
    rows = [line.split("\t") for line in path.read_text().splitlines()]
    return {row[0]: row[-1] for row in rows}


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    table = read_table(Path(sys.argv[2])) if len(sys.argv) == 3 else {}
    files = [path for path in sorted(Path(sys.argv[1]).rglob("*")) if path.is_file()]
    counts: Counter[str] = Counter()
    for path in files:
        with tempfile.TemporaryDirectory() as scratch:
            counts[verdict(path, table, Path(scratch))] += 1
    print("; ".join(f"{count} {name}" for name, count in counts.most_common()) or "no files")
    sys.exit(1 if counts["wrong"] or not counts else 0)


if __name__ == "__main__":
    main()
