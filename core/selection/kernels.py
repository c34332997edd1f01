"""The selectors' compiled loop."""

import numpy as np

from ...features.compiled import kernel


@kernel
def sum_by_level(
    codes: np.ndarray, kinds: np.ndarray, levels: np.ndarray, tables: np.ndarray
) -> np.ndarray:
    """For each feature f, the sum over the photos of `tables[kind, levels[f, code]]`."""
    sums = np.zeros((len(levels), tables.shape[2]), np.float32)
    for f in range(len(levels)):
        for photo in range(len(codes)):
            terms = tables[kinds[photo], levels[f, codes[photo, f]]]
            for t in range(len(terms)):
                sums[f, t] += terms[t]
    return sums
