"""Running experiments: for their trials, their displays, their power or a scorecard."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from . import _native
from ._calls import Progress, calling
from ._displays import Displays
from ._fitting import Fit
from ._frames import frame_of
from ._messages import InputError, in_python_terms, tell
from ._observer import ObserverChoice
from ._options import Experiment, PathLike, experiment_from, listed, options_from
from ._results import Results, Trials, load, run_of


def run(
    experiment: Experiment | None = None,
    *,
    subjects: int | None = None,
    seed: int | None = None,
    observer: ObserverChoice | None = None,
    parameters: Fit | PathLike | None = None,
    set: Mapping[str, Any] | None = None,
    trials_from: Trials | None = None,
    out: PathLike | None = None,
    force: bool = False,
    resume: bool = False,
    threads: int | None = None,
    progress: Progress = None,
) -> Results:
    """Run an experiment on virtual subjects.

    experiment
        The name of a bundled study, a file, or a dict that is shaped like the file.
    subjects, seed, observer, parameters
        In place of the experiment's own. `parameters` is a Fit or a parameter file.
    set
        Any other of its keys, such as {"observer.gain": 0.9, "repeats": 5}.
    trials_from
        Results whose trials are repeated, with their displays and start positions.
    out
        A folder to stream the trials into, with their report. Without it they stay in
        memory. `force` replaces earlier results, and `resume` continues a run that was
        interrupted.
    """
    options = options_from(locals(), "experiment", "trials_from", "progress")
    if resume and out is None:
        raise InputError("resume=True needs `out`, the folder of the run")
    design = experiment_from(experiment)
    recorded = None if trials_from is None else run_of(trials_from, "trials_from")
    with calling(options, progress) as call:
        if out is None:
            trials, request = _native.run(call, design, recorded)
            results = Results(trials, request=request)
        else:
            results = load(_native.run_into_folder(call, design, recorded))
    tell(results.notes)
    return results


def displays(
    experiment: Experiment, *, seed: int | None = None, set: Mapping[str, Any] | None = None
) -> Displays:
    """Check an experiment, and give one display of each of its conditions."""
    with calling(options_from(locals(), "experiment")) as call:
        return Displays(*_native.scenes_of_conditions(call, experiment_from(experiment)))


def power(
    experiment: Experiment,
    measure: str,
    *,
    contrast: str | Mapping[str, Iterable[Any]] | None = None,
    trend: str | Mapping[str, Iterable[Any]] | None = None,
    effect: float | None = None,
    where: Mapping[str, Any] | None = None,
    subjects: int | Iterable[int] | None = None,
    repeats: int | Iterable[int] | None = None,
    alpha: float | None = None,
    experiments: int | None = None,
    seed: int | None = None,
    observer: ObserverChoice | None = None,
    parameters: Fit | PathLike | None = None,
    set: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: Progress = None,
) -> pd.DataFrame:
    """How often a measure shows an effect, for each number of subjects and of repeats.

    contrast
        A factor with two levels, or {factor: (a, b)} for b minus a. Several factors in
        the dict, or "one:other", give their interaction.
    trend
        In its place: a factor, or {factor: levels}, for the slope over its values.
    effect
        The smallest effect of interest, in place of the model's.
    out
        A folder for the table, the plot and the report.

    The rest is as in `looknext power --help`. The frame's `attrs["text"]` has the
    finding in words, with its warnings.
    """
    options = options_from(locals(), "experiment", "progress")
    for tested in options.keys() & {"contrast", "trend"}:
        options[tested] = [b":".join(options[tested])]
    with calling(options, progress) as call:
        columns, text = _native.power(call, experiment_from(experiment))
    return frame_of(columns, simulated=True, text=in_python_terms(text))


def validate(
    studies: Experiment | Iterable[Experiment] = (),
    *,
    observer: ObserverChoice | None = None,
    subjects: int | None = None,
    seed: int | None = None,
    data: PathLike | None = None,
    parameters: Fit | PathLike | None = None,
    set: Mapping[str, Any] | None = None,
    out: PathLike | None = None,
    force: bool = False,
    threads: int | None = None,
    progress: Progress = None,
) -> pd.DataFrame:
    """An observer's scorecard: a row for each effect that is known from people.

    studies
        By default, all the bundled ones.
    data
        A folder of the public data sets, which adds likelihoods and pictures.
    out
        A folder for the table, the figures and the report.

    The frame's `attrs` have the `text`, the `notes`, and the `likelihoods` as a list of
    rows.
    """
    options = options_from(locals(), "studies", "progress")
    designs = [experiment_from(study) for study in listed(studies)]
    with calling(options, progress) as call:
        effects, likelihoods, notes, text = _native.validate(call, designs)
    return frame_of(
        effects,
        simulated=True,
        text=in_python_terms(text),
        notes=tell(notes),
        likelihoods=frame_of(likelihoods).to_dict("records"),
    )
