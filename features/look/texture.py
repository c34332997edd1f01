"""Texture: Gabor energies, local binary patterns and grey-level co-occurrence."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from .kernels import binary_patterns, co_occurrences
from .names import DIRECTIONS, PATTERN_KINDS, PATTERNS
from .planes import cell_means, log_scale

GABOR_FREQUENCIES = (1 / 3, 1 / 6, 1 / 12, 1 / 24)  # cycles a pixel
GABOR_WIDTH = 0.56  # the envelope's deviation, in cycles: one octave of bandwidth
GABOR_SIDES = (64, 32, 16, 16)  # a narrow band needs few samples
# Three margins on lightness, which runs from 0 to 100, and then one on each colour channel.
PATTERN_CHANNELS, PATTERN_MARGINS = (0, 0, 0, 1, 2), (0.4, 2.0, 6.0, 0.5, 0.5)
PAIR_REACHES = (1, 4)
GREY_LEVELS = 16


def texture_groups(pyramid: Sequence[np.ndarray]) -> dict[str, np.ndarray]:
    """Measure CIELAB planes at three sizes, each half of the last. Values lie in [0, 1]."""
    patterns = np.array(
        [binary_patterns(lab, PATTERN_CHANNELS, PATTERN_MARGINS) for lab in pyramid]
    )
    to_pattern, to_kind = pattern_tables()
    kinds = np.sqrt(patterns @ to_kind)
    levels = np.clip(pyramid[0][0] * (GREY_LEVELS / 100), 0, GREY_LEVELS - 1).astype(np.uint8)
    pairs = np.concatenate(co_occurrences(levels, GREY_LEVELS, PAIR_REACHES))
    return {
        **_gabor_groups(pyramid[0][0]),
        "patterns": np.sqrt(patterns[:2, 0] @ to_pattern),
        "pattern kinds": kinds[:, :3],
        "colour patterns": kinds[:, 3:].swapaxes(0, 1),
        "co-occurrence": _scaled_pair_measures(pair_measures(pairs)),
    }


def gabor_magnitudes(plane: np.ndarray) -> list[np.ndarray]:
    """For each frequency, the response's size (directions, side, side), wrapping at the borders."""
    # With a real input or no scaling, numpy would work in double precision.
    spectrum = np.fft.fft2((plane - plane.mean()).astype(np.complex64), norm="forward").ravel()
    return [
        np.abs(np.fft.ifft2(spectrum.take(places) * gains))
        for places, gains in _gabor_bank(len(plane))
    ]


@cache
def _gabor_bank(size: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each filter as the window of the spectrum around its frequency, and its gains there."""
    angles = (np.arange(len(DIRECTIONS)) * np.pi / len(DIRECTIONS))[:, None, None]
    bank = []
    for frequency, side in zip(GABOR_FREQUENCIES, GABOR_SIDES, strict=True):
        peak_down, peak_across = size * frequency * np.array([np.sin(angles), np.cos(angles)])
        steps = np.arange(side) - side // 2
        down = np.rint(peak_down).astype(int) + steps[:, None]
        across = np.rint(peak_across).astype(int) + steps
        away = ((down - peak_down) ** 2 + (across - peak_across) ** 2) / size**2
        gains = np.exp(-2 * (np.pi * GABOR_WIDTH / frequency) ** 2 * away) * side**2
        bank.append((down % size * size + across % size, gains.astype(np.float32)))
    return bank


def _gabor_groups(lightness: np.ndarray) -> dict[str, np.ndarray]:
    magnitudes = gabor_magnitudes(lightness)
    cells = np.array([cell_means(scale, 4) for scale in magnitudes])
    energy = cells.mean(axis=(2, 3))
    power = np.array([(scale * scale).mean(axis=(1, 2)) for scale in magnitudes])
    share = (energy + 0.01) / (energy + 0.01).sum(axis=1, keepdims=True)
    return {
        "gabor": log_scale(energy, 0.1, 20),
        "gabor balance": np.sqrt(share),
        "gabor ranks": np.sqrt(-np.sort(-share, axis=1)),
        "gabor patchiness": 1 - (energy + 0.01) / (np.sqrt(power) + 0.01),
        "gabor quarters": log_scale(cell_means(cells, 2), 0.1, 20),
        "gabor layout": log_scale(cells.mean(axis=1), 0.1, 20),
    }


@cache
def pattern_tables() -> tuple[np.ndarray, np.ndarray]:
    """Matrices that pool the 256 patterns into PATTERNS, and into the unturned PATTERN_KINDS."""
    pattern = np.full(256, len(PATTERNS) - 1)
    kind = np.full(256, len(PATTERN_KINDS) - 1)
    pattern[[0, 255]] = 0, len(PATTERNS) - 2
    kind[[0, 255]] = 0, 8
    for length in range(1, 8):
        for facing in range(8):
            code = sum(1 << (facing - length // 2 + step) % 8 for step in range(length))
            pattern[code], kind[code] = 1 + (length - 1) * 8 + facing, length
    return np.eye(len(PATTERNS))[pattern], np.eye(len(PATTERN_KINDS))[kind]


def pair_measures(pairs: np.ndarray) -> np.ndarray:
    """Haralick's contrast, homogeneity, energy, correlation and entropy of symmetric matrices."""
    levels = np.arange(pairs.shape[1])
    gaps = (levels[:, None] - levels) ** 2
    shares = pairs.sum(axis=1)
    variance = shares @ levels**2 - (shares @ levels) ** 2
    contrast = (pairs * gaps).sum(axis=(1, 2))
    return np.column_stack(
        [
            contrast,
            (pairs / (1 + gaps)).sum(axis=(1, 2)),
            np.sqrt((pairs**2).sum(axis=(1, 2))),
            1 - contrast / np.maximum(2 * variance, 1e-9),
            -(pairs * np.log(np.maximum(pairs, 1e-12))).sum(axis=(1, 2)),
        ]
    )


def _scaled_pair_measures(measures: np.ndarray) -> np.ndarray:
    contrast, homogeneity, energy, correlation, entropy = measures.T
    return np.column_stack(
        [
            log_scale(contrast, 0.1, GREY_LEVELS**2),
            homogeneity,
            np.sqrt(energy),
            1 - np.sqrt(np.clip((1 - correlation) / 2, 0, 1)),
            entropy / np.log(GREY_LEVELS**2),
        ]
    )
