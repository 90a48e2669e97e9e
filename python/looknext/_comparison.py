"""Results against people's."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from . import _native
from ._calls import Progress, calling
from ._frames import Columns, frame_of
from ._messages import InputError, tell
from ._options import Names, PathLike, options_from
from ._report import Report, html_text
from ._results import Trials, run_of


class Comparison:
    """A frame for each table of `looknext compare`. One that does not apply is empty."""

    def __init__(
        self,
        native: _native.Comparison,
        tables: Mapping[str, Columns],
        runs: list[_native.Run],
    ) -> None:
        self._native = native
        self._runs = runs
        simulated = any(run.info.simulated for run in runs)
        frames = {name: frame_of(table, simulated=simulated) for name, table in tables.items()}
        self.sources: pd.DataFrame = frames["sources"]
        """What each source is, the reference first."""
        self.exclusions: pd.DataFrame = frames["exclusions"]
        """Why trials were left out."""
        self.agreement: pd.DataFrame = frames["agreement"]
        """The predictive check, by measure."""
        self.typicality: pd.DataFrame = frames["typicality"]
        """The same by condition."""
        self.differences: pd.DataFrame = frames["differences"]
        """Tests of each measure in each condition."""
        self.anova: pd.DataFrame = frames["anova"]
        self.contrasts: pd.DataFrame = frames["contrasts"]
        self.distributions: pd.DataFrame = frames["distributions"]
        self.scanpaths: pd.DataFrame = frames["scanpaths"]
        """Their likeness, with the human ceiling and the chance floor."""
        self.notes: list[str] = tell(native.notes)

    @cached_property
    def _report(self) -> Report:
        with calling() as call:
            return Report(_native.comparison_report(call, self._native))

    def report(self) -> Report:
        """The findings and their figures, in memory."""
        return self._report

    def save(self, out: PathLike, *, force: bool = False) -> Path:
        """Write the tables and the report. `force` replaces an earlier comparison."""
        with calling(options_from(locals(), "self")) as call:
            return _native.save_comparison(call, self._report._native, self._runs)

    def __repr__(self) -> str:
        return self._report.text.rstrip()

    def _repr_html_(self) -> str:
        return html_text(repr(self))


def compare(
    *sources: Trials,
    by: Names | None = None,
    where: Mapping[str, Any] | None = None,
    match: Names | None = None,
    latency_ms: tuple[float, float] | None = None,
    amplitude_deg: tuple[float, float] | None = None,
    start_within_deg: float | None = None,
    paired: bool = False,
    equivalence: Mapping[str, float | tuple[float, float]] | None = None,
    found_only: bool = False,
    simplify: bool = False,
    scanmatch_bin_ms: float | None = None,
    map_sigma_deg: float | None = None,
    seed: int | None = None,
    min_amplitude_deg: float | None = None,
    hit_radius_deg: float | str | None = None,
    hit_angle_deg: float | None = None,
    latency_quantiles: int | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Comparison:
    """Test results against people's: measures, distributions and scanpaths.

    sources
        The reference is the first of people, or else the first.
    by
        The factors that make the conditions. By default, those that all share.
    where
        Keeps only these values, such as {"set_size": [4, 8]}.
    latency_ms, amplitude_deg
        Trials whose primary saccade lies outside (low, high) are left out.
    equivalence
        By measure, the difference that counts as none.

    The rest is as in `looknext compare --help`.
    """
    options = options_from(locals(), "sources", "progress")
    if not sources:
        raise InputError("compare() needs results to compare")
    runs = [run_of(source, "sources") for source in sources]
    with calling(options, progress) as call:
        native, tables = _native.compare(call, runs)
    return Comparison(native, tables, runs)
