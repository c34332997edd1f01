"""Snapshots made straight from `look` codes."""

import numpy as np

from morelike.core.library.snapshot import BLOCK_ROWS, MatrixView, Snapshot


def look_snapshot(codes, keys=None, live=None):
    codes = np.ascontiguousarray(codes, np.uint8)
    count, size = codes.shape
    blocks = codes[: count - count % BLOCK_ROWS].reshape(-1, BLOCK_ROWS, size).transpose(0, 2, 1)
    if keys is None:
        keys = np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)
    live = np.ones(count, bool) if live is None else live
    return Snapshot(keys, live, {"look": MatrixView(codes, blocks)})
