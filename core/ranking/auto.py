"""Our ranker: kernel ridge regression on the examples."""

import numpy as np

from ..selection.examples import Examples
from .baselines import _vectors
from .geometry import centre_probes
from .scoring import Scoring


def auto(examples: Examples) -> Scoring:
    marked = _vectors(np.concatenate([examples.liked, examples.unliked]), examples)
    liked = np.arange(len(marked)) < len(examples.liked)
    gram = np.exp(2.5 * (marked @ marked.T - 1)) + 0.25 * np.eye(len(marked))
    weights = np.linalg.solve(gram, liked if liked.any() else -np.ones(len(marked)))

    def score(values: np.ndarray) -> np.ndarray:
        scores = np.exp(2.5 * (_vectors(values, examples) @ marked.T - 1)) @ weights
        if examples.phrase is not None:
            scores += 0.1 * (values - examples.columns.mean) @ examples.phrase
        return scores

    return Scoring(score, lambda: centre_probes(examples))
