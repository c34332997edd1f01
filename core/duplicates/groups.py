"""Groups of duplicates. People delete on their word, so a file in doubt is left out."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..filters import Filter
from ..library.indexing.fingerprint import is_sampled
from ..library.reading.index_view import IndexView
from ..library.reading.subset import subset_of
from ..library.shot_names import folded, shot_folder, shot_name
from ..photos import Photo
from . import sketches
from .comparisons import Comparisons, Inquiry
from .kept_candidates import kept_candidate_sets
from .originals import Content, Findings, Originals

# How many groups a content is compared with, so that the work stays linear. Thumbnails of another
# size or format say less about which page of a layout is the nearest.
_TRIES, _MORE_IF_CONVERTED = 3, 20
_BATCH = 2000  # photos looked up at once


class Duplicates(list[list[Photo]]):
    """Groups, the largest first. Each has its best file first, and identical files together."""

    unchecked: int = 0  # possible duplicates that are offline, changed or unreadable
    cancelled: bool = False  # then these are the groups confirmed so far


def duplicate_groups(
    view: IndexView,
    progress: Callable[[int, int], object] | None,
    cancel: threading.Event,
    where: Filter | None = None,
) -> Duplicates:
    return _Grouping(view, progress or (lambda done, total: None), cancel, where).run()


def _candidate_files(view: IndexView, where: Filter | None) -> list[list[int]]:
    """Sets of file ids. No file is a duplicate of one in another set."""
    subset = subset_of(view, where, stacked=False)
    near = kept_candidate_sets(view)
    only_exact = subset.sizes > 1
    for rows in near:
        only_exact[rows] = False
    sets = [rows.tolist() for rows in near] + [[row] for row in np.flatnonzero(only_exact)]
    files = ([file for row in rows for file in subset.members(row)] for rows in sets)
    return [each for each in files if len(each) > 1]


class _Shots:
    """The names of a group's files, to keep out their edits and their camera's other formats."""

    def __init__(self) -> None:
        self._photos: dict[tuple[str, str], list[Photo]] = defaultdict(list)

    def add(self, content: Content) -> None:
        for photo in content.photos:
            self._named_like(photo).append(photo)

    def has_version_of(self, content: Content) -> bool:
        return any(
            folded(photo.path.stem) != folded(other.path.stem)
            or (photo.format != other.format and photo.camera_time and other.camera_time)
            for photo in content.photos
            for other in self._named_like(photo)
        )

    def _named_like(self, photo: Photo) -> list[Photo]:
        return self._photos[shot_folder(photo.path.parent.as_posix()), shot_name(photo.path.name)]


class _Grouping:
    def __init__(
        self,
        view: IndexView,
        progress: Callable[[int, int], object],
        cancel: threading.Event,
        where: Filter | None,
    ) -> None:
        self._view, self._progress, self._cancel = view, progress, cancel
        self._sets = _candidate_files(view, where)
        self._ids = [file for each in self._sets for file in each]
        self._known = Findings(view)
        self._originals = Originals(view, self._ids, self._known, cancel)
        self._comparisons = Comparisons(view, self._known, cancel)
        self._groups: list[list[Content]] = []
        self._done = 0

    def run(self) -> Duplicates:
        try:
            self._comparisons.run(self._inquiries())
        finally:
            self._known.save()
        found = Duplicates(photos for group in self._groups for photos in self._remaining(group))
        found.sort(key=lambda group: (-len(group), group[0].relative))
        found.unchecked = len(self._originals.unchecked | self._comparisons.unchecked)
        found.cancelled = self._cancel.is_set()
        return found

    def _inquiries(self) -> Iterator[Inquiry]:
        batches = (self._ids[at : at + _BATCH] for at in range(0, len(self._ids), _BATCH))
        photos = (photo for batch in batches for photo in self._view.photos(batch))
        for ids in self._sets:
            if self._cancel.is_set():
                return
            contents = self._originals.contents([next(photos) for _ in ids])
            self._advance(len(ids) - len(contents))
            for rivals in _by_time_and_kind(contents):
                if len(rivals) <= 2:
                    yield self._join(rivals, np.zeros((2, 2), np.float32))
                else:
                    yield from self._crowd(rivals)

    def _crowd(self, contents: list[Content]) -> Iterator[Inquiry]:
        drawn = []
        for content in contents:
            if self._cancel.is_set():
                return
            drawn.append(
                sketches.sketch(self._comparisons.thumbnail(content) or Image.new("L", (1, 1)))
            )
        pixels = np.array(drawn)
        for part in sketches.parts(pixels, np.arange(len(contents))):
            yield self._join([contents[at] for at in part], sketches.distances(pixels[part]))

    def _join(self, contents: list[Content], distances: NDArray[np.float32]) -> Inquiry:
        """From the best down, each content joins a group whose first it matches, or starts one."""
        groups: dict[int, list[Content]] = {}
        shots = defaultdict(_Shots)
        forms = np.array([hash((content.size, content.photo.format)) for content in contents])
        leads = np.zeros(len(contents), bool)
        times = np.full(len(contents), "NaT", "datetime64[s]")  # each group's, once it has one
        for at, content in enumerate(contents):
            time = np.datetime64(content.time, "s")
            open_to_it = np.flatnonzero(
                leads & (np.isnat(time) | np.isnat(times) | (times == time))
            )
            nearest = open_to_it[np.argsort(distances[at, open_to_it], kind="stable")]
            converted = nearest[_TRIES:][forms[nearest[_TRIES:]] != forms[at]]
            for leader in [*nearest[:_TRIES].tolist(), *converted[:_MORE_IF_CONVERTED].tolist()]:
                group = groups[leader]
                if not shots[leader].has_version_of(content) and (yield group[0], content):
                    group.append(content)
                    break
            else:
                leader, leads[at], groups[at] = at, True, [content]
                self._groups.append(groups[at])
            shots[leader].add(content)
            if content.time:
                times[leader] = time
            self._advance(1)

    def _remaining(self, group: list[Content]) -> list[list[Photo]]:
        """Comparing takes long, and files may have been deleted meanwhile."""
        if len(group) == 1 and len(group[0].photos) == 1:
            return []
        present = [list(filter(self._originals.status, content.photos)) for content in group]
        if present[0]:
            present = [[photo for identical in present for photo in identical]]
        return [photos for photos in present if len(photos) > 1]

    def _advance(self, count: int) -> None:
        self._done += count
        self._progress(self._done, len(self._ids))


def _by_time_and_kind(contents: list[Content]) -> list[list[Content]]:
    """Parts between which no pixels need comparing. A RAW duplicates only its identical copies."""
    alone, by_time = [], defaultdict[datetime | None, list[Content]](list)
    for content in contents:
        photo = content.photo
        if photo.format == "raw" or is_sampled(photo.path.name, photo.size):
            alone.append([content])
        else:
            by_time[content.time].append(content)
    if None in by_time:  # it may be a copy of any of them, stripped of its metadata
        rest = {content for each in by_time.values() for content in each}
        return [*alone, [content for content in contents if content in rest]]
    return [*alone, *by_time.values()]
