"""Ways into a search before any mark: a collection's own groups of photos, and its colours."""

from typing import NamedTuple

import numpy as np

from ..features.look.descriptors import HUES, descriptors
from .library.reading.index_view import IndexView
from .library.reading.subset import Subset
from .photos import Photo
from .ranking.geometry import unit_rows

SAMPLE, FEWEST_PHOTOS = 1500, 30
MOST_GROUPS, PHOTOS_A_GROUP, STEPS = 20, 12, 6
EXAMPLES = 4
LOOKS = ("bright", "colourless", "dark")
STANDING_OUT = 1.0  # deviations by which a colour's examples must pass the collection's mean


class Group(NamedTuple):
    examples: list[Photo]  # the most typical first
    size: int  # about how many photos it has


class StartingPoints(NamedTuple):
    groups: list[Group]  # the largest first
    colours: dict[str, list[Photo]]  # the photos that are most so


def starting_points(view: IndexView, subset: Subset, seed: int) -> StartingPoints:
    snapshot, rows = view.snapshot, np.flatnonzero(subset.allowed)
    whole = {name: m for name, m in snapshot.matrices.items() if m.count == len(subset.allowed)}
    if len(rows) < FEWEST_PHOTOS or "look" not in whole or view.is_outdated("look"):
        return StartingPoints([], {})
    if len(rows) > SAMPLE:
        rows = rows[np.argpartition(snapshot.keys[rows], SAMPLE)[:SAMPLE]]
    rows = rows[np.argsort(snapshot.keys[rows])]

    def photos(places: np.ndarray) -> list[Photo]:
        groups = rows[places[:EXAMPLES]].tolist()
        leading = ((id for id in subset.members(g) if view.files.row[id] == g) for g in groups)
        return view.photos([next(ids) for ids in leading])

    look = whole["look"].features[rows].astype(np.float32)
    if subject := whole.get("subject"):
        values = subject.features[rows, : subject.feature_set.families[0].stop].astype(np.float32)
    else:
        values = look / (look.std(axis=0) + 8)
    clusters = _clusters(unit_rows(values - values.mean(axis=0)), seed)
    groups = [Group(photos(each), len(each) * subset.hits // len(rows)) for each in clusters]
    words, weights = descriptors()
    colours = {}
    for word in (*HUES, *LOOKS):
        measure = look @ weights[words.index(word)]
        best = np.argsort(-measure, kind="stable")[:EXAMPLES]
        if measure[best[-1]] > measure.mean() + STANDING_OUT * measure.std():
            colours[word] = photos(best)
    return StartingPoints(groups, colours)


def _clusters(units: np.ndarray, seed: int) -> list[np.ndarray]:
    """Spherical k-means, seeded as in k-means++. Each lists its most central members first."""
    rng, nearest = np.random.default_rng(seed), np.full(len(units), -1.0)
    centres = []
    for _ in range(min(MOST_GROUPS, len(units) // PHOTOS_A_GROUP)):
        odds = (1.001 - np.minimum(nearest, 1)) ** 4
        centres.append(units[rng.choice(len(units), p=odds / odds.sum())])
        nearest = np.maximum(nearest, units @ centres[-1])
    cosines = units @ np.array(centres).T
    for _ in range(STEPS):
        members = np.equal.outer(np.arange(len(centres)), cosines.argmax(axis=1))
        cosines = units @ unit_rows(members.astype(np.float32) @ units).T
    order, owners = np.argsort(-cosines.max(axis=1), kind="stable"), cosines.argmax(axis=1)
    clusters = (order[owners[order] == number] for number in range(len(centres)))
    return sorted((each for each in clusters if len(each) > EXAMPLES), key=len, reverse=True)
