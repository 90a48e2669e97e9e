"""The likelihood of people's saccades."""

import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from . import _native
from ._calls import Progress, calling
from ._frames import Columns, frame_of
from ._messages import InputError, in_python_terms, tell
from ._observer import ObserverChoice
from ._options import Experiment, Names, PathLike, experiment_from, listed, options_from
from ._report import html_text
from ._results import Trials, run_of


class Fit:
    """Fitted parameters. Pass it as `parameters` to use them."""

    def __init__(self, native: _native.Fit, tables: Mapping[str, Columns]) -> None:
        self._native = native
        self.parameters: pd.DataFrame = frame_of(tables["parameters"])
        """Each fitted parameter with its mean, its 95% interval and its spread."""
        self.subjects: pd.DataFrame = frame_of(tables["subjects"])
        """The values of single people."""
        self.scores: pd.DataFrame = frame_of(tables["scores"])
        """Bits a saccade above chance. A missing condition stands for all."""
        self.notes: list[str] = tell(native.notes)

    def to_dict(self) -> dict[str, Any]:
        """The parameter file, without the record of the fit."""
        file = tomllib.loads(self._native.file)
        return {key: value for key, value in file.items() if key != "fit"}

    def save(self, out: PathLike, *, force: bool = False) -> Path:
        """Write the parameter file. `force` replaces a file that is there."""
        with calling(options_from(locals(), "self")) as call:
            return _native.save_fit(call, self._native)

    def __repr__(self) -> str:
        return in_python_terms(self._native.text).rstrip()

    def _repr_html_(self) -> str:
        return html_text(repr(self))


def fit(
    experiment: Experiment | Iterable[Experiment],
    people: Trials | Iterable[Trials],
    *,
    free: Names | None = None,
    shared: Names | None = None,
    separately: bool = False,
    folds: int | None = None,
    lapse: float | None = None,
    against: Names | None = None,
    observer: ObserverChoice | None = None,
    parameters: Fit | PathLike | None = None,
    set: Mapping[str, Any] | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> Fit:
    """Fit an observer's parameters to people's saccades.

    experiment, people
        One of each, or two lists of the same length for a joint fit.
    free
        The parameters to fit to each subject. By default, those that differ between
        subjects.
    shared
        Those to fit to all subjects at once.
    separately
        Fit each subject alone, without the pull of the population.
    folds
        Of the cross-validation: 5 by default, and 0 for none.
    against
        Other observers to fit and score on the same landings.
    """
    options = options_from(locals(), "experiment", "people", "progress")
    designs = [experiment_from(one) for one in listed(experiment)]
    sources = [people] if isinstance(people, pd.DataFrame) else listed(people)
    trials = [run_of(one, "people") for one in sources]
    if not designs or len(designs) != len(trials):
        raise InputError(
            f"each experiment needs its people; these are {len(designs)} and {len(trials)}"
        )
    with calling(options, progress) as call:
        return Fit(*_native.fit(call, list(zip(designs, trials, strict=True))))


def score(
    experiment: Experiment,
    people: Trials,
    *,
    observer: ObserverChoice | None = None,
    parameters: Fit | PathLike | None = None,
    set: Mapping[str, Any] | None = None,
    lapse: float | None = None,
    threads: int | None = None,
    progress: Progress = None,
) -> pd.DataFrame:
    """How likely an observer makes each of people's saccades. Nothing is fitted.

    A row has the subject, trial and saccade, and its latency_bits and landing_bits above
    chance. `lapse` is the share of saccades that is put down to chance, 0.02 by default.
    The frame's `attrs` have the `observer`, and `notes` on what was left out.
    """
    options = options_from(locals(), "experiment", "people", "progress")
    design, trials = experiment_from(experiment), run_of(people, "people")
    with calling(options, progress) as call:
        columns, model, notes = _native.score(call, design, trials)
    return frame_of(columns, simulated=trials.info.simulated, observer=model, notes=tell(notes))
