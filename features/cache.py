"""Where models and compiled kernels are kept."""

import os
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("MORELIKE_CACHE") or _system_cache())


@cache
def _system_cache() -> Path:
    return user_cache_path("morelike", appauthor=False)
