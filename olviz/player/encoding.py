"""A scene as JSON for the player, with its arrays packed the way plotly.js packs them."""

import base64
import dataclasses
import json
import math
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SMALL = 1_024
"""An array with no more entries than this keeps all of its digits."""


def encode(scene: object) -> str:
    """The JSON that `web/types.d.ts` and `web/picture-types.d.ts` describe."""
    return json.dumps(_plain(scene), ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def _plain(value: Any) -> Any:
    if isinstance(value, str | int):  # most values are, so this comes first
        return value
    if isinstance(value, np.ndarray):
        return _packed(value)
    if isinstance(value, np.generic):
        return _plain(value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else math.copysign(sys.float_info.max, value)
    if dataclasses.is_dataclass(value):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"kind": type(value).__name__} | _plain(fields)
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return value


def _packed(array: NDArray[Any]) -> dict[str, str]:
    dtype = _narrowest(array)
    return {
        "dtype": dtype,
        "shape": ",".join(map(str, array.shape)),
        "bdata": base64.b64encode(array.astype(f"<{dtype}").tobytes()).decode(),
    }


def _narrowest(array: NDArray[Any]) -> str:
    """The smallest type that keeps whole numbers exact, and seven digits of the others."""
    if array.dtype.kind in "biu":
        low, high = int(array.min(initial=0)), int(array.max(initial=0))
        fits = (t for t in ("u1", "i2", "i4") if np.iinfo(t).min <= low <= high <= np.iinfo(t).max)
        return next(fits, "f8")
    if array.size <= _SMALL:
        return "f8"
    size = np.abs(array)
    extreme = ((size > 1e37) & (size < np.inf)) | ((size < 1e-37) & (size > 0))
    return "f8" if extreme.any() else "f4"
