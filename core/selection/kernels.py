"""The selectors' compiled loop."""

import numpy as np

from ...features.compiled import kernel


@kernel("uint8[:,:], uint8[:], uint8[:,:], float32[:,:,:], float32[:,:]")
def sum_by_level(
    codes: np.ndarray, kinds: np.ndarray, levels: np.ndarray, tables: np.ndarray, sums: np.ndarray
) -> None:
    """Set `sums[f]` to the photos' sum of `tables[kind, levels[f, code]]`, which are four terms."""
    for f in range(len(levels)):
        a = b = c = d = np.float32(0)
        for photo in range(len(codes)):
            terms = tables[kinds[photo], levels[f, codes[photo, f]]]
            a, b, c, d = a + terms[0], b + terms[1], c + terms[2], d + terms[3]
        sums[f, 0], sums[f, 1], sums[f, 2], sums[f, 3] = a, b, c, d
