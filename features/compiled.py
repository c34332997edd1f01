"""Compiles kernels with numba: serial, free of the GIL, and cached for the user."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import config as numba_config
from numba.core.caching import FunctionCache

from .cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


class _SelfRepairingCache(FunctionCache):
    """Compiles again when a cache file is empty or cut off, as a power cut can leave it."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes may raise anything
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except Exception:  # saving reads the index file first
            self.flush()
            super().save_overload(sig, data)


def kernel(function: Function) -> Function:
    """numba's cache misses edits in other files, so a kernel calls only its own file's kernels."""
    config: Any = numba_config
    theirs, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder() / "kernels")
    try:
        compiled: Any = numba.njit(nogil=True, fastmath=True, error_model="numpy")(function)
        compiled._cache = _SelfRepairingCache(function)  # what `cache=True` does, with our class
        return cast(Function, compiled)
    finally:
        config.CACHE_DIR = theirs
