"""How much each family counts: before any mark, and once the marks have spoken."""

import numpy as np

from .columns import Columns

PRIOR_WEIGHTS = {
    "colour": 0.24,
    "texture": 0.24,
    "shape": 0.24,
    "wavelet": 0.04,
    "object": 1.0,
    "scene": 0.2,
    "words": 1.6,
}
TRUSTED_FEATURES = 64  # a cosine over fewer than this is mostly chance
EVIDENCE_FLOOR = 0.1
EVIDENCE_POWER = 2


def prior_weights(columns: Columns) -> np.ndarray:
    """A weight for each of `columns.families`; they sum to one."""
    weights = np.array(
        [
            PRIOR_WEIGHTS[family] * min(1, (run.stop - run.start) / TRUSTED_FEATURES)
            for family, run in columns.families.items()
        ]
    )
    return weights / weights.sum()


def fitted_weights(prior: np.ndarray, margins: np.ndarray, likes: int, unlikes: int) -> np.ndarray:
    """`margins`: by how much, in each family, likes are nearer to each other than to unlikes."""
    # Unlikes were shown for being near in the heaviest families, which biases the margins.
    confidence = (likes - 1) / (likes + unlikes / 3)
    weights = prior * (np.maximum(margins, 0) + EVIDENCE_FLOOR) ** (EVIDENCE_POWER * confidence)
    return weights / weights.sum()
