"""The per-pixel loops of `look`. Planes are float32, rows first; histograms sum to one."""

import numpy as np

from ..compiled import kernel

_LEVELS = np.arange(256) / 255
LINEAR_LIGHT = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)
# sRGB to XYZ, over the D65 white.
TO_XYZ = np.array(
    [[0.412453, 0.357580, 0.180423], [0.212671, 0.715160, 0.072169], [0.019334, 0.119193, 0.950227]]
) / np.array([[0.95047], [1.0], [1.08883]])
CURVE_STEPS = 4096
_LIGHT = np.arange(CURVE_STEPS + 2) / CURVE_STEPS
LAB_CURVE = np.where(_LIGHT > 0.008856, np.cbrt(_LIGHT), 7.787 * _LIGHT + 16 / 116)


def _lab_curve(light: float) -> float:
    place = light * CURVE_STEPS
    below = int(place)
    return LAB_CURVE[below] + (place - below) * (LAB_CURVE[below + 1] - LAB_CURVE[below])


def lab_planes(rgb: np.ndarray) -> np.ndarray:
    """CIELAB planes (3, h, w) of sRGB bytes (h, w, 3)."""
    lab = np.empty((3, *rgb.shape[:2]), np.float32)
    _convert_to_lab(rgb, lab)
    return lab


@kernel("uint8[:,:,:], float32[:,:,:]")
def _convert_to_lab(rgb: np.ndarray, lab: np.ndarray) -> None:
    height, width, _ = rgb.shape
    for y in range(height):
        for x in range(width):
            red = LINEAR_LIGHT[rgb[y, x, 0]]
            green = LINEAR_LIGHT[rgb[y, x, 1]]
            blue = LINEAR_LIGHT[rgb[y, x, 2]]
            fx = _lab_curve(TO_XYZ[0, 0] * red + TO_XYZ[0, 1] * green + TO_XYZ[0, 2] * blue)
            fy = _lab_curve(TO_XYZ[1, 0] * red + TO_XYZ[1, 1] * green + TO_XYZ[1, 2] * blue)
            fz = _lab_curve(TO_XYZ[2, 0] * red + TO_XYZ[2, 1] * green + TO_XYZ[2, 2] * blue)
            lab[0, y, x] = 116 * fy - 16
            lab[1, y, x] = 500 * (fx - fy)
            lab[2, y, x] = 200 * (fy - fz)


def soft_palette(
    tone: np.ndarray, ring: np.ndarray, hue: np.ndarray, weights: np.ndarray, shape: tuple
) -> np.ndarray:
    """Histogram (tones, 1 + rings * hues) of pixels given as fractional bin numbers.

    Each pixel is shared among the bins around it. Ring 0 is grey, and has no hue.
    """
    tones, rings, hues = shape
    bins = np.zeros((tones + 1, rings + 2, hues))
    _share_among_bins(tone, ring, hue, weights, bins)
    palette = np.column_stack([bins[:-1, 0].sum(axis=1), bins[:-1, 1:-1].reshape(tones, -1)])
    return palette / max(palette.sum(), 1e-9)


@kernel("float64[:], float64[:], float64[:], float64[:], float64[:,:,:]")
def _share_among_bins(
    tone: np.ndarray, ring: np.ndarray, hue: np.ndarray, weights: np.ndarray, bins: np.ndarray
) -> None:
    hues = np.uint32(bins.shape[2])
    for pixel in range(len(tone)):
        t, r, h = int(tone[pixel]), int(ring[pixel]), int(hue[pixel])
        past_t, past_r, past_h = tone[pixel] - t, ring[pixel] - r, hue[pixel] - h
        this_hue, next_hue = np.uint32(h) % hues, np.uint32(h + 1) % hues
        for up in range(2):
            for out in range(2):
                share = weights[pixel] * (past_t if up else 1 - past_t)
                share *= past_r if out else 1 - past_r
                bins[t + up, r + out, this_hue] += share * (1 - past_h)
                bins[t + up, r + out, next_hue] += share * past_h


