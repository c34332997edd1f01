"""Turns the words of a query into weights on the `words` features."""

from collections.abc import Sequence

import numpy as np

from ..library.snapshot import Snapshot
from .columns import Columns
from .statistics import statistics

UNLIKED_PHRASE_WEIGHT = 0.6


def phrase_direction(
    snapshot: Snapshot, liked: Sequence[str], unliked: Sequence[str]
) -> np.ndarray:
    """Weights on the codes, such that the collection's scores have a standard deviation of one."""
    from ...features.networks.words import phrase_vector

    rows = statistics(snapshot).samples["words"]
    sample = snapshot.matrices["words"].features[rows].astype(np.float32)

    def standard(vector: np.ndarray) -> np.ndarray:
        return vector / max(float((sample @ vector).std()), 1e-6)

    def combined(phrases: Sequence[str]) -> np.ndarray:
        vectors = (standard(phrase_vector(phrase)) for phrase in phrases)
        return standard(sum(vectors, np.zeros(sample.shape[1], np.float32)))

    return standard(combined(liked) - UNLIKED_PHRASE_WEIGHT * combined(unliked))


def phrase_weights(direction: np.ndarray, columns: Columns) -> np.ndarray:
    """The same weights, on values."""
    weights = np.zeros(len(columns), np.float32)
    if "words" in columns.sets:
        run, stored = columns.sets["words"]
        weights[run] = direction[stored] * columns.span[run]
    return weights
