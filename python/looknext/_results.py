"""Trials, of people or of virtual subjects."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from . import _native
from ._calls import Progress, calling
from ._displays import Displays
from ._frames import Columns, frame_of
from ._messages import InputError, in_python_terms
from ._options import Names, PathLike, described, encoded, listed, options_from, text_of
from ._report import Report, html_summary

Choice: TypeAlias = int | str | Iterable[int | str]


def _version_of(folder: Path) -> list[tuple[int, int]]:
    """Other than before, if the results in the folder have been replaced."""
    files = [folder / "run.json", folder / "trials.csv"]
    return [(file.stat().st_ino, file.stat().st_mtime_ns) for file in files if file.exists()]


class Results:
    """The trials of a run, an import or a results folder.

    Each table is a frame with the columns and numbers of the folder's CSV file, and is
    made when it is first used. Changing a frame does not change the trials.
    """

    def __init__(
        self,
        run: _native.Run,
        *,
        request: _native.RunRequest | None = None,
        folder: Path | None = None,
        account: pd.DataFrame | None = None,
    ) -> None:
        self._unchecked = run
        self._request = request
        self._version = _version_of(folder) if folder else None
        self.folder: Path | None = folder
        """Where the trials are read from. None for trials that were not loaded."""
        self.account: pd.DataFrame | None = account
        """Of an import: what was read, dropped and imported."""
        self.name: str = run.info.name
        self.simulated: bool = run.info.simulated
        self.source: str = run.info.source
        """The observer, or the format that people's data came in."""
        self.seed: int | None = run.info.seed
        self.factors: list[str] = run.info.factors
        self.conditions: list[str] = run.info.conditions
        """The factors that the summary is split by."""
        self.notes: list[str] = [in_python_terms(note) for note in run.info.notes]

    @property
    def _run(self) -> _native.Run:
        if self.folder and _version_of(self.folder) != self._version:
            raise InputError(f"{self.folder}: these results have changed or gone; load them again")
        return self._unchecked

    def _frame(self, columns: Columns) -> pd.DataFrame:
        return frame_of(columns, simulated=self.simulated)

    def _table(self, name: str) -> pd.DataFrame:
        with calling() as call:
            return self._frame(_native.table_of_trials(call, self._run, name))

    @cached_property
    def _measures(self) -> _native.Measures:
        with calling() as call:
            return _native.measure(call, self._run)

    @cached_property
    def _statistics(self) -> tuple[Columns, Columns]:
        with calling() as call:
            return _native.statistics(call, self._measures)

    @cached_property
    def trials(self) -> pd.DataFrame:
        """A row for each trial, with its factors and its scores."""
        return self._table("trials")

    @cached_property
    def fixations(self) -> pd.DataFrame:
        """A row for each fixation. Number 0 is the start."""
        return self._table("fixations")

    @cached_property
    def saccades(self) -> pd.DataFrame:
        """A row for each saccade."""
        return self._table("saccades")

    @cached_property
    def items(self) -> pd.DataFrame:
        """A row for each item of each trial."""
        return self._table("items")

    @cached_property
    def subjects(self) -> pd.DataFrame:
        """The parameters that each virtual subject drew. Empty for people."""
        return self._table("subjects")

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Every measure in every condition, over subjects."""
        with calling() as call:
            return self._frame(_native.summary(call, self._measures))

    @cached_property
    def subject_means(self) -> pd.DataFrame:
        """A row for each subject and condition, and a column for each measure."""
        with calling() as call:
            return self._frame(_native.subject_means(call, self._measures))

    @cached_property
    def anova(self) -> pd.DataFrame:
        """Of the main measures over the conditions, with simple effects."""
        return self._frame(self._statistics[0])

    @cached_property
    def contrasts(self) -> pd.DataFrame:
        """Between the levels of each of those effects."""
        return self._frame(self._statistics[1])

    @cached_property
    def displays(self) -> Displays:
        """One for each row of `trials`."""
        with calling() as call:
            return Displays(*_native.scenes_of_trials(call, self._run))

    @cached_property
    def comparison_observers(self) -> dict[str, "Results"]:
        """Those of `report.compare_with` on the same displays. They run when first used."""
        runs = self._run.comparison_observers
        if self._request is not None and self._run.info.comparison_observers:
            with calling() as call:
                runs = _native.run_others(call, self._request)
        return {
            run.label: Results(run, folder=self.folder / run.label if self.folder else None)
            for run in runs
        }

    def report(self) -> Report:
        """The findings, figures, statistics and methods, in memory."""
        others = {name: other._run for name, other in self.comparison_observers.items()}
        with calling() as call:
            return Report(_native.report(call, self._run, others))

    def save(self, out: PathLike, *, force: bool = False) -> Path:
        """Write the results folder with its report. `force` replaces earlier results."""
        options = options_from(locals(), "self")
        others = [other._run for other in self.comparison_observers.values()]
        with calling(options) as call:
            return _native.save(call, self._run, others)

    def export(
        self, out: PathLike, format: str, *, subject: Choice | None = None, force: bool = False
    ) -> Path:
        """Write a folder for other tools, in the format "asc", "bids" or "psychopy"."""
        options = options_from(locals(), "self", "subject")
        options["subject"] = [encoded(text_of(one, "subject")) for one in listed(subject)]
        with calling(options) as call:
            _native.export(call, self._run)
        return Path(out)

    def video(
        self,
        out: PathLike,
        *,
        subject: Choice | None = None,
        trial: Choice | None = None,
        view: Names | None = None,
        beside: "Trials | None" = None,
        match: str | None = None,
        size: tuple[int, int] | None = None,
        crop: tuple[float, float] | str | None = None,
        framed: bool = False,
        title: str | None = None,
        panel_title: Names | None = None,
        slow: float | None = None,
        fps: float | None = None,
        lead_ms: float | None = None,
        hold_ms: float | None = None,
        at_ms: float | None = None,
        heat_map: bool = False,
        sigma_deg: float | None = None,
        set: Mapping[str, Any] | None = None,
        force: bool = False,
        threads: int | None = None,
        progress: Progress = None,
    ) -> Path:
        """Write trials as NAME.mp4, NAME.gif, a still NAME.png, or frames in a folder.

        By default it shows the first trial of the first subject. `view` is "display",
        "retina", "regions", "objects", "priority" or "inhibition", or a list of them.
        `beside` shows the same trial of other results. The rest is as in
        `looknext video --help`.
        """
        options = options_from(locals(), "self", "beside", "progress")
        other = None if beside is None else run_of(beside, "beside")
        if other is not None:
            options["beside"] = [b""]
        with calling(options, progress) as call:
            _native.video(call, self._run, other)
        return Path(out)

    def _gist(self) -> tuple[str, list[list[str]], str, list[str]]:
        with calling() as call:
            banner, lines, text, warnings = _native.gist(call, self._measures)
        notes = [in_python_terms(warning) for warning in warnings]
        return f"{self.name}. {banner}", lines, text, notes + [f"Note: {n}" for n in self.notes]

    def __repr__(self) -> str:
        heading, _, means, notes = self._gist()
        return "\n".join([heading, "", means, *notes]).rstrip()

    def _repr_html_(self) -> str:
        heading, lines, _, notes = self._gist()
        return html_summary(heading, lines, notes)


Trials: TypeAlias = Results | PathLike
"""Results, or the path of a results folder."""


def load(folder: PathLike) -> Results:
    """Open a results folder of this or any earlier release.

    The trials are streamed from it as they are needed, so it has to stay as it is.
    """
    path = Path(text_of(folder, "folder")).absolute()
    with calling() as call:
        return Results(_native.load(call, path), folder=path)


def run_of(given: Trials, name: str) -> _native.Run:
    if isinstance(given, Results):
        return given._run
    if isinstance(given, str | os.PathLike):
        return load(given)._run
    raise InputError(
        f"{name}: allowed: Results or the path of a results folder; this is {described(given)}. "
        "import_recordings() reads people's data from files and frames"
    )
