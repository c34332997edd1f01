"""Prior and fitted weights of the feature families."""

import numpy as np

from .columns import Columns

TRUSTED_FEATURES = 64  # a cosine over fewer than this is mostly chance
EVIDENCE_FLOOR = 0.1
EVIDENCE_POWER = 2


def stated_priors(columns: Columns) -> np.ndarray:
    """For each of `columns.families`, the prior weight in its set's record."""
    return np.array([columns.numbering.prior_weights[name] for name in columns.families])


def prior_weights(columns: Columns) -> np.ndarray:
    """A weight for each of `columns.families`; they sum to one."""
    sizes = np.array([run.stop - run.start for run in columns.families.values()])
    weights = stated_priors(columns) * np.minimum(1, sizes / TRUSTED_FEATURES)
    return weights / weights.sum()


def is_leading(columns: Columns) -> np.ndarray:
    """For each of `columns.families`, whether it is the best at saying what a photo shows."""
    priors = stated_priors(columns)
    return priors >= priors.max(initial=1)


def fitted_weights(prior: np.ndarray, margins: np.ndarray, likes: int, unlikes: int) -> np.ndarray:
    """`margins`: by how much, in each family, likes are nearer to each other than to unlikes."""
    # Unlikes were shown for being near in the heaviest families, which biases the margins.
    confidence = (likes - 1) / (likes + unlikes / 3)
    weights = prior * (np.maximum(margins, 0) + EVIDENCE_FLOOR) ** (EVIDENCE_POWER * confidence)
    return weights / weights.sum()
