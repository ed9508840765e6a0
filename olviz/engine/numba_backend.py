"""Every use of Numba. `compiled.py` imports this when the first rule runs.

`tests/engine/test_compiling.py` fails if one of the private parts that are used here moves:

- `_nrt=False` stops it counting references to arrays in every round, and so from allocating.
- Its cache is replaced, to keep files apart and to survive one that was cut short.
"""

import pickle
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import caching, event
from numba.extending import register_jitable

_SETTINGS = vars(numba.config)
_USUAL = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
ENABLED = not _SETTINGS["DISABLE_JIT"]

compiling: list[object] = []
"""One item for each compilation under way."""
_registered: set[Callable[..., Any]] = set()


def jit(
    function: Callable[..., Any],
    helpers: Mapping[Callable[..., Any], dict[str, Any]],
    folder: Path | None,
) -> Any:
    """The compiled function, cached in the folder. `helpers` are those it calls, with options."""
    for helper in helpers.keys() - _registered:
        cast(Any, register_jitable)(**(_USUAL | helpers[helper]))(helper)
        _registered.add(helper)
    compiled = cast(Any, numba).njit(nogil=True, **_USUAL)(function)
    if folder:
        usual, _SETTINGS["CACHE_DIR"] = _SETTINGS["CACHE_DIR"], str(folder)
        try:
            compiled._cache = cast(Any, _Cache)(function)
        finally:
            _SETTINGS["CACHE_DIR"] = usual
    return compiled


class _Cache(caching.FunctionCache):
    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba would add the closure's functions, which differ from process to process."""
        return sig, codegen.magic_tuple()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return cast(Any, super()).load_overload(sig, target_context)
        except (EOFError, pickle.UnpicklingError):
            cast(Any, self).flush()
            return None


class _Watch(event.Listener):
    def on_start(self, event: object) -> None:
        compiling.append(None)

    def on_end(self, event: object) -> None:
        compiling.pop()


cast(Any, event).register("numba:compile", _Watch())