def co_occurrence(levels: np.ndarray, count: int, down: int, across: int) -> np.ndarray:
    """The symmetric grey-level co-occurrence matrix (count, count) for one offset."""
    pairs = np.zeros((count, count), np.int64)
    _count_pairs(levels, down, across, pairs)
    return (pairs + pairs.T) / (2 * pairs.sum())


@kernel("uint8[:,:], int64, int64, int64[:,:]")
def _count_pairs(levels: np.ndarray, down: int, across: int, pairs: np.ndarray) -> None:
    for y in range(levels.shape[0] - down):
        for x in range(levels.shape[1] - across):
            pairs[levels[y, x], levels[y + down, x + across]] += 1


def binary_patterns(plane: np.ndarray, margin: float) -> np.ndarray:
    """Histogram of the 256 local binary patterns on a circle of radius one, borders left out.

    A bit is set where that neighbour exceeds the pixel by `margin`. Bit 0 is to the right, and
    the others follow anticlockwise.
    """
    height, width = plane.shape
    counts = np.zeros(256, np.int64)
    _count_patterns(plane, margin, counts, np.empty(width - 2, np.uint32))
    return counts / ((height - 2) * (width - 2))


@kernel("float32[:,:], float64, int64[:], uint32[:]")
def _count_patterns(
    plane: np.ndarray, margin: float, counts: np.ndarray, codes: np.ndarray
) -> None:
    height, width = plane.shape
    # Bilinear weights of a diagonal neighbour.
    far, side, least = np.float32(0.5), np.float32(0.20710678), np.float32(margin)
    for y in range(1, height - 1):
        above, row, below = plane[y - 1], plane[y], plane[y + 1]
        for x in range(width - 2):
            centre = row[x + 1]
            right, left = row[x + 2] - centre, row[x] - centre
            up, down = above[x + 1] - centre, below[x + 1] - centre
            codes[x] = (
                (right >= least)
                + 2 * (far * (above[x + 2] - centre) + side * (up + right) >= least)
                + 4 * (up >= least)
                + 8 * (far * (above[x] - centre) + side * (up + left) >= least)
                + 16 * (left >= least)
                + 32 * (far * (below[x] - centre) + side * (down + left) >= least)
                + 64 * (down >= least)
                + 128 * (far * (below[x + 2] - centre) + side * (down + right) >= least)
            )
        for code in codes:
            counts[code] += 1


def direction_cells(
    strength: np.ndarray, direction: np.ndarray, cells: int, directions: int
) -> np.ndarray:
    """Mean edge strength (cells, cells, directions), shared between neighbouring directions."""
    sums = np.zeros((cells, cells, directions + 2))
    _sum_directions(strength, direction, sums)
    sums[:, :, :2] += sums[:, :, directions:]
    return sums[:, :, :directions] / (len(strength) // cells) ** 2


@kernel("float32[:,:], float32[:,:], float64[:,:,:]")
def _sum_directions(strength: np.ndarray, direction: np.ndarray, sums: np.ndarray) -> None:
    side = len(strength) // len(sums)
    for y in range(len(strength)):
        for column in range(len(sums)):
            cell = sums[y // side, column]
            for x in range(column * side, (column + 1) * side):
                below = int(direction[y, x])
                past = direction[y, x] - below
                cell[below] += strength[y, x] * (1 - past)
                cell[below + 1] += strength[y, x] * past


def direction_turns(strength: np.ndarray, direction: np.ndarray, reach: int) -> np.ndarray:
    """Histogram of the angle between edges `reach` apart, in five steps from 0 to 90 degrees.

    `direction` counts eighths of a half turn. A pair weighs as much as its weaker edge.
    """
    turns = np.zeros(5)
    _sum_turns(strength, direction, reach, turns)
    return turns / max(turns.sum(), 1e-9)


@kernel("float32[:,:], float32[:,:], int64, float64[:]")
def _sum_turns(strength: np.ndarray, direction: np.ndarray, reach: int, turns: np.ndarray) -> None:
    for down, across in ((0, reach), (reach, 0)):
        for y in range(strength.shape[0] - down):
            for x in range(strength.shape[1] - across):
                turn = abs(direction[y, x] - direction[y + down, x + across])
                weight = min(strength[y, x], strength[y + down, x + across])
                turns[int(min(turn, 8 - turn) + 0.5)] += weight
