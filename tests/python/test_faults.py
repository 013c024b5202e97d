"""A simulation on a driver that fails, under the layer that tests/system uses."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

LAYER = Path(__file__).parent.parent / "system/faults/layer.c"
PROGRAM = """
from lifeboard import Pattern, Simulation

soup = Pattern.soup(130, 70, seed=5, rule="B34/S34")
life, reference = Simulation(soup, engine="gpu"), Simulation(soup, engine="sparse")
for turn in range(30):
    for board in life, reference:
        board.advance(10)
        board.set_cells([(turn, 0), (turn, 1)])
    assert life.population == reference.population
assert (life.to_array() == reference.to_array()).all()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the fault layer is for Linux")
def test_a_simulation_gets_over_a_lost_device_and_dropped_work():
    subprocess.run(["cc", "-shared", "-fPIC", "-Wl,-z,nodelete", LAYER, "-o", "layer.so"], check=True)
    layer = {
        "name": "VK_LAYER_LIFEBOARD_faults",
        "type": "GLOBAL",
        "library_path": "./layer.so",
        "api_version": "1.3.0",
        "implementation_version": "1",
        "description": "Makes the driver fail on cue",
    }
    Path("layer.json").write_text(json.dumps({"file_format_version": "1.1.0", "layer": layer}))
    faults = {
        "WGPU_BACKEND": "vulkan",
        "VK_LAYER_PATH": os.getcwd(),
        "VK_INSTANCE_LAYERS": layer["name"],
        "FAULT_PLAN": "lose 150 0 skip 120 0",
        "FAULT_LOG": "faults",
        "LIFEBOARD_KERNEL": "plain,2,1,16",
    }
    subprocess.run([sys.executable, "-c", PROGRAM], env=os.environ | faults, check=True, timeout=120)
    assert len(Path("faults").read_text().splitlines()) == 2
