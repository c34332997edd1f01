"""How many stacks a listing would hold, for every folder or month at once.

These counts do not add up: a stack with copies in two folders counts in each, and once above them.
"""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...filters import Filter
from .index_view import IndexView
from .subset import Subset, subset_of

Branch = tuple[Any, ...]  # The way to it from the top of a tree, which is ().


def by_folder(view: IndexView, where: Filter | None) -> dict[Path | None, int]:
    leaves = {id: path.parts for id, path in view.folder_paths.items()}
    counts = _by_branch(subset_of(view, where, True), view.files.folder, leaves)
    return {Path(*parts) if parts else None: count for parts, count in counts.items()}


def by_date(view: IndexView, where: Filter | None) -> dict[tuple[int, ...], int]:
    months = view.files.date.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    leaves = {month: (1970 + month // 12, 1 + month % 12) for month in np.unique(months).tolist()}
    return dict(_by_branch(subset_of(view, where, True), months, leaves))


def _by_branch(
    subset: Subset, leaf_of_file: NDArray[np.integer], leaves: Mapping[int, Branch]
) -> Counter[Branch]:
    """Walk each stack's leaves in the tree's order, and count it in every branch that it enters."""
    ids = np.flatnonzero(subset.passes & np.isin(leaf_of_file, list(leaves)))
    numbers = np.array(sorted(leaves, key=leaves.__getitem__), np.int64)
    by_number, size = np.argsort(numbers), len(numbers) + 1
    places = by_number[numbers.searchsorted(leaf_of_file[ids], sorter=by_number)]
    visits = np.sort(subset.groups_of(ids).astype(np.int64) * size + places)
    stacks, places = np.divmod(visits, size)
    previous = np.where(np.diff(stacks, prepend=-1) == 0, np.roll(places, 1), -1)
    steps, repeats = np.unique(previous * size + places, return_counts=True)
    ordered = [leaves[number] for number in numbers.tolist()]
    counts: Counter[Branch] = Counter()
    for step, count in zip(steps.tolist(), repeats.tolist(), strict=True):
        before, place = divmod(step, size)
        leaf, left = ordered[place], ordered[before]
        for depth in range(len(leaf) + 1):
            if before < 0 or leaf[:depth] != left[:depth]:
                counts[leaf[:depth]] += count
    return counts
