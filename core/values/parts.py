"""Reads one set's parts, and measures them against the collection's."""

import numpy as np

from ...features.sets import FeatureSet
from .gather import part_products

WHITENING = 0.25
BACKGROUND_PHOTOS = 48
VARIANCE_FLOOR = 0.05  # of the mean variance


class PartSpace:
    """Parts, centred and whitened by C^-0.25 so that their usual length is one.

    A *query* is a weight for each code of a part, scaled so that the collection's parts score with
    a standard deviation of one. `matrix` is always some rows of the set, as stored.
    """

    def __init__(self, feature_set: FeatureSet, sample: np.ndarray) -> None:
        assert feature_set.parts
        self.name, self.layout, self._start = feature_set.name, feature_set.parts, feature_set.size
        self._stop = self._start + self.layout.count * self.layout.size
        centred = self.parts(sample).reshape(-1, self.layout.size)
        self._mean = centred.mean(axis=0)
        centred -= self._mean
        self._covariance = centred.T @ centred / len(centred)
        variances, axes = np.linalg.eigh(self._covariance)
        variances = np.maximum(variances, VARIANCE_FLOOR * variances.mean() + 1e-6)
        gains = variances**-WHITENING
        self._whitening = axes * (gains / np.sqrt(variances @ gains**2))
        self.background = self.whitened(self.parts(sample[:BACKGROUND_PHOTOS]))

    def parts(self, matrix: np.ndarray) -> np.ndarray:
        """Codes (photos, parts, size)."""
        codes = matrix[:, self._start : self._stop].astype(np.float32)
        return codes.reshape(-1, self.layout.count, self.layout.size)

    def boxes(self, row: np.ndarray) -> np.ndarray:
        """One photo's boxes (parts, 4), as fractions."""
        return row[self._stop :].reshape(-1, 4) / 255

    def whitened(self, parts: np.ndarray) -> np.ndarray:
        flat = (parts - self._mean).reshape(-1, self.layout.size)
        return (flat @ self._whitening).reshape(parts.shape)

    def towards(self, whitened: np.ndarray) -> np.ndarray:
        """The queries (count, size) that score parts by their product with these vectors."""
        return self.as_queries(whitened @ self._whitening.T)

    def as_queries(self, weights: np.ndarray) -> np.ndarray:
        variances = np.vecdot(weights @ self._covariance, weights)
        return (weights / np.sqrt(np.maximum(variances, 1e-12))[:, None]).astype(np.float32)

    def scores(self, matrix: np.ndarray, rows: np.ndarray, queries: np.ndarray) -> np.ndarray:
        """Each part's score (queries, rows, parts)."""
        products = np.empty((len(queries), len(rows), self.layout.count), np.float32)
        part_products(matrix, rows, self._start, np.ascontiguousarray(queries), products)
        return products - (queries @ self._mean)[:, None, None]
