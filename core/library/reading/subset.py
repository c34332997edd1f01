"""The files that pass a filter, grouped by matrix row or, when stacked, by stack."""

import threading
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...filters import Filter
from .index_view import IndexView
from .passing import passing

_CACHED_SUBSETS = 3


class Subset:
    """A group's number is its leading row, which in a stack is that of the photo on top."""

    def __init__(self, view: IndexView, where: Filter | None, stacked: bool) -> None:
        self.stacked = stacked
        self._offline_folders = view.offline_folders
        self._files = files = view.files
        self.passes = passing(view, where) if where else files.live
        rows = len(view.snapshot.live)
        self._leaders = self._leading_rows(rows, view.format_ids.get("raw")) if stacked else None
        ids = np.flatnonzero(self.passes)
        groups = self.groups_of(ids)
        self.group_of_file = np.full(len(self.passes), -1, np.int32)  # -1 if it does not pass
        self.group_of_file[ids] = groups
        self.sizes = np.bincount(groups, minlength=rows).astype(np.int32)
        self.allowed: NDArray[np.bool_] = self.sizes > 0
        self.hits = int(np.count_nonzero(self.allowed)) if stacked else len(ids)
        self.any_member = np.zeros(rows, np.int32)
        self.any_member[groups] = ids
        shared = ids[self.sizes[groups] > 1]
        self._shared = shared[np.argsort(self.groups_of(shared), kind="stable")]
        self._shared_groups = self.groups_of(self._shared)

    def groups_of(self, ids: NDArray[np.integer]) -> NDArray[np.int32]:
        rows = self._files.row[ids]
        return rows if self._leaders is None else self._leaders[rows]

    def members(self, group: int) -> list[int]:
        if self.sizes[group] == 1:
            return [self.any_member.item(group)]
        start = int(self._shared_groups.searchsorted(np.int32(group)))
        return self._shared[start : start + self.sizes[group]].tolist()

    def listed(self, ids: NDArray[np.int64]) -> NDArray[np.int64]:
        """Filter ordered file ids. Of a stack, keep its leading row's first file that is online."""
        ids = ids[self.passes[ids]]
        if not self.stacked or not len(self._shared):
            return ids
        groups = self.groups_of(ids)
        shared = np.flatnonzero((self.sizes[groups] > 1) & (groups == self._files.row[ids]))
        shared = shared[np.argsort(self._are_offline(ids[shared]), kind="stable")]
        keep = self.sizes[groups] == 1
        keep[shared[np.unique(groups[shared], return_index=True)[1]]] = True
        return ids[keep]

    @cached_property
    def newest_first(self) -> NDArray[np.int64]:
        ids = np.flatnonzero(self.passes)
        # One sort key: the date, and below it 24 bits of the content for photos of one second.
        content = (self._files.key[ids] >> np.uint64(40)).astype(np.int64)
        return self.listed(ids[np.argsort(-(self._files.date[ids] << 24 | content))])

    def _are_offline(self, ids: NDArray[np.int64]) -> NDArray[np.bool_]:
        return self._files.evicted[ids] | np.isin(self._files.folder[ids], self._offline_folders)

    def _leading_rows(self, rows: int, raw_format: int | None) -> NDArray[np.int32] | None:
        """Map each row to the one that leads its stack; None when each leads its own."""
        files = self._files
        bursts = _bursts(files.follows)
        ids = np.flatnonzero(self.passes & ((files.shot > 0) | (bursts > 0)))
        if not len(ids):
            return None
        their_rows = files.row[ids]
        shots, bursts = (np.where(each[ids] > 0, each[ids], ids) for each in (files.shot, bursts))
        online = np.zeros(rows, bool)
        shown = np.flatnonzero(self.passes)
        online[files.row[shown[~self._are_offline(shown)]]] = True
        # The lowest rank leads: online, then not RAW, then the shot's first file, then by content.
        ranks = their_rows | (files.key[ids] >> np.uint64(36)).astype(np.int64) << 32
        ranks |= (their_rows != files.row[shots]).astype(np.int64) << 60
        ranks |= (files.format[ids] == raw_format).astype(np.int64) << 61
        ranks |= (~online[their_rows]).astype(np.int64) << 62
        # A copy may join two shots into one stack, so the lowest rank spreads until it is steady.
        while True:
            spread = _lowest_by(their_rows, _lowest_by(bursts, _lowest_by(shots, ranks)))
            if np.array_equal(spread, ranks):
                break
            ranks = spread
        leaders = np.arange(rows, dtype=np.int32)
        leaders[their_rows] = ranks & 0xFFFF_FFFF
        return leaders


def _bursts(follows: NDArray[np.int32]) -> NDArray[np.int32]:
    """By file id, the id of its burst's first frame, or 0."""
    firsts, later = follows.copy(), np.flatnonzero(follows)
    for _ in range(len(later).bit_length()):  # each step doubles the reach
        if not (further := firsts[firsts[later]]).any():
            break
        firsts[later] = np.where(further > 0, further, firsts[later])
    firsts[firsts[later]] = firsts[later]
    return firsts


def _lowest_by(groups: NDArray[np.integer], values: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each value, the lowest in its group."""
    lowest = np.full(groups.max() + 1, np.iinfo(np.int64).max)
    np.minimum.at(lowest, groups, values)
    return lowest[groups]


_lock = threading.Lock()


def subset_of(view: IndexView, where: Filter | None, stacked: bool) -> Subset:
    key = (where or None, stacked)
    with _lock:
        recent = view.subsets
        recent[key] = subset = recent.pop(key, None) or Subset(view, *key)
        if len(recent) > _CACHED_SUBSETS:
            del recent[next(iter(recent))]
    return subset
