"""Boards to and from NumPy. The expected cells come from the usual NumPy step."""

import pickle

import numpy as np
import pytest

from lifeboard import Pattern, Simulation


def torus_step(cells, births=(3,), survivals=(2, 3)):
    shifts = [(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if (dy, dx) != (0, 0)]
    neighbours = sum(np.roll(cells, shift, axis=(0, 1)).astype(int) for shift in shifts)
    return np.where(cells, np.isin(neighbours, survivals), np.isin(neighbours, births))


@pytest.mark.parametrize("engine", ["auto", "gpu", "tiles", "sparse"])
def test_an_array_steps_as_numpy_steps_it(cells, engine):
    life = Simulation(Pattern.from_array(cells, rule="B36/S23", edges="wrap"), engine=engine)
    life.advance(8)
    for _ in range(8):
        cells = torus_step(cells, births=(3, 6))
    assert life.to_array().dtype == np.bool_
    assert np.array_equal(life.to_array(), cells)
    assert (life.population, life.generation, life.size) == (cells.sum(), 8, (131, 77))


@pytest.mark.parametrize("engine", ["auto", "gpu", "tiles", "sparse"])
def test_states_step_as_numpy_steps_brians_brain(engine):
    states = np.random.default_rng(1).integers(0, 3, (40, 70), dtype=np.uint8)
    life = Simulation(Pattern.from_states(states, rule="/2/3", edges="wrap"), engine=engine)
    life.advance(5)
    for _ in range(5):
        born = torus_step(states == 1, births=(2,), survivals=()) & (states == 0)
        states = np.where(states == 1, 2, born).astype(np.uint8)
    assert life.to_states().dtype == np.uint8
    assert np.array_equal(life.to_states(), states)
    assert np.array_equal(pickle.loads(pickle.dumps(life.snapshot())).to_states(), states)
    assert life.population == np.count_nonzero(states)


@pytest.mark.parametrize("wrong", [3, 256, -1, 0.5])
def test_a_state_that_the_rule_lacks_changes_nothing(wrong):
    life = Simulation(Pattern.from_states([[1, 2]], rule="/2/3", edges="dead"))
    with pytest.raises(ValueError, match="state"):
        life.set_states([[2, wrong]])
    assert life.to_states().tolist() == [[1, 2]]


LAYOUTS = {
    "columns first": np.asfortranarray,
    "transposed": np.transpose,
    "reversed": lambda cells: cells[::-1, ::-1],
    "strided": lambda cells: cells[::2, 1::3],
    "strided and transposed": lambda cells: cells[::2, 1::3].T,
    "broadcast": lambda cells: np.broadcast_to(cells[0], (5, 131)),
    "one row": lambda cells: cells[:1],
    "one column": lambda cells: cells[:, :1],
    "many stripes": lambda cells: np.tile(cells, (9, 7)),
    "many stripes, columns first": lambda cells: np.asfortranarray(np.tile(cells, (9, 7))),
    "lists": np.ndarray.tolist,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", ">i2", "float32"])
def test_any_layout_and_type_gives_the_same_cells(cells, layout, dtype):
    array = LAYOUTS[layout](cells.astype(dtype))
    assert np.array_equal(Pattern.from_array(array, edges="dead").to_array(), array)


@pytest.mark.parametrize(
    ("array", "error", "reason"),
    [
        ([1, 0, 1], ValueError, r"two dimensions.*\(3,\)"),
        (np.zeros((4, 4, 3)), ValueError, r"two dimensions.*\(4, 4, 3\)"),
        (np.zeros((0, 4)), ValueError, "at least one row"),
        ([[0, 255]], ValueError, "one is 255"),
        (np.asfortranarray([[1, 1], [-1, 1]]), ValueError, "one is -1"),
        ([[0.5]], ValueError, "one is 0.5"),
        ([[np.nan]], ValueError, "one is nan"),
        ([["o", "b"]], TypeError, "bools or numbers"),
        ([[None]], TypeError, "not object"),
    ],
)
def test_an_array_that_is_not_cells_is_refused_with_the_reason(array, error, reason):
    with pytest.raises(error, match=reason):
        Pattern.from_array(array)


def test_rows_are_y_and_columns_are_x():
    pattern = Pattern.from_array([[0, 0, 1], [1, 0, 0]])
    assert sorted(pattern.cells()) == [(0, 1), (2, 0)]
    assert sorted(pattern.replace(size=10).cells()) == [(-1, 0), (1, -1)]


@pytest.mark.parametrize("source", [lambda pattern: pattern, Simulation])
def test_a_rectangle_takes_the_edges_that_it_lacks_from_the_board(cells, source):
    board = source(Pattern.from_array(cells, edges="wrap"))
    assert np.array_equal(board.to_array(x=0, y=0, width=10, height=20), cells[38:58, 65:75])
    assert np.array_equal(board.to_array(x=0), cells[:, 65:])
    assert np.array_equal(board.to_array(height=3), cells[:3])
    assert np.array_equal(board.to_array(x=-67, y=-39, width=135, height=79), np.pad(cells, [(1, 1), (2, 2)]))
    assert board.to_array(x=1000).shape == (77, 0)


def test_an_empty_plane_is_an_empty_array():
    assert Simulation(Pattern.from_cells([])).to_array().shape == (0, 0)


def test_an_array_too_large_for_memory_is_refused():
    with pytest.raises(MemoryError, match="the array needs 931.32 GiB"):
        Simulation(Pattern.named("glider")).to_array(0, 0, 10**6, 10**6)


def test_an_array_needs_a_place_on_the_plane():
    with pytest.raises(ValueError, match="needs x and y"):
        Simulation(Pattern.named("glider")).set_array([[1]])


def test_an_array_replaces_a_rectangle_or_nothing(cells):
    life = Simulation(Pattern.from_array(np.ones_like(cells), edges="wrap"))
    life.set_array(cells)
    life.set_array(np.eye(3), x=0, y=-1)
    cells[37:40, 65:68] = np.eye(3)
    with pytest.raises(ValueError, match="not all on the 131×77 torus"):
        life.set_array(np.ones((3, 3)), x=64)
    assert np.array_equal(life.to_array(), cells)
