"""The two papers' rankers."""

import numpy as np

from ...features.errors import MorelikeError
from ...features.look.wavelet import NORM_OF_CODE
from ..values.examples import Examples
from .geometry import centre_probes, rms_distances
from .kernels import best_ratio
from .scoring import Candidates, Score, Scoring


def nearest(examples: Examples) -> Scoring:
    """The share of the way from the nearest unliked example to the nearest liked one."""
    marked = np.concatenate([examples.liked, examples.unliked])
    likes = len(examples.liked)

    def score(values: np.ndarray) -> np.ndarray:
        distances = rms_distances(values, marked)
        # With no example of a kind, it stands at the greatest distance within the collection.
        to_liked = distances[:, :likes].min(axis=1) if likes else 1
        to_unliked = distances[:, likes:].min(axis=1) if len(examples.unliked) else 1
        return np.divide(to_unliked + 1e-9, to_liked + to_unliked + 2e-9)

    return _shortlisted(score, examples)


def ratio(examples: Examples) -> Scoring:
    """The mean of min / max over the features, with the most similar liked example."""
    columns = examples.columns
    sets = examples.stored.snapshot.sets if examples.stored else {}
    if any(name != "look" and not (name in sets and sets[name].is_own) for name in columns.sets):
        raise MorelikeError(
            "The ranker 'ratio' needs amounts, so it works on 'look' and your own features only."
        )
    norms = columns.families.get("wavelet", slice(0))

    def amounts(values: np.ndarray) -> np.ndarray:
        codes = np.rint(values * columns.span + columns.low)
        codes[:, norms] = NORM_OF_CODE.astype(np.float32)[codes[:, norms].astype(np.uint8)]
        return codes

    def score(values: np.ndarray) -> np.ndarray:
        best, marked = np.empty(len(values), np.float32), examples.liked
        best_ratio(amounts(values), amounts(marked if len(marked) else examples.unliked), best)
        return best if len(marked) else 1 - best

    return _shortlisted(score, examples)


def _shortlisted(score: Score, examples: Examples) -> Scoring:
    return Scoring(score, Candidates.along(examples.columns, lambda: centre_probes(examples)))
