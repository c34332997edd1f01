"""Two standard linear rankers to compare with. They get the same balanced unit vectors as ours."""

import numpy as np

from ..values.examples import Examples
from ..values.families import prior_weights
from .geometry import unit_rows
from .scoring import Candidates, Fitted, Scoring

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
    """Each family counts for its prior weight."""
    columns = examples.columns
    vectors = (values - columns.mean) * columns.gain
    for run, weight in zip(columns.families.values(), prior_weights(columns), strict=True):
        part = vectors[:, run]
        part *= (weight**0.5 / np.maximum(np.sqrt(np.vecdot(part, part)), 1e-12))[:, None]
    return vectors


def _linear(weights: np.ndarray, offset: float, examples: Examples) -> Scoring:
    def probes() -> np.ndarray:
        columns = examples.columns
        probe = weights * columns.gain
        for run, weight in zip(columns.families.values(), prior_weights(columns), strict=True):
            probe[run] *= weight**0.5 / np.linalg.norm(columns.spread[run] * columns.gain[run])
        return probe[None]

    return Scoring(
        lambda values: _vectors(values, examples) @ weights + offset,
        Candidates.along(examples.columns, probes),
        fitted=Fitted(feature_weights=weights),
    )
