"""The space in which `auto` measures distance: a weighted mean of each family's cosine."""

from typing import NamedTuple

import numpy as np

from ..threads import shared_out
from ..values.balance import COMPONENTS
from ..values.columns import Columns
from .kernels import weigh_families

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
        middle = (self.whole.shape[1] + self.damped.shape[1]) // 2
        parts = self.whole[:, :middle], self.whole[:, middle:], self.damped
        products, more, less = shared_out(lambda part: part @ part.T, parts)
        products += more
        products -= less
        return products


class Space:
    """Each family's balanced values, partly whitened by C^-whitening, where C = I + L L'."""

    def __init__(self, columns: Columns, whitening: np.ndarray | float) -> None:
        self._runs = list(columns.families.values())
        self._edges = np.array([0, *(run.stop for run in self._runs)])
        self._axes = _damping_axes([columns.loadings[run] for run in self._runs], whitening)
        self._typical_lengths = np.sqrt(np.add.reduceat(columns.spread**2, self._edges[:-1]))

    def margins(self, values: np.ndarray, likes: int) -> np.ndarray:
        """By family: the mean cosine among the first `likes` photos, less theirs with the rest."""
        families = len(self._runs)
        points = self.points(values.copy(), np.full(families, 1 / families))
        whole, damped = (
            each[:likes].sum(axis=0) * [each[:likes].sum(axis=0), each[likes:].sum(axis=0)]
            for each in points
        )
        sums = np.add.reduceat(whole, self._edges[:-1], axis=1)
        together, across = families * (sums - damped.reshape(2, families, -1).sum(axis=2))
        unlikes = max(len(values) - likes, 1)
        return ((together - likes) / (likes - 1) - across / unlikes).astype(np.float64) / likes

    def family_cosines(self, values: np.ndarray) -> list[np.ndarray]:
        """By family, each photo's cosine with each. This reuses the memory of `values`."""
        families = len(self._runs)
        whole, damped = self.points(values, np.full(families, 1 / families))
        return [
            families * (whole[:, run] @ whole[:, run].T - less @ less.T)
            for run, less in zip(self._runs, np.hsplit(damped, families), strict=True)
        ]

    def points(self, values: np.ndarray, weights: np.ndarray) -> Points:
        """Place photos, given a weight for each family. This reuses the memory of `values`."""
        damped = np.empty((len(values), len(self._runs), COMPONENTS), np.float32)
        for n, run in enumerate(self._runs):
            np.matmul(values[:, run], self._axes[n], out=damped[:, n])
        weigh_families(values, damped, self._edges, weights, np.empty(len(weights), np.float32))
        return Points(values, damped.reshape(len(values), len(self._runs) * COMPONENTS))

    def slopes(self, targets: Points, weights: np.ndarray) -> np.ndarray:
        """Weights on values that give the cosine with each target, for photos of typical length."""
        slopes = targets.whole.copy()
        damped = np.hsplit(targets.damped, len(self._runs))
        for n, run in enumerate(self._runs):
            slopes[:, run] -= damped[n] @ self._axes[n].T
            slopes[:, run] *= np.sqrt(weights[n]) / self._typical_lengths[n]
        return slopes


def _damping_axes(loadings: list[np.ndarray], whitening: np.ndarray | float) -> list[np.ndarray]:
    """For each L, an A such that I - A A' = (I + L L') ^ (-2 * whitening)."""
    excess, turns = np.linalg.eigh([each.T @ each for each in loadings])
    excess = np.maximum(excess, 1e-3)[:, None]
    turns *= np.sqrt((1 - (1 + excess) ** (-2 * np.reshape(whitening, (-1, 1, 1)))) / excess)
    return [each @ turn for each, turn in zip(loadings, turns, strict=True)]
