"""Compares contents on their pixels: first their thumbnails, then, in workers, their originals."""

import threading
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import lru_cache
from typing import TypeAlias

from PIL import Image

from ...features.errors import MorelikeError
from ...features.same_picture import clearly_differ
from ...features.thumbnail import open_thumbnail
from ..library.indexing.compare_files import Original
from ..library.indexing.pool import Job, Pool
from ..library.reading.index_view import IndexView
from ..photos import Photo
from .originals import Content, Findings
from .sketches import nearest_turn

_QUESTION = "the same picture, by rule 3"  # raise the number when the answers would change

# Yields two contents, and is sent whether they show the same picture.
Inquiry: TypeAlias = Generator[tuple[Content, Content], bool | None, None]


class Comparisons:
    """Answers many inquiries at once, so that every worker has one."""

    def __init__(self, view: IndexView, known: Findings, cancel: threading.Event) -> None:
        self.unchecked: set[Photo] = set()
        self._view, self._known, self._cancel = view, known, cancel
        self._answered: deque[tuple[Inquiry, bool | None]] = deque()
        self._in_workers = 0
        self._recent_thumbnail = lru_cache(16)(self.thumbnail)

    def run(self, inquiries: Iterable[Inquiry]) -> None:
        waiting = iter(inquiries)

        def next_job() -> Job | None:
            while not self._cancel.is_set():
                inquiry, answer = (
                    self._answered.popleft() if self._answered else (next(waiting, None), None)
                )
                if inquiry is None:
                    break
                if job := self._advance(inquiry, answer):
                    return job
            return None

        with closing(Pool()) as pool:
            pool.fill(next_job, queued=2)
            while self._in_workers and not self._cancel.is_set():
                pool.wait(0.1)
                pool.fill(next_job, queued=2)

    def thumbnail(self, content: Content) -> Image.Image | None:
        """None if the photo was erased or changed meanwhile, or the thumbnail is damaged."""
        try:
            return open_thumbnail(self._view.thumbnail(content.photo))
        except MorelikeError:
            self.unchecked.add(content.photo)
            return None

    def _advance(self, inquiry: Inquiry, answer: bool | None) -> Job | None:
        """Answer the next question at once if that is possible, or else return a job for it."""
        try:
            first, second = inquiry.send(answer)
        except StopIteration:
            return None

        def reply(same: bool) -> None:
            self._answered.append((inquiry, same))

        def remember(same: bool) -> None:
            self._known.add(first.photo, second.photo, _QUESTION, "yes" if same else "no")
            reply(same)

        def done(same: bool) -> None:
            self._in_workers -= 1
            remember(same)

        def failed(fault: str, reason: str) -> None:
            if fault == "loading":
                raise MorelikeError(f"Cannot compare photos: {reason}")
            self._in_workers -= 1
            self.unchecked.add(second.photo)
            reply(False)

        if known := self._known.get(first.photo, second.photo, _QUESTION):
            return reply(known == "yes")
        a, b = self._recent_thumbnail(first), self._recent_thumbnail(second)
        if a is None or b is None:
            return reply(False)
        turn = nearest_turn(a, b)
        if clearly_differ(a, b.rotate(90 * turn, expand=True)):
            return remember(False)
        self._in_workers += 1
        return Job(("compare", _original(first), _original(second), turn), done, failed)


def _original(content: Content) -> Original:
    return Original(str(content.photo.path), content.stamp, *content.size)
