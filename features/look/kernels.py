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


def soft_palettes(
    tone: np.ndarray, ring: np.ndarray, hue: np.ndarray, weights: np.ndarray, shape: tuple
) -> np.ndarray:
    """Histograms (weightings, tones, 1 + rings * hues) of pixels given as fractional bin numbers.

    `weights` is (pixels, weightings). Each pixel is shared among the bins around it. Ring 0 is
    grey, and has no hue.
    """
    tones, rings, hues = shape
    bins = np.zeros((weights.shape[1], tones + 1, rings + 2, hues))
    _share_among_bins(tone, ring, hue, weights, bins)
    greys, tints = bins[:, :-1, 0].sum(axis=2), bins[:, :-1, 1:-1].reshape(len(bins), tones, -1)
    palettes = np.dstack([greys, tints])
    return palettes / np.maximum(palettes.sum(axis=(1, 2), keepdims=True), 1e-9)


@kernel("float64[:], float64[:], float64[:], float64[:,:], float64[:,:,:,:]")
def _share_among_bins(
    tone: np.ndarray, ring: np.ndarray, hue: np.ndarray, weights: np.ndarray, bins: np.ndarray
) -> None:
    hues = np.uint32(bins.shape[3])
    for pixel in range(len(tone)):
        t, r, h = np.uint32(tone[pixel]), np.uint32(ring[pixel]), np.uint32(hue[pixel])
        past_t, past_r, past_h = tone[pixel] - t, ring[pixel] - r, hue[pixel] - h
        this_hue, next_hue = np.uint32(h) % hues, np.uint32(h + 1) % hues
        for each in range(len(bins)):
            for up in range(2):
                for out in range(2):
                    share = weights[pixel, each] * (past_t if up else 1 - past_t)
                    share *= past_r if out else 1 - past_r
                    bins[each, t + up, r + out, this_hue] += share * (1 - past_h)
                    bins[each, t + up, r + out, next_hue] += share * past_h


def co_occurrences(levels: np.ndarray, count: int, reaches: tuple[int, ...]) -> np.ndarray:
    """Symmetric grey-level co-occurrence matrices (reaches, 2, count, count): across, and down."""
    pairs = np.zeros((len(reaches), 2, count, count), np.int64)
    _count_pairs(levels, np.array(reaches, np.int64), pairs)
    return (pairs + pairs.swapaxes(2, 3)) / (2 * pairs.sum(axis=(2, 3), keepdims=True))


@kernel("uint8[:,:], int64[:], int64[:,:,:,:]")
def _count_pairs(levels: np.ndarray, reaches: np.ndarray, pairs: np.ndarray) -> None:
    for each, reach in enumerate(reaches):
        for way, (down, across) in enumerate(((0, reach), (reach, 0))):
            counts = pairs[each, way]
            for y in range(len(levels) - down):
                here, there = levels[y], levels[y + down, across:]
                for x in range(len(there)):
                    counts[here[x], there[x]] += 1


def binary_patterns(
    planes: np.ndarray, channels: tuple[int, ...], margins: tuple[float, ...]
) -> np.ndarray:
    """Histograms (channels, 256) of local binary patterns of radius one, borders left out.

    A bit is set where that neighbour exceeds the pixel by the channel's margin. Bit 0 is to the
    right, and the others follow anticlockwise.
    """
    _, height, width = planes.shape
    counts, codes = np.zeros((len(channels), 256), np.int64), np.empty(height * width, np.uint8)
    flat = planes.reshape(len(planes), -1)
    _count_patterns(flat, width, np.array(channels), np.array(margins, np.float32), counts, codes)
    return counts / ((height - 2) * (width - 2))


@kernel("float32[:,:], int64, int64[:], float32[:], int64[:,:], uint8[:]")
def _count_patterns(
    planes: np.ndarray,
    width: int,
    channels: np.ndarray,
    margins: np.ndarray,
    counts: np.ndarray,
    codes: np.ndarray,
) -> None:
    for each, channel in enumerate(channels):
        _code_patterns(planes[channel], width, margins[each], codes)
        for start in range(0, len(codes) - 2 * width, width):
            for code in codes[start : start + width - 2]:
                counts[each, code] += 1


def _code_patterns(pixels: np.ndarray, width: int, least: float, codes: np.ndarray) -> None:
    far, side = np.float32(0.5), np.float32(0.20710678)  # a diagonal neighbour's bilinear weights
    above, row, below = pixels, pixels[width:], pixels[2 * width :]
    for x in range(len(below) - 2):  # all rows as one, which vectorises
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


def direction_turns(
    strength: np.ndarray, direction: np.ndarray, reaches: tuple[int, ...]
) -> np.ndarray:
    """Histograms (reaches, 5) of the angle between edges so far apart, from 0 to 90 degrees.

    `direction` counts eighths of a half turn. A pair weighs as much as its weaker edge.
    """
    turns = np.zeros((len(reaches), 5))
    _sum_turns(strength, direction, np.array(reaches), turns)
    return turns / np.maximum(turns.sum(axis=1, keepdims=True), 1e-9)


@kernel("float32[:,:], float32[:,:], int64[:], float64[:,:]")
def _sum_turns(
    strength: np.ndarray, direction: np.ndarray, reaches: np.ndarray, turns: np.ndarray
) -> None:
    for each, reach in enumerate(reaches):
        for down, across in ((0, reach), (reach, 0)):
            for y in range(len(strength) - down):
                here, there = direction[y], direction[y + down, across:]
                own, other = strength[y], strength[y + down, across:]
                for step in range(turns.shape[1]):  # a pass for each, because a sum vectorises
                    total = np.float32(0)
                    for x in range(len(there)):
                        turn = abs(here[x] - there[x])
                        nearest = np.int32(min(turn, np.float32(8) - turn) + np.float32(0.5))
                        total += min(own[x], other[x]) * np.float32(nearest == np.int32(step))
                    turns[each, step] += total
