"""Thumbnails, packed end to end in segment files that are small enough to rewrite."""

import os
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from ...disk import SUSPECT, read_at, stamp, write_at
from ..errors import Damaged

FOLDER = "thumbnails"
SEGMENT_BYTES = 16 << 20


class PackLocation(NamedTuple):
    """Where a thumbnail is. The fields are columns of the catalogue's `contents`."""

    segment: int
    start: int
    length: int
    checksum: int


LOCATION_COLUMNS = ", ".join(PackLocation._fields)


def segment_path(index: Path, segment: int) -> Path:
    return index / FOLDER / f"{segment:06}.pack"


def read_thumbnail(index: Path, place: PackLocation) -> bytes:
    path = segment_path(index, place.segment)
    data = read_at(path, place.start, place.length)
    if crc32(data) != place.checksum:
        with suppress(OSError):
            os.utime(path)  # a new stamp makes the next update verify this segment
        raise Damaged("thumbnail store")
    return data


class ThumbnailWriter:
    """Appends to the last segment. What it adds is on disk after `flush`."""

    def __init__(self, index: Path, db: sqlite3.Connection) -> None:
        self._index = index
        self._db = db
        self._unwritten: dict[bytes, PackLocation] = {}
        last = db.execute("SELECT id, size, stamp, stale FROM segments ORDER BY id DESC").fetchone()
        self._segment, self._size, self._stamp, stale = last or (0, 0, SUSPECT, True)
        if stale or self._stamp != stamp(segment_path(index, self._segment)):
            self._size = SEGMENT_BYTES

    def add(self, thumbnail: bytes) -> PackLocation:
        if known := self._unwritten.get(thumbnail):
            return known
        if self._size >= SEGMENT_BYTES:
            self.flush()
            self._segment, self._size = self._segment + 1, 0
            path = segment_path(self._index, self._segment)
            path.unlink(missing_ok=True)  # from a run that never committed
            self._stamp = stamp(path)
        place = PackLocation(self._segment, self._size, len(thumbnail), crc32(thumbnail))
        self._unwritten[thumbnail] = place
        self._size += len(thumbnail)
        return place

    def close_segment(self, segment: int) -> None:
        """Add nothing more to this segment."""
        if segment == self._segment:
            self.flush()
            self._size = SEGMENT_BYTES

    def flush(self) -> None:
        if not self._unwritten:
            return
        path = segment_path(self._index, self._segment)
        path.parent.mkdir(0o700, exist_ok=True)
        trusted = self._stamp == stamp(path)
        data = b"".join(self._unwritten)
        write_at(path, self._size - len(data), data)
        self._unwritten.clear()
        self._stamp = stamp(path) if trusted else SUSPECT
        self._db.execute(
            "INSERT INTO segments (id, size, stamp) VALUES (?, ?, ?) "
            "ON CONFLICT DO UPDATE SET size = excluded.size, stamp = excluded.stamp",
            (self._segment, self._size, self._stamp),
        )
