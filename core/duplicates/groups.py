"""Groups of duplicates as photos: near-copies, which are rows, joined with exact copies."""

import numpy as np

from ..library.reading.index_view import IndexView
from ..library.reading.subset import subset_of
from ..photos import Photo
from .near_copies import near_copy_groups


def duplicate_groups(view: IndexView) -> list[list[Photo]]:
    subset = subset_of(view, None, stacked=False)
    near = near_copy_groups(view.snapshot)
    only_exact = subset.sizes > 1
    for rows in near:
        only_exact[rows] = False
    groups = [rows.tolist() for rows in near] + [[row] for row in np.flatnonzero(only_exact)]
    ids = [[file for row in rows for file in subset.members(row)] for rows in groups]
    found = iter(view.photos([file for each in ids for file in each]))
    photos = [sorted((next(found) for _ in each), key=_best_first) for each in ids]
    return sorted(photos, key=lambda group: (-len(group), group[0].relative))


def _best_first(photo: Photo) -> tuple[int, int, int, str]:
    return -photo.width * photo.height, -photo.size, len(photo.path.name), photo.relative
