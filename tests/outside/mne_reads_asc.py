"""Checks that MNE reads our ASC export with the events and positions of the results folder.

usage: python tests/outside/mne_reads_asc.py LOOKNEXT RESULTS_DIR

It needs MNE 1.6 or later and pandas, so it is no part of the test suite; see docs/export.md.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import mne
import numpy as np
import pandas as pd

TOLERANCE_PX = 0.011  # both sides are rounded to two decimals


def rows_of(results: Path, table: str, subject: str) -> pd.DataFrame:
    rows = pd.read_csv(results / table, dtype={"subject": str})
    return rows[rows.subject == subject]


def check_subject(looknext: str, results: Path, subject: str) -> bool:
    with tempfile.TemporaryDirectory() as out:
        command = [looknext, "export", str(results), "--format", "asc", "--out", out]
        subprocess.run([*command, "--subject", subject], check=True, capture_output=True)
        raw = mne.io.read_raw_eyelink(next(Path(out).glob("*.asc")), verbose="error")
    fixations = rows_of(results, "fixations.csv", subject)
    saccades = rows_of(results, "saccades.csv", subject)
    expected = {
        "display_onset": len(rows_of(results, "trials.csv", subject)),
        "fixation": len(fixations),
        "saccade": len(saccades),
        "BAD_blink": int(saccades.blink.sum()),
    }
    counts = Counter(raw.annotations.description)
    found = {name: counts[name] for name in expected}
    print(f"subject {subject}: MNE finds {found}, the tables hold {expected}")
    if found != expected:
        return False

    events = raw.annotations[raw.annotations.description == "fixation"]
    middles = raw.time_as_index(events.onset + events.duration / 2)
    gaze = raw.get_data(["xpos_right", "ypos_right"])[:, middles].T
    listed = fixations[["x_px", "y_px"]].to_numpy()
    print(f"  samples are at most {np.nanmax(np.abs(gaze - listed)):.3f} px from the fixations")
    return bool(np.allclose(gaze, listed, rtol=0, atol=TOLERANCE_PX, equal_nan=True))


def main(looknext: str, results: Path) -> int:
    subjects = pd.read_csv(results / "trials.csv", dtype={"subject": str}).subject.unique()
    passed = [check_subject(looknext, results, subject) for subject in subjects]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
