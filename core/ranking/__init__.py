"""Rankers: examples in, a way to score any photo out."""

from .auto import auto
from .baselines import rocchio, svm
from .papers import nearest, ratio
from .scoring import Ranker

RANKERS = {
    ranker.name: ranker
    for ranker in (
        Ranker("auto", auto, takes_words=True, takes_parts=True),
        Ranker("nearest", nearest),
        Ranker("ratio", ratio),
        Ranker("rocchio", rocchio),
        Ranker("svm", svm),
    )
}

__all__ = ["RANKERS", "Ranker"]
