"""Rankers: examples in, a way to score any photo out."""

from .auto import auto
from .baselines import rocchio, svm
from .papers import nearest, ratio
from .scoring import Ranker

RANKERS: dict[str, Ranker] = {
    "auto": auto,
    "nearest": nearest,
    "ratio": ratio,
    "rocchio": rocchio,
    "svm": svm,
}
