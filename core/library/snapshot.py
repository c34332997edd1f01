"""What a round computes on: the committed features of a collection, as plain arrays."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...features.sets import FeatureSet

BLOCK_ROWS = 4096


@dataclass(frozen=True, eq=False)
class MatrixView:
    """One set's codes for the first `count` rows."""

    feature_set: FeatureSet
    rows: NDArray[np.uint8]  # [count, row_bytes]: the features, then any parts and their boxes
    blocks: NDArray[np.uint8]  # [count // BLOCK_ROWS, block_lines, BLOCK_ROWS]: see `as_block`
    # Rows whose features could not be computed. They hold the mean of the others.
    failed: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))

    @property
    def count(self) -> int:
        return len(self.rows)

    def has(self, rows: NDArray[np.integer]) -> NDArray[np.bool_]:
        return (rows < self.count) & ~np.isin(rows, self.failed)

    @property
    def features(self) -> NDArray[np.uint8]:
        return self.rows[:, : self.feature_set.size]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A row is one distinct content: copies of a photo share it."""

    keys: NDArray[np.uint64]  # from the content alone, for breaking ties and picking samples
    live: NDArray[np.bool_]  # whether a searchable file has this content; others may be all zero
    matrices: dict[str, MatrixView]  # a set that covers no row is absent

    @property
    def sets(self) -> dict[str, FeatureSet]:
        """The sets as stored in this collection. They may differ from those in `SETS`."""
        return {name: matrix.feature_set for name, matrix in self.matrices.items()}

    @property
    def usual_sets(self) -> list[str]:
        """Those that a search uses unless it names some."""
        return [name for name, each in self.sets.items() if not each.is_own]


def block_lines(feature_set: FeatureSet) -> int:
    parts = feature_set.parts
    return feature_set.size + (parts.count * parts.size // 8 if parts and parts.scanned else 0)


def as_block(feature_set: FeatureSet, rows: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Up to BLOCK_ROWS rows as the scans read them: a line for each feature, then the parts' signs.

    The signs are bits [component, part, row], so that a scan reads only the components it needs.
    """
    size, parts = feature_set.size, feature_set.parts
    block = np.zeros((block_lines(feature_set), BLOCK_ROWS), np.uint8)
    for start in range(0, len(rows), 64):  # in strips, which the cache can hold
        strip = rows[start : start + 64, :size]
        block[:size, start : start + len(strip)] = strip.T
    if parts and parts.scanned:
        signs = np.zeros((BLOCK_ROWS // 8, parts.count * parts.size), np.uint8)
        for bit in range(8):
            codes = rows[bit::8, size : size + signs.shape[1]]
            signs[: len(codes)] |= (codes & 128) >> (7 - bit)
        block[size:] = signs.reshape(-1, parts.count, parts.size).T.reshape(-1, BLOCK_ROWS)
    return block
