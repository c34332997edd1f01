"""Multi-class ReliefF on a labelled collection, as a selector that any search can use."""

import math
import random
from collections.abc import Sequence, Set
from pathlib import Path

import numpy as np

from ...features.errors import MorelikeError
from ..collection import Collection
from ..selection import FixedScores
from ..selection.relieff import relieff
from .labels import Labels
from .setups import Setup

NAME = "relieff-labels"
# A larger collection is sampled: the weights have settled long before.
MAX_PHOTOS, MAX_LABELS, MAX_VISITS = 3000, 200, 1000


def fit_relieff(
    collection: Collection,
    labels: Labels,
    method: str = "wavelet",
    features: Sequence[str] | None = None,
    without: Set[Path] = frozenset(),
) -> FixedScores:
    """Weigh the method's features, or those named, by how well they tell the labels apart.

    The photos in `without` are left out, so that they can serve as queries. So are photos with
    several labels, since ReliefF needs one class for each.
    """
    rng = random.Random(0)
    sampled = rng.sample(list(labels.values()), min(len(labels), MAX_LABELS))
    share = MAX_PHOTOS / max(1, sum(label.size for label in sampled))
    classes = {
        path: label.name
        for label in sampled
        for path in label.sample(rng, math.ceil(share * label.size))
        if path not in without and sum(bool(each.verdict(path)) for each in sampled) == 1
    }
    if len(set(classes.values())) < 2:
        raise MorelikeError("ReliefF needs photos of at least two labels, with one label each.")
    table = collection.feature_table(features or Setup(method).matched_on, list(classes))
    weights = relieff(table.values, np.array(list(classes.values())), visits=MAX_VISITS)
    return FixedScores(NAME, tuple(table.names), tuple(weights.tolist()))
