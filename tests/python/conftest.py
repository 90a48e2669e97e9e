import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import looknext as ln

SEARCH = """
subjects = 3
repeats = 6
[screen]
pixels = [400, 300]
pixels_per_degree = 20
[factors]
set_size = [2, 4]
size_deg = [1, 1.5]
[display]
paradigm = "array"
set_size = "$set_size"
eccentricity_deg = 5
item = { size_deg = "$size_deg", color = "green" }
target = { color = "red" }
[trial]
max_saccades = 2
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def source():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def search(tmp_path_factory):
    file = tmp_path_factory.mktemp("study") / "search.toml"
    file.write_text(SEARCH)
    return file


@pytest.fixture(scope="session")
def people(search, tmp_path_factory):
    """Simulated, with short saccades, and in a folder for the program."""
    out = tmp_path_factory.mktemp("data") / "people"
    return ln.run(search, seed=9, set={"observer.gain": 0.8}, out=out)


@pytest.fixture(scope="session")
def program():
    def run(*words, status=0):
        command = [Path(os.environ["LOOKNEXT_BUILD_DIR"]) / "looknext", *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout if status == 0 else done.stderr

    return run


@pytest.fixture(scope="session")
def assert_same():
    """A frame has the very numbers of a CSV file."""

    def check(frame, file):
        stored = pd.read_csv(file, float_precision="round_trip", dtype={"scene_id": str})
        stored = stored.replace(r"^'(?=[-+])", "", regex=True)  # what keeps spreadsheets off text
        assert len(stored) > 0
        pd.testing.assert_frame_equal(frame, stored, check_dtype=False, check_exact=True)

    return check
