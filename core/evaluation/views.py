"""Ways to see a round: how far photos moved, what a feature is, and a map of the collection."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...features.errors import MorelikeError
from ..collection import Collection
from ..library.reading.subset import subset_of
from ..photos import Photo
from ..search.explanation import Feature
from ..search.results import Results
from ..values.statistics import matrices_of, statistics
from ..work import Search

FOLLOWED = 3000  # places; a photo from further down is new
MAPPED, MAPPED_HITS = 1200, 30


class Map(NamedTuple):
    """Points (count, 2) from 0 to 1. The first `hits` photos are the round's best."""

    photos: list[Photo]
    points: NDArray[np.float64]
    hits: int
    examples: NDArray[np.float64]  # the liked, then the unliked


def moves(now: Results, before: Results) -> dict[int, int | None]:
    """By file id, how many places its tile rose, or None if it came from far below.

    Photos that were marked in between count in neither order.
    """
    new, old = (results.places_of_files(FOLLOWED) for results in (now, before))
    new, old = new[: len(old)], old[: len(new)]
    shared = (new >= 0) & (old >= 0)
    ids = np.flatnonzero(shared & (new < FOLLOWED))
    was, is_now = (np.unique(each[shared]).searchsorted(each[ids]) for each in (old, new))
    rises = zip(ids.tolist(), (was - is_now).tolist(), strict=True)
    return {id: rise if old[id] < FOLLOWED else None for id, rise in rises}


def ends_of(
    collection: Collection, feature: Feature, count: int
) -> tuple[list[Photo], list[Photo]]:
    """The photos lowest and highest in a feature, among a sample of a large collection."""
    snapshot = collection.snapshot()
    known = statistics(snapshot)
    columns, rows = known.columns([feature.family]), known.samples[known.set_of(feature.family)]
    if feature.name not in columns.names:
        raise MorelikeError("This feature no longer varies across the collection.")
    one = columns.take(np.array([columns.names.index(feature.name)]))
    rows = rows[np.argsort(one.stored_values(matrices_of(snapshot), rows)[:, 0], kind="stable")]
    count = min(count, len(rows) // 2)
    return _photos(collection, rows[:count]), _photos(collection, rows[::-1][:count])


def map_of(collection: Collection, search: Search, results: Results) -> Map:
    """A projection of the selected features, each weighted as the round weighs it.

    Across, it runs from the collection's mean towards the examples. Down is the main direction in
    which the photos differ besides.
    """
    snapshot, why = collection.snapshot(), results.explanation
    known, hits = statistics(snapshot), [hit.photo for hit in results[:MAPPED_HITS]]
    columns = known.columns(list(why.family_weights))
    if not len(columns):
        raise MorelikeError("No feature tells these photos apart.")
    sample = min((known.samples[name] for name in columns.sets), key=len)[:MAPPED]
    photos = list(dict.fromkeys([*hits, *_photos(collection, sample)]))
    rows = np.array([photo.row for photo in photos]).clip(0, len(snapshot.keys) - 1)
    values = columns.stored_values(matrices_of(snapshot), rows)
    marked = collection.feature_table(list(why.family_weights), [*search.like, *search.unlike])
    weights = _weights(results, columns.names, columns.family_names) / columns.spread
    values, examples = ((each - columns.mean) * weights for each in (values, marked.values))
    likes = len(search.like)
    across = (examples[:likes] if likes else values[: max(len(hits), 1)]).mean(axis=0)
    if len(examples) > likes:
        across -= examples[likes:].mean(axis=0) / 2
    across /= max(np.linalg.norm(across), 1e-9)
    rest = values - np.outer(values @ across, across)
    down = rest[np.square(rest).sum(axis=1).argmax()]
    for _ in range(12):  # power iteration
        down = rest.T @ (rest @ down)
        down /= max(np.linalg.norm(down), 1e-9)
    down *= np.sign(np.sum((rest @ down) ** 3)) or 1  # the same way up from round to round
    points = np.vstack([values, examples]) @ np.array([across, down], float).T
    points = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-9)
    return Map(photos, points[: len(photos)], len(hits), points[len(photos) :])


def _weights(results: Results, names: list[str], families: list[str]) -> NDArray[np.float64]:
    """The root of each feature's share in its family's weight, or in a look."""
    why = results.explanation
    selected = {feature.name for feature in why.selected}
    shares = np.array([name in selected for name in names], float)
    for family, weight in why.family_weights.items():
        run = np.array(families) == family
        shares[run] *= weight / max(shares[run].sum(), 1)
    if (look := why.readings["look"]) and (own := why.feature_weights):
        shares = (1 - look) * shares + look * np.abs([own.get(name, 0) for name in names])
    return np.sqrt(shares)


def _photos(collection: Collection, rows: NDArray[np.int64]) -> list[Photo]:
    view = collection.whereabouts().view
    return view.photos(subset_of(view, None, stacked=False).any_member[rows].tolist())
