"""Running, editing, studying and drawing a board."""

import io
import os
import pickle
import subprocess
import sys

import matplotlib.image
import pytest

from lifeboard import Pattern, Simulation


def test_the_r_pentomino_leaves_its_published_ash():
    life = Simulation(Pattern.named("r-pentomino"))
    life.advance(1103)
    census = life.census()
    expected = {"block": 8, "glider": 6, "beehive": 4, "blinker": 4, "boat": 1, "loaf": 1, "ship": 1}
    assert {entry.name: entry.count for entry in census.objects} == expected
    assert (census.generation, census.population, census.unsettled_cells) == (1103, 116, 0)
    assert census.counts["xs4_33"] == 8
    assert pickle.loads(pickle.dumps(census)) == census


def test_a_census_counts_a_guns_gliders_and_says_why_the_gun_is_left():
    life = Simulation(Pattern.named("gosper-glider-gun"))
    life.advance(30 * 12)
    census = life.census()
    assert census.counts == {"xq4_153": 12}
    assert census.unsettled.active + census.unsettled.disturbed == census.unsettled_cells == 36


def test_identify_looks_across_a_join_and_names_a_board_that_bears_on_the_answer():
    life = Simulation(Pattern.named("glider").replace(edges="klein", size=20))
    for _ in range(60):
        life.advance(1)
        found = life.snapshot().identify()
        assert (found.name, found.board) == ("glider", None)
    stripes = Pattern.parse("x = 6, y = 4, rule = B3/S23:T6,4\n6o2$6o!").identify()
    assert (stripes.kind, stripes.board) == ("still life", "6×4 torus")


def test_a_gun_adds_a_glider_each_period_however_far_it_runs():
    life = Simulation(Pattern.named("gosper-glider-gun"))
    life.advance(30 * 10**16)
    assert (life.population, life.engine) == (36 + 5 * 10**16, "hashlife")


def test_the_rule_changes_on_the_way():
    life = Simulation(Pattern.named("block"))
    life.advance()
    life.rule = "b/s"
    with pytest.raises(ValueError, match="B0"):
        life.rule = "B0/S"
    life.advance()
    assert (life.rule, life.generation, life.population, life.bounds) == ("B/S", 2, 0, None)


def test_compare_finds_the_cells_that_were_edited():
    soup = Pattern.soup(100, density=0, seed=1)
    first, second = Simulation(soup), Simulation(soup, engine="sparse")
    first.set_cells([(3, 4), (5, 6)])
    first.set_cells([(5, 6)], alive=False)
    assert (first.compare(second).cells, second.compare(first).count) == (((3, 4),), 1)
    second.set_cells([(3, 4)])
    assert first.compare(second).equal


def test_a_snapshot_stays_as_it_was_and_starts_another_simulation():
    life = Simulation(Pattern.named("glider"))
    life.advance(4)
    snapshot = life.snapshot()
    life.advance(4)
    life.save("later.rle")
    assert (Simulation(snapshot).generation, snapshot.bounds) == (4, (1, 1, 3, 3))
    assert Pattern.open("later.rle").bounds == life.bounds == (2, 2, 3, 3)


def test_a_board_that_outgrows_its_memory_stays_whole():
    start = Pattern.soup(64, seed=1, rule="B2/S", edges="none")
    life = Simulation(start, engine="tiles", max_memory=2**20)
    with pytest.raises(MemoryError, match="memory budget"):
        life.advance(10**6)
    again = Simulation(start)
    again.advance(life.generation)
    assert life.generation > 0
    assert life.population == again.population


@pytest.mark.parametrize(
    ("act", "error", "reason"),
    [
        (lambda life: life.advance(-1), ValueError, "generations must be from 0"),
        (lambda life: life.advance(1e6), TypeError, "generations must be an int, not float"),
        (lambda life: life.set_cells([(0, 0), (50, 0)]), ValueError, r"\(50, 0\) is off the board"),
        (lambda life: life.compare(life), ValueError, "with itself"),
        (lambda life: life.compare(life.snapshot()), TypeError, "not with Pattern"),
        (lambda life: life.compare(Simulation(Pattern.named("glider"))), ValueError, "cannot be compared"),
        (lambda life: life.to_png(width=0), ValueError, "at least one cell"),
        (lambda life: life.to_array(2**62 - 1, 0, 5, 5), OverflowError, "coordinate range"),
        (pickle.dumps, TypeError, "snapshot"),
        (lambda life: Simulation("glider"), TypeError, "starts from a Pattern, not str"),
        (lambda life: Simulation(life.snapshot(), engine="cuda"), ValueError, "one of auto, gpu"),
        (lambda life: Simulation(life.snapshot(), engine="hashlife"), ValueError, "only on the unbounded plane"),
        (lambda life: Simulation(life.snapshot(), engine="gpu", adapter="no such card"), ValueError, "no such card"),
    ],
)
def test_a_mistake_names_its_cause_and_changes_nothing(act, error, reason):
    life = Simulation(Pattern.named("glider").replace(size=20))
    with pytest.raises(error, match=reason):
        act(life)
    assert (life.generation, life.population) == (0, 5)


def test_without_a_gpu_only_the_gpu_engine_fails():
    script = """
from lifeboard import Pattern, Simulation
print(Simulation(Pattern.soup(16384)).engine)
Simulation(Pattern.soup(64), engine="gpu")
"""
    absent_backend = "metal" if sys.platform != "darwin" else "dx12"
    environment = os.environ | {"WGPU_BACKEND": absent_backend}
    ended = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert ended.stdout == "tiles\n"
    assert "lifeboard.GpuError: no GPU adapter was found" in ended.stderr


@pytest.mark.parametrize("source", [lambda pattern: pattern, Simulation])
def test_a_notebook_shows_the_cells_with_a_margin(source):
    pixels = matplotlib.image.imread(io.BytesIO(source(Pattern.named("glider"))._repr_png_()))
    cell_centres = pixels[8::16, 8::16]
    is_lit = (cell_centres != cell_centres[0, 0]).any(axis=2)
    assert is_lit.shape == (7, 7)
    assert is_lit[2:5, 2:5].tolist() == [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert is_lit.sum() == 5


@pytest.mark.parametrize("cells", [[], [(2**62 - 1, 0)], [(-(10**15), 0), (10**15, 10**15)]])
def test_an_empty_or_far_flung_pattern_has_a_small_picture(cells):
    pixels = matplotlib.image.imread(io.BytesIO(Pattern.from_cells(cells)._repr_png_()))
    assert 0 < max(pixels.shape) <= 512


def test_a_board_that_has_died_still_has_a_picture():
    life = Simulation(Pattern.named("diehard"))
    life.advance(130)
    assert life.to_png().startswith(b"\x89PNG")


def test_a_notebook_does_not_load_a_huge_pattern_to_show_it():
    assert Pattern.soup(200_000)._repr_png_() is None
