"""The wavelet paper's norms, and the byte that stores each."""

import numpy as np

# On 128 px of bytes, a Haar norm is zero or lies between these two.
SMALLEST_NORM = 0.5
LARGEST_NORM = 2 * 255 * 8
NORM_OF_CODE = np.concatenate([[0], np.geomspace(SMALLEST_NORM, LARGEST_NORM, 255)])


def wavelet_norms(rgb: np.ndarray) -> np.ndarray:
    """For each channel, the row norms of LL and LH and the column norms of HL: (3, 3, side / 2)."""
    import pywt  # a search needs only NORM_OF_CODE

    # Not `dwt2`, which takes twice as long: PyWavelets is quick along contiguous lines alone.
    low, high = pywt.dwt(np.ascontiguousarray(rgb.transpose(2, 1, 0), np.float32), "haar")
    low, high = (np.ascontiguousarray(each.transpose(0, 2, 1)) for each in (low, high))
    (low_low, high_low), (low_high, _) = pywt.dwt(low, "haar"), pywt.dwt(high, "haar")
    bands = np.stack([low_low, low_high, high_low.transpose(0, 2, 1)], axis=1)
    return np.sqrt(np.einsum("...i,...i", bands, bands))


def norm_codes(norms: np.ndarray) -> np.ndarray:
    """Zero stays zero, and every other norm is kept to within 2%."""
    ratio = np.log(np.maximum(norms, SMALLEST_NORM) / SMALLEST_NORM)
    codes = 1 + np.rint(254 * ratio / np.log(LARGEST_NORM / SMALLEST_NORM))
    return np.where(norms < SMALLEST_NORM / 2, 0, codes).astype(np.uint8)
