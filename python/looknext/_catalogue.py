"""What looknext brings along."""

import tomllib
from typing import Any

import pandas as pd

from . import _native
from ._frames import frame_of
from ._messages import translated_errors
from ._options import encoded, text_of


def studies() -> dict[str, str]:
    """The bundled studies, each with a line on what it shows."""
    return _native.studies()


def study(name: str) -> dict[str, Any]:
    """A bundled study as a dict, to change and to run."""
    with translated_errors():
        return tomllib.loads(_native.study(encoded(text_of(name, "name"))))


def observers() -> dict[str, str]:
    """The observers, each with a line on what it is. The first is the default."""
    return dict(_native.observers())


def parameters(observer: str = "timed") -> pd.DataFrame:
    """An observer's parameters: unit, default, spread, range, meaning and source."""
    with translated_errors():
        return frame_of(_native.parameter_table(encoded(text_of(observer, "observer"))))
