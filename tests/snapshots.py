"""Snapshots made straight from codes."""

import numpy as np

from morelike.core.library.snapshot import BLOCK_ROWS, MatrixView, Snapshot, as_block, block_lines
from morelike.features.sets import SETS


def matrix_view(codes, feature_set=SETS["look"]):
    codes = np.ascontiguousarray(codes, np.uint8)
    whole = range(0, len(codes) - BLOCK_ROWS + 1, BLOCK_ROWS)
    blocks = [as_block(feature_set, codes[start : start + BLOCK_ROWS]) for start in whole]
    blocks = np.array(blocks, np.uint8).reshape(-1, block_lines(feature_set), BLOCK_ROWS)
    blocks.flags.writeable = False
    return MatrixView(feature_set, codes, blocks)


def look_snapshot(codes, keys=None, live=None):
    if keys is None:
        keys = np.random.default_rng(0).integers(2**64, size=len(codes), dtype=np.uint64)
    live = np.ones(len(codes), bool) if live is None else live
    return Snapshot(keys, live, {"look": matrix_view(codes)})
