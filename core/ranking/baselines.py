"""Two standard linear rankers to compare with. Both work on standardised unit vectors."""

import numpy as np

from ..selection.examples import Examples
from .geometry import standardised, unit_rows
from .scoring import Scoring

ROCCHIO_UNLIKED_WEIGHT = 0.5


def rocchio(examples: Examples) -> Scoring:
    """Cosine with the likes' mean, less half of the unlikes' mean."""
    query = np.zeros(len(examples.columns), np.float32)
    for values, weight in ((examples.liked, 1), (examples.unliked, -ROCCHIO_UNLIKED_WEIGHT)):
        if len(values):
            query += weight * _vectors(values, examples).mean(axis=0)
    return _linear(unit_rows(query[None])[0], 0, examples)


def svm(examples: Examples) -> Scoring:
    """A balanced linear SVM with C = 1. Until there are both kinds of mark, it is `rocchio`."""
    if not (len(examples.liked) and len(examples.unliked)):
        return rocchio(examples)
    from sklearn.svm import SVC

    vectors = _vectors(np.concatenate([examples.liked, examples.unliked]), examples)
    liked = np.arange(len(vectors)) < len(examples.liked)
    machine = SVC(kernel="precomputed", C=1, class_weight="balanced")
    machine.fit(vectors @ vectors.T, liked)
    weights = np.asarray(machine.dual_coef_)[0] @ vectors[machine.support_]
    return _linear(weights.astype(np.float32), float(machine.intercept_[0]), examples)


def _vectors(values: np.ndarray, examples: Examples) -> np.ndarray:
    """Each family counts the same, however many features it has."""
    vectors = standardised(values, examples)
    for run in examples.columns.families.values():
        vectors[:, run] = unit_rows(vectors[:, run])
    return unit_rows(vectors)


def _linear(weights: np.ndarray, offset: float, examples: Examples) -> Scoring:
    def probes() -> np.ndarray:
        probe = weights / examples.columns.spread
        for run in examples.columns.families.values():
            probe[run] /= np.sqrt(run.stop - run.start)
        return probe[None]

    return Scoring(lambda values: _vectors(values, examples) @ weights + offset, probes)
