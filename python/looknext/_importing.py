"""People's data."""

import glob
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pandas as pd

from . import _native
from ._calls import Progress, calling
from ._frames import frame_of
from ._messages import InputError, tell
from ._options import (
    Experiment,
    Names,
    PathLike,
    encoded,
    experiment_from,
    listed,
    options_from,
    text_of,
)
from ._results import Results


def _expanded(file: object) -> list[str]:
    """As a shell would pass it on."""
    path = text_of(file, "files")
    return [path] if os.path.exists(path) else sorted(glob.glob(path)) or [path]


@contextmanager
def _paths_of(files: object) -> Iterator[list[str]]:
    """A frame is a file for as long as it is read."""
    if not isinstance(files, pd.DataFrame):
        yield [path for file in listed(files) for path in _expanded(file)]
        return
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "frame.csv")
        files.to_csv(path, index=any(files.index.names))
        try:
            yield [path]
        except InputError as error:
            error.args = (str(error).replace(path, "the frame as CSV"),)
            raise


def import_recordings(
    files: PathLike | Iterable[PathLike] | pd.DataFrame,
    *,
    experiment: Experiment | None = None,
    study: Experiment | None = None,
    set: Mapping[str, Any] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    pixels: tuple[int, int] | None = None,
    pixels_per_degree: float | None = None,
    width_cm: float | None = None,
    distance_cm: float | None = None,
    units: str | None = None,
    origin: str | None = None,
    y_axis: str | None = None,
    eye: str | None = None,
    trial_start: str | None = None,
    trial_end: str | None = None,
    onset: str | None = None,
    onset_delay_ms: float | str | None = None,
    time_unit: str | None = None,
    detect_events: bool = False,
    min_fixation_ms: float | None = None,
    subject: str | None = None,
    map: Mapping[str, str] | None = None,
    message_pattern: Names | None = None,
    file_pattern: str | None = None,
    where: Mapping[str, Any] | None = None,
    log: PathLike | Iterable[PathLike] | None = None,
    log_key: str | Mapping[str, str] | None = None,
    items: PathLike | None = None,
    pictures: PathLike | None = None,
    target_area: str | None = None,
    conditions: Names | None = None,
    name: str | None = None,
    simulated: bool = False,
    min_amplitude_deg: float | None = None,
    hit_radius_deg: float | str | None = None,
    hit_angle_deg: float | None = None,
    latency_quantiles: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Results:
    """Read eye trackers' files or gaze tables.

    files
        Paths, a pattern such as "lab/*.asc", or a frame that is shaped like a gaze table.
    experiment
        Gives the trials their displays, their screen and their rules.
    study
        In its place: import the public data set that this study names. `files` is then
        the folder of data sets.
    map
        Where a gaze field or a factor stands, such as {"x_px": "FixX"}.
    where
        Keeps only these trials. A key that ends in "!" leaves them out.

    The rest is as in `looknext import --help`. The result's `account` says what was read
    and what was dropped.
    """
    options = options_from(locals(), "files", "experiment", "study", "progress")
    design = experiment_from(study if study is not None else experiment)
    for option, given in (("experiment", experiment), ("study", study)):
        if given is not None:
            named = design.name if isinstance(given, Mapping) else os.fspath(given)
            options[option] = [encoded(named)]
    with _paths_of(files) as paths:
        if not paths:
            raise InputError("files: there is none")
        with calling(options, progress, paths) as call:
            run, columns = _native.import_files(call, design)
    account = frame_of(columns)
    dropped = account[account["stage"] == "dropped"]
    tell(f"Dropped {what}: {n}" for what, n in zip(dropped["what"], dropped["count"], strict=True))
    tell(run.info.notes)
    return Results(run, account=account)
