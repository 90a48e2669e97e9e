"""Displays as arrays."""

import math
import numbers
from collections.abc import Iterator

import numpy as np
import pandas as pd

from . import _native
from ._calls import calling
from ._frames import Columns, frame_of
from ._messages import InputError
from ._pictures import Pixels


class Displays:
    """A sequence of displays as an observer gets them: uniform in degrees, RGB, uint8.

    `displays[i]` draws one with all of its items, whenever they are shown.
    """

    def __init__(self, scenes: _native.Scenes, columns: Columns) -> None:
        self._scenes = scenes
        self.table: pd.DataFrame = frame_of(columns)
        """A row for each: its condition or its trial, and its pixels per degree."""
        self._indices = range(len(self.table))

    @property
    def pixels_per_degree(self) -> float:
        """The scale that all of them have."""
        scales = self.table["pixels_per_degree"].dropna().unique()
        if len(scales) != 1:
            raise InputError(f"these displays have {len(scales)} scales; `table` gives each one's")
        return float(scales[0])

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: int) -> Pixels:
        with calling() as call:
            return np.asarray(_native.draw(call, self._scenes, self._place(index), None))

    def __iter__(self) -> Iterator[Pixels]:
        return (self[index] for index in self._indices)

    def at(self, index: int, time_ms: float) -> Pixels:
        """What is on the screen at one moment."""
        if not isinstance(time_ms, numbers.Real) or math.isnan(time_ms):
            raise InputError(f"time_ms={time_ms!r}: allowed: a number")
        with calling() as call:
            return np.asarray(_native.draw(call, self._scenes, self._place(index), float(time_ms)))

    def targets(self, index: int) -> list[Pixels]:
        """A picture of each thing that is sought on it."""
        with calling() as call:
            pictures = _native.draw_targets(call, self._scenes, self._place(index))
        return [np.asarray(picture) for picture in pictures]

    def _place(self, index: int) -> int:
        if not isinstance(index, numbers.Integral):
            raise TypeError("a display is chosen by a whole number")
        if not -len(self) <= index < len(self):
            raise IndexError(f"there are {len(self)} displays")
        return self._indices[index]

    def __repr__(self) -> str:
        return f"{len(self)} displays\n{self.table}"
