"""Cross-validation: fitting with some marks left out, to see where those then rank."""

from typing import NamedTuple

import numpy as np

FOLDS = 6
MOST_MARKS = 400


class Folds:
    """Model 0 is fitted on all of `places`, and model k without fold k. Fold 0 always stays in."""

    def __init__(self, likes: int, boxed: np.ndarray) -> None:
        liked = np.arange(len(boxed)) < likes
        kinds = [np.flatnonzero(kind) for kind in (boxed, liked & ~boxed, ~liked & ~boxed)]
        if len(boxed) > MOST_MARKS:
            kinds = [kind[: MOST_MARKS // 2] for kind in kinds]
        fold = np.zeros(len(boxed), int)
        for kind in kinds[1 if likes > 1 else 2 :]:
            fold[kind] = 1 + np.arange(len(kind)) % FOLDS
        self.places = np.sort(np.concatenate(kinds))
        self.fold, self.liked, self.boxed = (each[self.places] for each in (fold, liked, boxed))
        self.train = np.arange(fold.max(initial=0) + 1)[:, None] != self.fold
        self.train[0] = True

    def ridge(
        self,
        gram: np.ndarray,
        targets: np.ndarray,
        penalty: float,
        usable: np.ndarray | bool = True,
    ) -> np.ndarray:
        """Each model's dual weights (models, marks), from one Gram matrix or from one for each."""
        train = self.train & usable
        system = gram * (train[:, :, None] & train[:, None]) + penalty * np.eye(len(targets))
        return np.linalg.solve(system, (targets * train)[..., None])[..., 0].astype(np.float32)


class Trials(NamedTuple):
    """Each model's scores of the marks (models, marks) and of a sample (models, photos)."""

    marks: np.ndarray
    sample: np.ndarray

    def standardised(self) -> "Trials":
        return Trials(*(standardised(each, self.sample) for each in self))


def standardised(scores: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """In deviations from the mean of the sample's scores, along the last axis."""
    mean, deviation = sample.mean(axis=-1, keepdims=True), sample.std(axis=-1, keepdims=True)
    return (scores - mean) / np.where(deviation > 1e-6, deviation, 1)
