"""What a collection says about itself and about an update."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

_REPORT_EVERY = 0.02
_RATE_WINDOW = 30.0  # seconds of history behind the time left, so that it follows a slow drive


@dataclass(frozen=True)
class CollectionInfo:
    id: str
    name: str
    roots: tuple[Path, ...]


@dataclass(frozen=True)
class Status:
    photos: int
    coverage: dict[str, int]  # of those photos, how many each of the collection's sets covers
    skipped: int
    offline: list[Path]
    disk_bytes: int
    outdated: list[str] = field(default_factory=list)  # searched in another version's recipe
    waiting: int = 0  # files that a scan found, and that are still to be read
    videos: int = 0  # which are not searched. A Live Photo's video is not counted
    online_only: int = 0  # of the photos, those that a cloud service has since taken off this disk


@dataclass
class Report:
    decoded: int = 0
    added: int = 0  # files new to the collection, copies included
    edited: int = 0  # files that have other content than before, in the same place
    moved: int = 0
    removed: int = 0
    skipped: int = 0  # all that `Collection.skipped` now lists
    cancelled: bool = False
    missing: dict[str, str] = field(default_factory=dict)  # sets that could not be had, and why


# The stages of an update that are no feature set's, apart from scanning and downloading.
STAGE_TITLES = {"headers": "Reading dates", "dates": "Dating and stacking"}


@dataclass(frozen=True)
class Progress:
    stage: str  # "scan", "headers", "dates", "download" (in bytes), or the name of a set
    done: int
    total: int  # 0 while unknown
    seconds_left: float | None


class Meter:
    """Passes one stage's counts to a progress callback, at a limited rate, with the time left."""

    def __init__(self, stage: str, callback: Callable[[Progress], None] | None) -> None:
        self._stage = stage
        self._callback = callback
        self._history: deque[tuple[float, int]] = deque()

    def __call__(self, done: int, total: int) -> None:
        if self._callback is None:
            return
        now, history = time.monotonic(), self._history
        if history:
            last_time, last_done = history[-1]
            if done == last_done or (now - last_time < _REPORT_EVERY and done != total):
                return
        history.append((now, done))
        while len(history) > 2 and now - history[0][0] > _RATE_WINDOW:
            history.popleft()
        then, done_then = history[0]
        known = total and done > done_then and now - then > 1
        left = (total - done) * (now - then) / (done - done_then) if known else None
        self._callback(Progress(self._stage, done, total, left))
