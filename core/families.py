"""How much each family is expected to matter, before any mark says otherwise."""

from .columns import Columns

PRIOR_WEIGHTS = {
    "colour": 0.24,
    "texture": 0.24,
    "shape": 0.24,
    "wavelet": 0.04,
    "object": 1.0,
    "scene": 0.4,
    "words": 1.6,
}
TRUSTED_FEATURES = 64  # a cosine over fewer than this is mostly chance


def prior_weights(columns: Columns) -> dict[str, float]:
    weights = {
        family: PRIOR_WEIGHTS[family] * min(1, (run.stop - run.start) / TRUSTED_FEATURES)
        for family, run in columns.families.items()
    }
    total = sum(weights.values())
    return {family: weight / total for family, weight in weights.items()}
