"""Whether the best hits resemble the query at all. Scores cannot say: something always leads."""

from collections.abc import Sequence

import numpy as np

from ...features.sets import ZERO_CODE, FeatureSet
from ..library.snapshot import Snapshot
from ..ranking.geometry import unit_rows
from ..values.columns import BoxCodes, Codes

# Cosines of the networks' own vectors, below which two things have nothing to do with each other.
PICTURE, PART, PHRASE = 0.3, 0.45, 0.07


def resembles_nothing(
    snapshot: Snapshot, best: np.ndarray, like: Sequence[Codes], phrases: Sequence[str]
) -> bool:
    """Whether no like and no phrase fits any of the `best` rows. False if it cannot be known."""
    queries: list[tuple[str, np.ndarray, float]] = []
    for codes in like:
        if "subject" not in codes:
            return False
        vectors = _vectors(snapshot.sets["subject"], codes["subject"])
        boxed = isinstance(codes, BoxCodes)
        queries.append(("subject", vectors[-1 if boxed else 0], PART if boxed else PICTURE))
    for phrase in phrases:
        from ...features.networks.words import phrase_vector

        queries.append(("words", phrase_vector(phrase), PHRASE))
    for name, query, least in queries:
        matrix = snapshot.matrices[name]
        if not matrix.feature_set.parts or best.max() >= matrix.count:
            return False
        if (_vectors(matrix.feature_set, matrix.rows[best]) @ query).max() >= least:
            return False
    return bool(queries)


def _vectors(feature_set: FeatureSet, rows: np.ndarray) -> np.ndarray:
    """Unit vectors, for each row: those of the whole photo's families, then its parts."""
    parts = feature_set.parts
    size, stop = (parts.size, parts.count * parts.size) if parts else (feature_set.size, 0)
    codes = rows[..., : feature_set.size + stop].astype(np.float32)
    return unit_rows(codes.reshape(-1, size) - ZERO_CODE)
