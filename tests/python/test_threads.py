"""Ctrl+C, other threads and other processes."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from lifeboard import Pattern, Simulation

# It never repeats, so no run of it ends early.
CHAOS = Pattern.soup(256, seed=1, rule="B2/S")


@contextmanager
def interrupted(handler=signal.default_int_handler, error=KeyboardInterrupt, seconds=0.3):
    """The signal comes from a Python thread, so it comes only if the work lets that run."""
    timer = threading.Timer(seconds, signal.raise_signal, [signal.SIGINT])
    previous = signal.signal(signal.SIGINT, handler)
    timer.start()
    try:
        with pytest.raises(error):
            yield
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("engine", ["auto", "gpu", "sparse"])
def test_ctrl_c_stops_a_run_with_the_board_whole(engine):
    life = Simulation(CHAOS, engine=engine)
    life.advance(1)
    with interrupted():
        life.advance(10**15)
    life.advance(5)
    again = Simulation(CHAOS, engine="tiles")
    again.advance(life.generation)
    assert life.compare(again).equal


def test_ctrl_c_stops_a_save_and_leaves_the_old_file():
    Path("soup.rle").write_text("old")
    with interrupted():
        Pattern.soup(200_000, seed=1).save("soup.rle")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_a_signal_handler_cannot_wait_for_the_work_that_it_interrupts():
    life = Simulation(CHAOS)
    with interrupted(lambda *_: life.save("soup.rle"), RuntimeError):
        life.advance(10**15)
    assert life.generation > 0


def test_threads_that_share_simulations_take_turns():
    first, second = Simulation(CHAOS), Simulation(CHAOS)
    jobs = [lambda: first.advance(50), lambda: first.compare(second), lambda: second.compare(first)] * 20
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: job(), jobs))
    second.advance(1000)
    assert first.compare(second).equal


def later_population(pattern):
    life = Simulation(pattern, engine="tiles")
    life.advance(100)
    return life.population


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_child_process_steps_after_its_parent_has(method):
    expected = later_population(CHAOS)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(later_population, [CHAOS]).get(timeout=60) == expected


def test_python_exits_while_a_daemon_thread_is_stepping():
    script = """
import threading, time, lifeboard
life = lifeboard.Simulation(lifeboard.Pattern.soup(256, rule="B2/S"), engine="tiles")
threading.Thread(target=life.advance, args=[10**15], daemon=True).start()
time.sleep(0.1)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, "")
