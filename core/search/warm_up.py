"""Compiles the round's kernels ahead of time, so that no search waits for that."""

import sys
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import numpy as np

from ...features.cache import cache_folder
from ..disk import stamp


def compile_kernels() -> None:
    """Loading numba takes a while even with nothing to compile, so a marker file records it."""
    numba = find_spec("numba")
    sources = (
        Path(__file__).parents[1] / "ranking" / "kernels.py",
        Path(__file__).parents[1] / "values" / "gather.py",
        Path(__file__).parents[1] / "selection" / "kernels.py",
        Path((numba and numba.origin) or ""),
    )
    state = [sys.version, *(f"{path} {stamp(path)}" for path in sources)]
    mark = cache_folder() / "kernels" / f"ranking-{crc32(ascii(state).encode()):08x}.done"
    if not mark.exists():
        load_kernels()
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()


def load_kernels() -> None:
    """Have every kernel ready in this process, compiling any that is not cached."""
    from ..ranking import kernels
    from ..selection.kernels import sum_by_level
    from ..values.gather import gather, part_products

    blocks = np.zeros((1, 4, 4), np.uint8)
    blocks.flags.writeable = False
    values, rows, columns = np.ones((4, 4), np.float32), np.arange(4), np.arange(4, dtype=np.uint32)
    gather(blocks[0], rows, columns, values[0], values[0], values.copy(), rows, 0)
    sums = np.zeros((1, 1, 4), np.int32)
    kernels.scan(blocks, columns[:0], np.zeros((1, 0), np.int16), sums)
    kernels.best_sums(sums, sums[0, 0], values[0, :1], values.copy())
    kernels.weigh_families(values.copy(), np.zeros((4, 1, 1), np.float32), rows[:2], np.ones(1))
    part_products(blocks[0], rows, 0, values, np.empty((4, 4, 1), np.float32))
    sum_by_level(
        blocks[0].copy(), blocks[0, 0].copy(), blocks[0].copy(), np.ones((1, 1, 1), np.float32)
    )
    signs = np.frombuffer(bytes(8), np.uint64)[None]
    kernels.count_agreeing(signs, rows[:0], np.zeros(0, np.uint64), np.empty(64, np.uint8))
    kernels.best_ratio(values, values)
    kernels.diffuse(np.ones(4), kernels.nearest_neighbours(values, 2), values, 0.5, 1)
