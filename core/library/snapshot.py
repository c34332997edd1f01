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
    rows: NDArray[np.uint8]  # [count, size]
    blocks: NDArray[np.uint8]  # [count // BLOCK_ROWS, size, BLOCK_ROWS]: the same, feature-major
    # Rows whose features could not be computed. They hold the mean of the others.
    failed: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))

    @property
    def count(self) -> int:
        return len(self.rows)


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
