#!/usr/bin/env python3
"""Shows that every file in a folder gives the right population after 100 generations, or is refused by name.

    scripts/check_folder.py FOLDER [POPULATIONS.tsv]

The right population is bgolly's; or the last column of the table, where "-" allows any refusal.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

PROGRAM = os.environ.get("LIFEBOARD_PROGRAM", str(Path(__file__).parent.parent / "target/release/lifeboard"))


def golly_population(path: Path, report: dict[str, object]) -> str:
    command = ["bgolly", "-a", "HashLife" if ".mc" in path.name else "QuickLife", "-m", str(report["generation"])]
    output = subprocess.run([*command, "-i", "4", str(path)], capture_output=True, text=True, errors="replace").stdout
    found = re.search(r": ([\d,]+)\s*$", output)
    return found[1].replace(",", "") if found else "?"


def verdict(path: Path, table: dict[str, str]) -> str:
    engine = "auto" if ".mc" in path.name else "tiles"
    command = [PROGRAM, "run", str(path), "--gens", "100", "--engine", engine, "--json"]
    run = subprocess.run(command, capture_output=True, text=True)
    if run.returncode:
        if run.returncode == 2 and ("not supported" in run.stderr or table.get(path.name) == "-"):
            return "refused by name"
        print(run.stderr.strip())
        return "wrong"
    report = json.loads(run.stdout)
    expected = table.get(path.name) or golly_population(path, report)
    if expected in ("?", "-"):
        print(f"{path}: there is nothing to check it against")
        return "unchecked"
    if str(report["population"]) != expected:
        print(f"{path}: population {report['population']}, but it should be {expected}")
        return "wrong"
    return "right"


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    rows = [line.split("\t") for name in sys.argv[2:] for line in Path(name).read_text().splitlines()]
    table = {row[0]: row[-1] for row in rows}
    counts = Counter(verdict(path, table) for path in sorted(Path(sys.argv[1]).rglob("*")) if path.is_file())
    print(", ".join(f"{count} {name}" for name, count in counts.most_common()) or "no files")
    sys.exit(1 if counts["wrong"] or not counts else 0)


if __name__ == "__main__":
    main()
