"""Our selector."""

import numpy as np

from .examples import Examples


def auto_scores(examples: Examples) -> np.ndarray:
    columns = examples.columns
    marked = examples.liked if len(examples.liked) else examples.unliked
    if not len(marked):
        return np.abs(examples.phrase if examples.phrase is not None else columns.spread)
    return np.abs(marked.mean(axis=0) - columns.mean) / columns.spread
