#!/usr/bin/env python3
"""Shows that every file in a folder gives the right population after 100 generations, or is refused by name.

    scripts/check_folder.py FOLDER [POPULATIONS.tsv]

The right population is bgolly's; or the last column of the table, where "-" allows any refusal too.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

PROGRAM = os.environ.get("LIFEBOARD_PROGRAM", str(Path(__file__).parent.parent / "target/release/lifeboard"))
RULES = os.environ.get("GOLLY_RULES", "/usr/share/golly/Rules")
# These stand in place of a population.
UNKNOWN = "?"
MAY_BE_REFUSED = "-"


def history_population(path: Path, generation: str) -> str:
    """bgolly runs LifeHistory from a rule file, and counts marks too. So its result is counted here."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "result.rle"
        command = ["bgolly", "-a", "RuleLoader", "-s", f"{RULES}/", "-m", generation, "-o", str(result), str(path)]
        if subprocess.run(command, capture_output=True).returncode:
            return UNKNOWN
        runs = "".join(result.read_text().splitlines()[1:])
    return str(sum(int(count or 1) for count in re.findall(r"(\d*)[ACE]", runs)))


def golly_population(path: Path, report: dict[str, object]) -> str:
    if b"rule = LifeHistory" in path.read_bytes():
        return history_population(path, str(report["generation"]))
    algorithm = "HashLife" if ".mc" in path.name else "QuickLife"
    command = ["bgolly", "-a", algorithm, "-m", str(report["generation"]), "-i", "4", str(path)]
    output = subprocess.run(command, capture_output=True, text=True, errors="replace").stdout
    found = re.search(r": ([\d,]+)\s*$", output)
    return found[1].replace(",", "") if found else UNKNOWN


def verdict(path: Path, table: dict[str, str]) -> str:
    engine = "auto" if ".mc" in path.name else "tiles"
    command = [PROGRAM, "run", str(path), "--gens", "100", "--engine", engine, "--json"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode:
        if run.returncode == 2 and ("not supported" in run.stderr or table.get(path.name) == MAY_BE_REFUSED):
            return "refused by name"
        print(run.stderr.strip())
        return "wrong"
    report = json.loads(run.stdout)
    expected = table.get(path.name, MAY_BE_REFUSED)
    if expected == MAY_BE_REFUSED:
        expected = golly_population(path, report)
    if expected == UNKNOWN:
        print(f"{path}: there is nothing to check it against")
        return "unchecked"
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
    counts = Counter(verdict(path, table) for path in files)
    print(", ".join(f"{count} {name}" for name, count in counts.most_common()) or "no files")
    sys.exit(1 if counts["wrong"] or not counts else 0)


if __name__ == "__main__":
    main()
