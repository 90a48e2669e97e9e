"""One observer on one picture."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._calls import calling
from ._frames import frame_of
from ._messages import InputError
from ._options import HasTable, Options, PathLike, listed, options_from
from ._pictures import Picture, Pixels, picture_from

_MAX_HISTORY = 10_000


def _fixations_of(history: ArrayLike | pd.DataFrame) -> list[list[float]]:
    """Rows of x, y and a duration, which may be NaN."""
    allowed = "allowed: rows of (x, y) or (x, y, duration_ms), or a frame with x_deg and y_deg"
    try:
        if isinstance(history, pd.DataFrame):
            timed = ["duration_ms"] if "duration_ms" in history else []
            history = history[["x_deg", "y_deg", *timed]]
        rows = np.array(history, dtype=float)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"history: {allowed}") from error
    if rows.size == 0:
        rows = np.zeros((1, 2))
    if rows.ndim != 2 or rows.shape[1] not in (2, 3):
        raise InputError(f"history: its shape is {rows.shape}; {allowed}")
    if len(rows) > _MAX_HISTORY:
        raise InputError(f"history: it has {len(rows)} fixations; allowed: {_MAX_HISTORY}")
    fixations: list[list[float]] = [[*row, np.nan][:3] for row in rows.tolist()]
    for index, (x, y, duration_ms) in enumerate(fixations):
        if not np.hypot(x, y) <= 90:
            raise InputError(
                f"history[{index}] = ({x:g}, {y:g}): allowed: within 90 degrees of the centre; "
                "positions are in degrees, not pixels"
            )
        if duration_ms < 0 or duration_ms > 60_000:
            raise InputError(f"history[{index}]: it lasts {duration_ms:g} ms; allowed: 0 to 60000")
    return fixations


class Observer:
    """A virtual subject with the population's mean parameters, or with those given.

    `parameters` is a Fit or a parameter file, and `objects` a file from `looknext train`.
    The other keywords are parameters, which `looknext.parameters(model)` lists.

    Positions are in degrees from the picture's centre, with y up. An image or a target is
    a file, or an array of grey, RGB or RGBA: bytes, or floats from 0 to 1. The methods
    share these keywords:

    targets
        Pictures of what is sought, at the image's scale. Their backdrop is removed.
        With none, viewing is free.
    target_deg
        The longer side of a target's picture, if it has another scale.
    pertinence
        From 0 to 1, for each target.
    background
        The colour beyond the image. By default, that of its border, or else black.
    """

    def __init__(
        self,
        model: str = "timed",
        *,
        parameters: HasTable | PathLike | None = None,
        objects: PathLike | None = None,
        **values: Any,
    ) -> None:
        self.model: str = model
        self._objects = objects
        given = {"parameters": parameters, **values}
        self._table = {"model": model} | {k: v for k, v in given.items() if v is not None}
        self._options = options_from({"set": self._table, "objects": objects})
        with calling(self._options) as call:
            self._values = dict(_native.parameter_values(call))

    @property
    def parameters(self) -> dict[str, Any]:
        """The value of each parameter."""
        return dict(self._values)

    def to_dict(self) -> dict[str, Any]:
        """As the table [observer] of an experiment."""
        if self._objects is not None:
            raise InputError("an experiment takes trained objects as objects.trained")
        return dict(self._table)

    def __repr__(self) -> str:
        given = {**self._table, "model": None, "objects": self._objects}
        keywords = "".join(f", {k}={v!r}" for k, v in given.items() if v is not None)
        return f"Observer({self.model!r}{keywords})"

    def _task(self, keywords: Mapping[str, Any]) -> tuple[Options, list[_native.Picture]]:
        options = options_from(keywords, "self", "image", "targets", "history")
        targets = keywords["targets"]
        is_one = isinstance(targets, np.ndarray) and targets.ndim < 4
        pictures = [picture_from(keywords["image"], "image")]
        for index, target in enumerate([targets] if is_one else listed(targets)):
            pictures.append(picture_from(target, f"targets[{index}]"))
        return options | self._options, pictures

    def scanpath(
        self,
        image: Picture,
        pixels_per_degree: float,
        *,
        targets: Iterable[Picture] = (),
        seed: int = 1,
        gaze: tuple[float, float] = (0, 0),
        max_saccades: int | None = None,
        target_deg: float | None = None,
        pertinence: Sequence[float] | None = None,
        background: str | None = None,
    ) -> pd.DataFrame:
        """A row for each simulated fixation, from `gaze` on.

        It ends with the observer's answer or, where there is none, after 12 saccades.
        The frame's `attrs` have the outcome and rt_ms.
        """
        options, pictures = self._task(locals())
        with calling(options) as call:
            columns, outcome, rt_ms = _native.scanpath(call, pictures)
        answered = None if np.isnan(rt_ms) else rt_ms
        return frame_of(columns, simulated=True, outcome=outcome, rt_ms=answered)

    def density(
        self,
        image: Picture,
        pixels_per_degree: float,
        *,
        history: ArrayLike | pd.DataFrame = ((0, 0),),
        targets: Iterable[Picture] = (),
        latency_ms: float | None = None,
        target_deg: float | None = None,
        pertinence: Sequence[float] | None = None,
        background: str | None = None,
    ) -> NDArray[np.float64]:
        """The chance of each pixel that the next saccade lands on it. The sum is 1.

        `history` has the fixations so far, the present one last: rows of (x, y) or
        (x, y, duration_ms), or a frame of fixations. Without durations, each lasts as
        long as is usual for the observer. With `latency_ms` the present fixation lasts
        that long. Without, it is the mean over the observer's latencies.
        """
        options, pictures = self._task(locals())
        with calling(options) as call:
            return np.asarray(_native.density(call, pictures, _fixations_of(history)))

    def proto_objects(
        self,
        image: Picture,
        pixels_per_degree: float,
        *,
        gaze: tuple[float, float] = (0, 0),
        targets: Iterable[Picture] = (),
        target_deg: float | None = None,
        background: str | None = None,
    ) -> pd.DataFrame:
        """A row for each proto-object that it forms from `gaze`: ellipse and features."""
        options, pictures = self._task(locals())
        with calling(options) as call:
            return frame_of(_native.proto_objects(call, pictures), simulated=True)

    def stages(
        self,
        image: Picture,
        pixels_per_degree: float,
        *,
        gaze: tuple[float, float] = (0, 0),
        targets: Iterable[Picture] = (),
        target_deg: float | None = None,
        background: str | None = None,
    ) -> dict[str, Pixels]:
        """The display and each stage of its perception from `gaze`, as RGB pictures."""
        options, pictures = self._task(locals())
        with calling(options) as call:
            return {name: np.asarray(array) for name, array in _native.stages(call, pictures)}


ObserverChoice: TypeAlias = str | Observer | Mapping[str, Any]
"""A name, an Observer, or a dict that is shaped like the table [observer]."""
