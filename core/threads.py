"""Shares numeric work among our own threads, each with a single-threaded BLAS."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

THREADS = min(os.cpu_count() or 1, 8)

_lock = threading.Lock()
_rounds = 0
_limit: Any = None


def shared_out(job: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Run jobs side by side. The caller takes its share: waking a thread costs as much as a job."""
    waiting = deque(enumerate(items))
    results: list[Any] = [None] * len(waiting)

    def work() -> None:
        while True:
            try:
                place, item = waiting.popleft()
            except IndexError:
                return
            results[place] = job(item)

    helpers = [_pool().submit(work) for _ in range(min(THREADS, len(results)) - 1)]
    try:
        work()
    finally:
        waiting.clear()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
    return results


def side_by_side(*jobs: Callable[[], Any]) -> list[Any]:
    return shared_out(lambda job: job(), jobs)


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
    return ThreadPoolExecutor(THREADS, "morelike-numeric")


if hasattr(os, "register_at_fork"):  # a forked child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
