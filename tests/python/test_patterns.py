"""Making, reading, writing and pickling patterns."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

from lifeboard import Pattern, PatternWarning, Simulation

DATA = Path(__file__).parent.parent / "data"
GLIDER = [(0, 2), (1, 0), (1, 2), (2, 1), (2, 2)]


def facts(pattern):
    notes = pattern.name, pattern.author, pattern.comments
    return sorted(pattern.cells()), repr(pattern), pattern.generation, pattern.seed, notes


def test_a_built_in_pattern_has_its_cells_and_notes():
    glider = Pattern.named("Glider")
    assert sorted(glider.cells()) == GLIDER
    assert (glider.name, glider.author, glider.population) == ("Glider", "Richard K. Guy", 5)
    assert (glider.rule, glider.edges, glider.size, glider.bounds) == ("B3/S23", "none", None, (0, 0, 3, 3))
    assert glider.to_rle().endswith("bo$2bo$3o!\n")


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="did you mean 'acorn'"):
        Pattern.named("accorn")


def test_a_seed_gives_the_soup_that_the_first_release_saved():
    saved = Pattern.open(DATA / "soup-seed-12345678901234.rle")
    soup = Pattern.soup(*saved.size, density=0.35, seed=12345678901234)
    assert np.array_equal(soup.to_array(), saved.to_array())


def test_a_soup_without_a_seed_tells_the_one_that_was_picked():
    soup = Pattern.soup(40)
    assert sorted(Pattern.soup(40, seed=soup.seed).cells()) == sorted(soup.cells())


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"rule": "highlife"}, ("B36/S23", "none", None)),
        ({"size": 20}, ("B3/S23", "wrap", (20, 20))),
        ({"size": (20, 10), "edges": "dead"}, ("B3/S23", "dead", (20, 10))),
        ({"size": 20, "edges": "tube"}, ("B3/S23", "tube", None)),
        ({"rule": "B2-a/S12:K30*,20"}, ("B2-a/S12", "klein", (30, 20))),
    ],
)
def test_options_choose_the_rule_and_the_board(options, expected):
    pattern = Pattern.named("glider").replace(**options)
    assert (pattern.rule, pattern.edges, pattern.size) == expected
    assert repr(pattern.replace(rule=pattern.rule)) == repr(pattern)


@pytest.mark.parametrize(
    ("make", "error", "reason"),
    [
        (lambda: Pattern(), TypeError, "Pattern.soup"),
        (lambda: Pattern.soup(0), ValueError, "width must be from 1 to 2,000,000,000"),
        (lambda: Pattern.soup(1e3), TypeError, "width must be an int, not float"),
        (lambda: Pattern.soup(8, density=35), ValueError, "density must be a number from 0 to 1"),
        (lambda: Pattern.soup(8, seed=2**64), ValueError, "seed must be"),
        (lambda: Pattern.soup(8, rule="B0/S"), ValueError, "B0"),
        (lambda: Pattern.soup(8, edges="torus"), ValueError, "one of wrap, dead, none"),
        (lambda: Pattern.soup(8, 9, edges="sphere"), ValueError, "square"),
        (lambda: Pattern.named("glider").replace(edges="wrap"), ValueError, "needs a size"),
        (lambda: Pattern.named("glider").replace(edges="none", size=9), ValueError, "has no size"),
        (lambda: Pattern.named("glider").replace(size=2), ValueError, "is 3×3 but the board is 2×2"),
        (lambda: Pattern.from_cells([(1, 2, 3)]), TypeError, "pair of ints"),
        (lambda: Pattern.from_cells([(2**62, 0)]), ValueError, "x must be"),
        (lambda: Pattern.parse("x = 3, y = 1, rule = WireMoon\n3A!"), ValueError, "WireMoon.rule"),
        (lambda: Pattern.open("absent.rle"), FileNotFoundError, "absent.rle"),
        (lambda: far_gun(10**15).cells(), MemoryError, "a list of the cells"),
        (lambda: Pattern.named("glider").save("glider.doc"), ValueError, "end it in .rle"),
        (lambda: Pattern.named("glider").save("absent/glider.rle"), OSError, "absent"),
    ],
)
def test_a_mistake_raises_an_ordinary_exception_with_its_cause(make, error, reason):
    with pytest.raises(error, match=reason):
        make()


def test_the_cells_of_a_square_too_large_to_count_in_bytes_are_refused():
    nodes = [f"{level} {level - 3} {level - 3} {level - 3} {level - 3}" for level in range(4, 62)]
    square = Pattern.parse("\n".join(["[M2]", "********$" * 8, *nodes]))
    assert square.population == 2**122
    with pytest.raises(MemoryError, match="a list of the cells"):
        square.cells()


def test_a_reader_s_notice_is_a_warning_at_the_caller_s_line():
    with pytest.warns(PatternWarning, match="more patterns") as caught:
        Pattern.parse("3o!\n\n2o$2o!")
    assert caught[0].filename == __file__


def test_a_file_in_doubt_is_refused_until_a_reading_is_picked(tmp_path):
    path = tmp_path / "cells.txt"
    path.write_text("1 1\n1 1\n")
    with pytest.raises(ValueError, match="coordinates .* matrix .* read_as="):
        Pattern.open(path)
    assert Pattern.open(path, read_as="matrix").population == 4
    assert Pattern.parse(path.read_text(), read_as=["as-is", "coordinates"]).cells() == [(1, 1)]
    with pytest.raises(ValueError, match="not a reading"):
        Pattern.open(path, read_as="guess")


@pytest.mark.parametrize("source", [lambda pattern: pattern, Simulation])
def test_a_file_that_was_read_in_part_is_not_written_over(source, tmp_path):
    path = tmp_path / "post.rle"
    path.write_text("Look at this.\n3o!\n")
    with pytest.raises(ValueError, match="only in part"):
        source(Pattern.open(path).replace(size=20)).save(path)
    assert path.read_text() == "Look at this.\n3o!\n"


@pytest.mark.parametrize("source", [lambda pattern: pattern, Simulation])
def test_saving_in_a_format_without_rules_is_a_warning(source):
    with pytest.warns(PatternWarning, match="only as comments") as caught:
        source(Pattern.named("glider").replace(rule="highlife")).save("glider.cells")
    assert caught[0].filename == __file__


def test_a_tube_becomes_a_strip_of_the_same_girth():
    strip = Pattern.named("glider").replace(edges="tube", size=20).replace(edges="strip")
    assert "B3/S23:P0,20" in strip.to_rle()


def test_a_pattern_of_any_form_knows_its_population():
    soup = Pattern.soup(301, 77, seed=1)
    assert soup.population == soup.to_array().sum()
    assert far_gun(30 * 10**12).population == 36 + 5 * 10**12


@pytest.mark.parametrize("name", ["glider.rle", Path("plané ☃.mc.gz"), "glider.lifeboard"])
def test_a_saved_pattern_opens_as_it_was(name):
    glider = Pattern.named("glider").replace(rule="tlife", edges="klein", size=12)
    glider.save(name)
    assert facts(Pattern.open(name)) == facts(glider)


def far_gun(generations=3000):
    life = Simulation(Pattern.named("gosper-glider-gun"), engine="hashlife")
    life.advance(generations)
    return life.snapshot()


@pytest.mark.parametrize(
    "make", [lambda: Pattern.named("acorn"), lambda: Pattern.soup(30, 20, rule="tlife", edges="cross"), far_gun]
)
def test_a_pattern_pickles_whole(make):
    pattern = make()
    assert facts(pickle.loads(pickle.dumps(pattern))) == facts(pattern)
    assert facts(copy.deepcopy(pattern)) == facts(pattern)


def test_a_huge_soup_pickles_as_its_seed():
    assert len(pickle.dumps(Pattern.soup(100_000))) < 1000


def test_the_first_pickles_still_load():
    glider, identity, census, difference = pickle.loads((DATA / "v1.pickle").read_bytes())
    assert (sorted(glider.cells()), glider.author) == (GLIDER, "Richard K. Guy")
    assert glider.replace(size=10).bounds == (-1, -1, 3, 3)
    assert (identity.speed, census.counts, difference.count) == ("c/4 diagonal", {"xq4_153": 1}, 5)


def test_identify_gives_the_published_facts():
    acorn = Pattern.named("acorn").identify()
    assert (acorn.kind, acorn.lifespan, acorn.final_population) == ("settles", 5206, 633)
    ship = Pattern.parse("xq4_6frc").identify()
    assert (ship.kind, ship.period, ship.speed, ship.lifespan) == ("spaceship", 4, "c/2 orthogonal", None)
    assert sorted(map(abs, ship.displacement)) == [0, 2]
    assert Pattern.named("pulsar").identify().volatility == pytest.approx(0.73, abs=0.01)
    assert Pattern.named("acorn").identify(max_generations=100).kind == "unknown"
    assert str(Pattern.named("diehard").identify()) == "dies at generation 130"
