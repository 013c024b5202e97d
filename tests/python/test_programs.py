"""The `lifeboard` command, the examples and the manual."""

import doctest
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import lifeboard

ROOT = Path(__file__).parent.parent.parent
COMMAND = [sys.executable, "-m", "lifeboard"]


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=120).stdout


def test_the_command_is_the_program():
    assert json.loads(output_of(*COMMAND, "run", "acorn", "--gens", "5206", "--json"))["population"] == 633
    assert output_of(*COMMAND, "--version") == f"lifeboard {lifeboard.__version__}\n"
    refusal = subprocess.run([*COMMAND, "run", "--size", "0"], capture_output=True, text=True)
    assert (refusal.returncode, refusal.stderr[:10]) == (2, "lifeboard:")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_makes_the_command_write_what_it_has():
    arguments = "run --size 256 --rule B2/S --engine tiles --gens 1e15 --every 5000 --json -o soup.rle".split()
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE) as program:
        program.stdout.readline()
        program.stdout.readline()
        program.send_signal(signal.SIGINT)
        program.communicate(timeout=60)
    assert program.returncode == 130
    assert lifeboard.Pattern.open("soup.rle").generation >= 5000


def test_the_density_example_finds_the_published_density_of_ash():
    printed = output_of(sys.executable, ROOT / "examples/density.py", "plot.png", "--side=512", "--generations=6000")
    densities = dict(line.split(": ") for line in printed.splitlines())
    assert float(densities["Life"]) == pytest.approx(0.0287, abs=0.002)
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")


def test_the_census_example_counts_the_same_on_a_dask_cluster():
    command = [sys.executable, ROOT / "examples/census.py", "plot.png", "--soups=150"]
    alone = output_of(*command)
    assert {line.split()[1] for line in alone.splitlines()[:3]} == {"block", "blinker", "beehive"}
    assert output_of(*command, "--dask=local") == alone


def test_the_manual_s_examples_give_what_they_show():
    results = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert results.attempted > 10
    assert results.failed == 0
    assert doctest.testmod(lifeboard).failed == 0
