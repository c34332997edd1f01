"""Checks the index against the disk: which files exist now, are distinct, and are identical."""

import json
import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from xxhash import xxh3_128

from ..library.indexing.fingerprint import is_sampled
from ..library.reading.index_view import IndexView
from ..library.reading.passing import DAY
from ..library.store import findings
from ..library.store.records import FileState
from ..photos import Photo

_SAVE_SECONDS = 5.0
_CHUNK = 1 << 20

_SPARE_PLACE = re.compile(r"backup|\bcop(y|ies)\b|download", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Content:
    """Distinct files with the same bytes, the best first."""

    photos: list[Photo]
    stamp: int  # of the first

    @property
    def photo(self) -> Photo:
        return self.photos[0]

    @property
    def size(self) -> tuple[int, int]:
        return self.photo.width, self.photo.height

    @property
    def time(self) -> datetime | None:
        return self.photo.camera_time


def best_first(photo: Photo, day: int) -> tuple[object, ...]:
    """The most pixels, then the camera's own metadata, the most bytes and the plainest name.

    Before the name comes the `day` that it is sorted under: a copy's file date is often today's.
    """
    stripped = photo.camera_time is None and photo.camera is None
    name = bool(_SPARE_PLACE.search(photo.relative)), day, len(photo.path.name), photo.relative
    return -photo.width * photo.height, stripped, -photo.size, *name


class Findings:
    """The index's stored findings, and new ones, which are saved every few seconds."""

    def __init__(self, view: IndexView) -> None:
        self._index = view.folder
        self._known = findings.load(view.folder)
        self._unsaved: dict[findings.Question, str] = {}
        self._saved_at = time.monotonic()

    def get(self, first: Photo, second: Photo, question: str) -> str | None:
        return self._known.get(_key(first, second, question))

    def add(self, first: Photo, second: Photo, question: str, answer: str) -> None:
        key = _key(first, second, question)
        self._known[key] = self._unsaved[key] = answer
        if time.monotonic() - self._saved_at > _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self._unsaved:
            findings.save(self._index, self._unsaved)
        self._unsaved, self._saved_at = {}, time.monotonic()


def _key(first: Photo, second: Photo, question: str) -> findings.Question:
    return bytes.fromhex(first.fingerprint), bytes.fromhex(second.fingerprint), question


class Originals:
    def __init__(
        self, view: IndexView, ids: list[int], known: Findings, cancel: threading.Event
    ) -> None:
        self.unchecked: set[Photo] = set()  # offline, changed since indexing, or unreadable
        self._known, self._cancel, self._dates = known, cancel, view.files.date
        query = (
            "SELECT id, stamp, fingerprint FROM files JOIN contents USING (row) "
            "WHERE id IN (SELECT value FROM json_each(?))"
        )
        # With the fingerprint, because an update may give a file another content meanwhile.
        self._stamps = {
            (id, fingerprint.hex()): stamp
            for id, stamp, fingerprint in view.query(query, json.dumps(ids))
        }

    def contents(self, photos: Iterable[Photo]) -> list[Content]:
        """The photos that are as they were indexed, by their bytes, the best first."""
        by_fingerprint = defaultdict(list)
        for photo in sorted(photos, key=lambda p: best_first(p, self._dates.item(p.id) // DAY)):
            by_fingerprint[photo.fingerprint].append(photo)
        return [
            Content(identical, self._stamp(identical[0]))
            for copies in by_fingerprint.values()
            for identical in self._by_all_bytes(self._distinct(copies))
        ]

    def status(self, photo: Photo) -> os.stat_result | None:
        """None unless the file is there and unchanged."""
        try:
            status = None if photo.offline else os.stat(photo.path)
        except OSError:
            status = None
        stamp = status and FileState.of(photo.path, status).stamp
        if stamp != self._stamp(photo):
            self.unchecked.add(photo)
            return None
        return status

    def _stamp(self, photo: Photo) -> int:
        return self._stamps.get((photo.id, photo.fingerprint), 0)

    def _distinct(self, copies: list[Photo]) -> list[Photo]:
        """One name for each file: its real one rather than a link."""
        present = {photo: status for photo in copies if (status := self.status(photo))}
        if len(present) < 2:
            return list(present)
        names = defaultdict(list)
        devices: dict[tuple[str, int], int] = {}
        for photo, status in present.items():
            # A share that is mounted twice has two device numbers. A real copy has its own stamp.
            if devices.setdefault((photo.path.name, self._stamp(photo)), status.st_dev) == (
                status.st_dev
            ):
                names[status.st_dev, status.st_ino or self._stamp(photo)].append(photo)
        return [min(each, key=_is_link) if len(each) > 1 else each[0] for each in names.values()]

    def _by_all_bytes(self, copies: list[Photo]) -> list[list[Photo]]:
        if len(copies) < 2 or not any(is_sampled(each.path.name, each.size) for each in copies):
            return [copies] if copies else []
        by_digest = defaultdict(list)
        for photo in copies:
            if digest := self._digest(photo):
                by_digest[digest].append(photo)
        return list(by_digest.values())

    def _digest(self, photo: Photo) -> str | None:
        question = f"the digest of file {photo.id} at stamp {self._stamp(photo)}"
        if known := self._known.get(photo, photo, question):
            return known
        digest = xxh3_128()
        try:
            with photo.path.open("rb") as file:
                while chunk := file.read(_CHUNK):
                    if self._cancel.is_set():
                        return None
                    digest.update(chunk)
        except OSError:
            self.unchecked.add(photo)
            return None
        self._known.add(photo, photo, question, digest.hexdigest())
        return digest.hexdigest()


def _is_link(photo: Photo) -> bool:
    return os.path.realpath(photo.path) != str(photo.path)
