"""Colour: histograms, a correlogram and layout moments, in CIELAB."""

from functools import cache

import numpy as np

from .kernels import co_occurrences, soft_palettes
from .names import BROAD_TINTS, BROAD_TONES, HUES, TONES
from .planes import cell_means, log_scale

CHROMA_RINGS = (2.0, 14.0, 45.0)  # grey, muted, vivid
BROAD_HUE_ANGLES = (25, 60, 95, 135, 195, 260, 305, 345)  # of BROAD_TINTS, after grey
PATCH_REACHES = (1, 5)


def colour_groups(lab: np.ndarray) -> dict[str, np.ndarray]:
    """Measure CIELAB planes (3, side, side). Every value lies in [0, 1]."""
    lightness, red_green, yellow_blue = lab.reshape(3, -1)
    chroma = np.sqrt(red_green**2 + yellow_blue**2)
    angle = np.degrees(np.arctan2(yellow_blue, red_green))
    angle[angle < 0] += 360
    tone = np.clip((lightness - 10) / 80, 0, 1)
    ring = np.interp(chroma, CHROMA_RINGS, (0, 1, 2))
    (palette,) = soft_palettes(
        tone * np.float64(len(TONES) - 1),
        ring,
        angle * np.float64(len(HUES) / 360),
        np.ones((len(tone), 1)),
        (len(TONES), 2, len(HUES)),
    )

    hues = len(BROAD_HUE_ANGLES)
    broad_tone = tone * np.float64(len(BROAD_TONES) - 1)
    broad_ring = np.minimum(ring, 1)
    wrapped = (BROAD_HUE_ANGLES[-1] - 360, *BROAD_HUE_ANGLES, BROAD_HUE_ANGLES[0] + 360)
    broad_hue = np.interp(angle, wrapped, np.arange(hues - 1, 2 * hues + 1))

    tint = np.where(broad_ring < 0.5, 0, 1 + np.rint(broad_hue).astype(int) % hues)
    colours = (np.rint(broad_tone) * len(BROAD_TINTS) + tint).astype(np.uint8)
    down, across = np.gradient(lab[0])
    detail = np.sqrt(down**2 + across**2)
    broad = soft_palettes(
        broad_tone,
        broad_ring,
        broad_hue,
        np.column_stack([_zones(lab.shape[1]), detail.ravel()]),
        (len(BROAD_TONES), 1, hues),
    )
    means = cell_means(lab, 4)
    spreads = np.sqrt(np.maximum(cell_means(lab * lab, 4) - means**2, 0))
    return {
        "palette": np.sqrt(palette),
        "hues": np.sqrt(palette.sum(axis=0)),
        "zones": np.sqrt(broad[:-1]),
        "correlogram": correlogram(colours.reshape(lab.shape[1:])),
        "colour borders": np.sqrt(broad[-1]),
        "layout": np.array([means[0] / 100, *(0.5 + np.arcsinh(means[1:] / 10) / 6.2)]),
        "layout spread": log_scale(spreads, 2, 80),
    }


def correlogram(colours: np.ndarray) -> np.ndarray:
    """Colour autocorrelogram: the chance that two pixels a given distance apart share a colour."""
    pairs = co_occurrences(colours, len(BROAD_TONES) * len(BROAD_TINTS), PATCH_REACHES).sum(axis=1)
    # A few stray pixels should not count as a patch.
    return pairs.diagonal(axis1=1, axis2=2) / (pairs.sum(axis=2) + 0.01)


@cache
def _zones(side: int) -> np.ndarray:
    """Each pixel's weight (pixels, 3) in the top, the centre and the bottom."""
    down, across = (np.indices((side, side)) + 0.5) / side - 0.5
    centre = np.exp(-(down**2 + across**2) / (2 * 0.17**2))
    return np.dstack([np.maximum(-down, 0), centre, np.maximum(down, 0)]).reshape(-1, 3)
