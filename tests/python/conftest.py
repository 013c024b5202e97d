import numpy as np
import pytest


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIFEBOARD_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture
def cells():
    """Neither side is a whole number of bytes or of tiles."""
    return np.random.default_rng(1).random((77, 131)) < 0.4
