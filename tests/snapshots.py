"""Snapshots made straight from codes."""

import numpy as np

from morelike.core.library.snapshot import BLOCK_ROWS, MatrixView, Snapshot
from morelike.features.sets import SETS


def matrix_view(codes, feature_set=SETS["look"]):
    codes = np.ascontiguousarray(codes, np.uint8)
    count, size = codes.shape
    whole = codes[: count - count % BLOCK_ROWS].reshape(-1, BLOCK_ROWS, size)
    blocks = np.ascontiguousarray(whole.transpose(0, 2, 1))
    blocks.flags.writeable = False
    return MatrixView(feature_set, codes, blocks)


def look_snapshot(codes, keys=None, live=None):
    if keys is None:
        keys = np.random.default_rng(0).integers(2**64, size=len(codes), dtype=np.uint64)
    live = np.ones(len(codes), bool) if live is None else live
    return Snapshot(keys, live, {"look": matrix_view(codes)})
