"""The space in which `auto` measures distance: a weighted mean of each family's cosine."""

from typing import NamedTuple

import numpy as np

from ..columns import Columns
from .threads import shared_out

# A photo that lacks a set is taken to agree there this much as well as it does elsewhere.
MISSING_AGREEMENT = 0.4
SHARPNESS = 2.5


def affinity(cosines: np.ndarray, sharpness: float = SHARPNESS) -> np.ndarray:
    return np.exp(sharpness * (cosines - 1))


class Points(NamedTuple):
    """Photos whose cosine is the product of their `whole`, less that of their `damped`."""

    whole: np.ndarray
    damped: np.ndarray

    def cosines(self, others: "Points") -> np.ndarray:
        products = self.whole @ others.whole.T
        products -= self.damped @ others.damped.T
        return products

    def all_cosines(self) -> np.ndarray:
        """Each with each, on two threads."""
        halves = np.array_split(self.whole, 2, axis=1)
        products, more = shared_out(lambda half: half @ half.T, halves)
        products += more
        products -= self.damped @ self.damped.T
        return products


class Space:
    """Each family's balanced values, with its main trends damped: C^-whitening, C = I + L L'."""

    def __init__(self, columns: Columns, whitening: float) -> None:
        self._runs = list(columns.families.values())
        self._axes = [_damping_axes(columns.trends[run], whitening) for run in self._runs]
        self._typical_lengths = [np.linalg.norm(columns.spread[run]) for run in self._runs]

    def margins(self, values: np.ndarray, likes: int) -> np.ndarray:
        """By family: the mean cosine among the first `likes` photos, less theirs with the rest."""
        damped, lengths = self._measured(values)
        liked = np.arange(len(values)) < likes
        means = []
        for run, part, length in zip(self._runs, damped, lengths, strict=True):
            shares = (np.array([liked, ~liked]) / np.maximum(length, 1e-6)).astype(np.float32)
            sums = Points(shares @ values[:, run], shares @ part)
            means.append(sums.cosines(sums)[0])
        together, across = np.array(means, np.float64).T
        pairs = likes * (likes - 1), likes * max(len(values) - likes, 1)
        return (together - likes) / pairs[0] - across / pairs[1]

    def points(self, values: np.ndarray, weights: np.ndarray) -> Points:
        """Place photos, given a weight for each family. This reuses the memory of `values`."""
        damped, lengths = self._measured(values)
        present = np.maximum(weights @ (lengths > 0), 1e-6)
        boost = 1 + MISSING_AGREEMENT * (1 / present - 1)
        scales = (boost * np.sqrt(weights)[:, None] / np.maximum(lengths, 1e-6)).astype(np.float32)
        for run, part, scale in zip(self._runs, damped, scales[:, :, None], strict=True):
            values[:, run] *= scale
            part *= scale
        return Points(values, np.hstack(damped))

    def slopes(self, targets: Points, weights: np.ndarray) -> np.ndarray:
        """Weights on values that give the cosine with each target, for photos of typical length."""
        slopes = targets.whole.copy()
        damped = np.hsplit(targets.damped, len(self._runs))
        for n, run in enumerate(self._runs):
            slopes[:, run] -= damped[n] @ self._axes[n].T
            slopes[:, run] *= np.sqrt(weights[n]) / self._typical_lengths[n]
        return slopes

    def _measured(self, values: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        damped = [values[:, run] @ axes for run, axes in zip(self._runs, self._axes, strict=True)]
        squares = [
            np.vecdot(values[:, run], values[:, run]) - np.vecdot(part, part)
            for run, part in zip(self._runs, damped, strict=True)
        ]
        return damped, np.sqrt(np.maximum(squares, 0))


def _damping_axes(loadings: np.ndarray, whitening: float) -> np.ndarray:
    """A, such that I - A A' = (I + L L') ^ (-2 * whitening)."""
    excess, turns = np.linalg.eigh(loadings.T @ loadings)
    excess = np.maximum(excess, 1e-3)
    return loadings @ (turns * np.sqrt((1 - (1 + excess) ** (-2 * whitening)) / excess))
