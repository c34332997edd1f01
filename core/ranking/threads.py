"""A round shares its work among its own threads, each with a single-threaded BLAS."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_lock = threading.Lock()
_rounds = 0
_limit: Any = None


def shared_out(job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Run jobs side by side. A job must not call this itself."""
    return list(_pool().map(job, items))


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """BLAS's idle threads spin, and would take a core from ours. The last round out restores it."""
    global _rounds, _limit
    with _lock:
        _limit = _limit if _rounds else _libraries().limit(limits=1, user_api="blas")
        _rounds += 1
    try:
        yield
    finally:
        with _lock:
            _rounds -= 1
            if not _rounds:
                _limit.restore_original_limits()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, 8), "morelike-round")


if hasattr(os, "register_at_fork"):  # a forked child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
