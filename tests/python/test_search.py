"""`lifeboard.search`."""

import os
import pickle
import signal
from collections import Counter
from functools import partial
from pathlib import Path

import pytest
from test_threads import interrupted

import lifeboard
from lifeboard import Findings, Simulation

DATA = Path(__file__).parent.parent / "data"


def test_the_counts_are_those_of_each_soup_s_census():
    findings = lifeboard.search("k_test", range(5, 25), symmetry="C2_4", rule="tlife", size=(9, 7), density=0.4)
    expected = Counter()
    for number in range(5, 25):
        life = Simulation(findings.soup(number))
        life.advance(findings.generation)
        expected.update(life.census().counts)
    assert (findings.soups, findings.symmetry) == (20, "C2_4_9x7_40pct")
    assert findings.counts == expected
    assert expected


def test_ranges_add_up_to_the_whole_after_a_pickle_but_never_twice():
    parts = [lifeboard.search("k_test", soups) for soups in (range(150, 300), range(150), range(9, 9))]
    assert sum(pickle.loads(pickle.dumps(parts))) == lifeboard.search("k_test", 300)
    with pytest.raises(ValueError, match="soup 150 would be counted twice"):
        parts[0] + parts[0]


def test_a_checkpoint_of_version_1_is_findings():
    saved = Findings.from_json((DATA / "v1-search.json").read_text())
    assert saved == lifeboard.search("k_example", 300, rule="highlife", symmetry="D2_x")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"root": "a b"}, "cannot be a root"),
        ({"soups": range(0, 9, 2)}, "step of 1"),
        ({"soups": -1}, "soups must be from 0"),
        ({"symmetry": "C3"}, "not a symmetry"),
        ({"rule": "/2/3"}, "two states"),
        ({"engine": "hashlife"}, "tiles or gpu"),
    ],
)
def test_a_refusal_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        lifeboard.search(**arguments)


def test_ctrl_c_keeps_what_was_found():
    kept = []
    with interrupted(seconds=2):
        try:
            lifeboard.search("k_test", 10**12, engine="tiles")
        except KeyboardInterrupt as interrupt:
            kept.append(interrupt.findings)
            raise
    assert kept == [lifeboard.search("k_test", kept[0].soups, engine="tiles")]


def test_a_cluster_that_loses_a_worker_gives_the_same_counts():
    from dask.distributed import Client, as_completed

    ranges = [range(start, start + 200) for start in range(0, 4000, 200)]
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        workers = client.run(os.getpid)
        parts = client.map(partial(lifeboard.search, "k_test"), ranges)
        next(as_completed(parts))
        assert not all(part.done() for part in parts)
        os.kill(next(iter(workers.values())), signal.SIGTERM)
        total = sum(client.gather(parts))
    assert total == lifeboard.search("k_test", 4000)
