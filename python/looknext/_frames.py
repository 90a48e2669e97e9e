"""The library's tables as pandas frames."""

import re
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native

Columns: TypeAlias = list[tuple[str, _native.Array, list[str] | None]]

_ALWAYS_TEXT = frozenset({"scene_id", "text", "people", "model", "default"})
_WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,17})")
_NUMBER = re.compile(r"-?((0|[1-9][0-9]{0,14})(\.[0-9]*)?|\.[0-9]+)(e[-+]?[0-9]+)?|-?inf|")


def _typed(name: str, levels: list[str]) -> NDArray[Any]:
    """Numbers or booleans where that keeps the levels apart; 007 stays text."""
    if levels and name not in _ALWAYS_TEXT:
        if set(levels) <= {"true", "false"}:
            return np.array([level == "true" for level in levels])
        if all(map(_WHOLE.fullmatch, levels)) and "-0" not in levels:
            return np.array([int(level) for level in levels])
        if all(map(_NUMBER.fullmatch, levels)):
            numbers = [float(level or "nan") for level in levels]
            if len(set(numbers)) == len(levels):
                return np.array(numbers)
    return np.array([level or np.nan for level in levels], dtype=object)


def frame_of(columns: Columns, **attrs: object) -> pd.DataFrame:
    """`attrs` is what the frame says of itself, such as whether it is simulated."""
    data = {
        name: np.asarray(values) if levels is None else _typed(name, levels)[np.asarray(values)]
        for name, values, levels in columns
    }
    frame = pd.DataFrame(data, copy=False)
    frame.attrs.update(attrs.items())
    return frame
