"""Users' pictures as the library's."""

import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._messages import InputError
from ._options import PathLike, described, text_of

Picture: TypeAlias = ArrayLike | PathLike
"""A file, a Pillow image, or an array of height x width with grey, RGB or RGBA.

Bytes run to 255, uint16 to 65535, and floats to 1 or, if some exceed 2, to 255.
"""
Pixels: TypeAlias = NDArray[np.uint8]
"""Height x width x RGB, top row first."""


def _as_bytes(array: NDArray[Any], name: str) -> Pixels:
    if array.dtype == np.uint8 or array.size == 0:
        return array.astype(np.uint8, copy=False)
    if array.dtype.kind not in "buif":
        raise InputError(f"{name}: allowed: an array of numbers; this holds {array.dtype}")
    low, high = float(array.min()), float(array.max())
    rounding = 1e-3
    if array.dtype.kind == "u" and array.dtype.itemsize == 2:
        white = 65535
    else:
        white = 1 if array.dtype.kind in "bf" and high <= 2 else 255
    if not -rounding <= low <= high <= white + rounding:
        raise InputError(
            f"{name}: its values run from {low:g} to {high:g}; allowed: 0 to 255, "
            "or for floats 0 to 1"
        )
    scaled: NDArray[np.float32] = np.multiply(array, 255 / white, dtype=np.float32)
    return scaled.round().astype(np.uint8)


def picture_from(given: Any, name: str) -> _native.Picture:
    if isinstance(given, str | os.PathLike):
        return _native.Picture(text_of(given, name))
    # The array of such a Pillow image would hold indices, or other channels.
    if hasattr(given, "getbands") and given.mode not in ("L", "F", "I", "I;16"):
        given = given.convert("RGBA")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name}: not an array: {error}") from None
    if array.ndim == 0:
        raise InputError(f"{name}: allowed: an array or a path; this is {described(given)}")
    if array.ndim == 2:
        array = array[:, :, np.newaxis]
    if array.ndim != 3 or not 1 <= array.shape[2] <= 4:
        raise InputError(
            f"{name}: its shape is {array.shape}; allowed: (height, width) for grey, "
            "or (height, width, 3 or 4) for RGB or RGBA"
        )
    _native.check_picture_size(name, array.shape[1], array.shape[0])
    if array.shape[2] == 2:
        array = array[:, :, [0, 0, 0, 1]]
    return _native.Picture(name, np.ascontiguousarray(_as_bytes(array, name)).data)
