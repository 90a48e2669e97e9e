"""Observers that are Python functions."""

import re
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._messages import InputError
from ._options import described
from ._pictures import Pixels

ObserverFunction: TypeAlias = Callable[
    [Pixels, float, list[tuple[float, float]], list[Pixels]], ArrayLike
]
"""f(image, pixels_per_degree, history, targets) -> a weight for each pixel."""

_functions: dict[str, ObserverFunction] = {}


def register_observer(name: str, function: ObserverFunction) -> None:
    """Make a function an observer, which then works wherever one is named.

    It is called as `function(image, pixels_per_degree, history, targets)`:

    image
        What is on the screen as the fixation begins: height x width x RGB, uint8.
    history
        The fixations so far as (x, y), in degrees from the centre with y up. The last
        is the present one.
    targets
        A picture of each thing that is sought, at the same scale. Empty in free viewing.

    It returns a weight for each pixel, height x width, on any scale. The next saccade
    lands in proportion to them. All zeros mean that there is nothing to look at yet.

    The result should depend on the arguments alone: looknext draws the landing, and
    reuses results. Calls come one at a time, on the thread that called looknext.
    Registering a name again replaces its function.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise InputError(f"name={name!r}: allowed: up to 64 letters, digits, _ and -")
    if not callable(function):
        raise InputError(f"function: allowed: a function; this is {described(function)}")
    taken = {known.lower(): known for known, _ in _native.observers()}.get(name.lower())
    if taken is not None and name not in _functions:
        raise InputError(f"name={name!r}: there is an observer {taken} already")
    _functions[name] = function
    if taken is None:
        _native.register_function(name)


def weights_from(
    name: str,
    image: _native.Array,
    pixels_per_degree: float,
    history: list[tuple[float, float]],
    targets: list[_native.Array],
) -> memoryview:
    """For the library: float32 up to 1, or empty if all are 0."""
    pixels = np.asarray(image)
    shape = pixels.shape[:2]
    result = _functions[name](
        pixels, pixels_per_degree, history, [np.asarray(target) for target in targets]
    )
    allowed = f"allowed: an array of the shape {shape}, with a weight for each pixel"
    try:
        weights = np.asarray(np.ma.filled(result, 0) if np.ma.isMA(result) else result)
    except ValueError as error:
        raise InputError(f"the observer {name} returned no array; {allowed}") from error
    if weights.ndim == 0 or weights.dtype.kind not in "buif":
        raise InputError(f"the result of the observer {name} is {described(result)}; {allowed}")
    if weights.shape != shape:
        raise InputError(f"the observer {name} returned the shape {weights.shape}; {allowed}")
    low, high = float(weights.min()), float(weights.max())
    if not 0 <= low <= high < np.inf:
        raise InputError(
            f"the observer {name} returned weights from {low:g} to {high:g}; allowed: finite "
            "and not negative (of a log density, return its exp)"
        )
    scaled = np.empty(shape if high > 0 else 0, np.float32)
    if high > 0:
        np.divide(weights, high, out=scaled, dtype=np.result_type(weights, np.float32))
    return scaled.data
