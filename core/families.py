"""How much each family counts: before any mark, and once the marks have spoken."""

import numpy as np

from .columns import Columns

PRIOR_WEIGHTS = {
    "colour": 0.24,
    "texture": 0.24,
    "shape": 0.24,
    "wavelet": 0.04,
    "object": 1.0,
    "scene": 0.3,
    "words": 1.6,
}
TRUSTED_FEATURES = 64  # a cosine over fewer than this is mostly chance
EVIDENCE_FLOOR = 0.1
EVIDENCE_POWER = 1.5


def prior_weights(columns: Columns) -> np.ndarray:
    """A weight for each of `columns.families`; they sum to one."""
    weights = np.array(
        [
            PRIOR_WEIGHTS[family] * min(1, (run.stop - run.start) / TRUSTED_FEATURES)
            for family, run in columns.families.items()
        ]
    )
    return weights / weights.sum()


def fitted_weights(prior: np.ndarray, margins: np.ndarray, likes: int) -> np.ndarray:
    """`margins`: by how much, in each family, likes are nearer to each other than to unlikes."""
    confidence = (likes - 1) / (likes + 1)
    weights = prior * (np.maximum(margins, 0) + EVIDENCE_FLOOR) ** (EVIDENCE_POWER * confidence)
    return weights / weights.sum()
