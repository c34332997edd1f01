"""The one way we compile a kernel: serial, free of the GIL, and cached for the user."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import config as numba_config

from .cache import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """numba's cache misses edits in other files, so a kernel calls only its own file's kernels."""
    config: Any = numba_config
    theirs, config.CACHE_DIR = config.CACHE_DIR, str(cache_folder() / "kernels")
    try:
        compiler = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
        return cast(Function, compiler(function))
    finally:
        config.CACHE_DIR = theirs
