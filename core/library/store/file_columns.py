"""The catalogue's files as arrays, stored in pages so that a commit rewrites only a few."""

import marshal
import sqlite3
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...migrations import version_of
from ..errors import Damaged
from .schema import PAGE_FILES, STEPS

_RECORD = np.dtype(
    [
        ("live", "?"),
        ("row", "<i4"),
        ("folder", "<i4"),
        ("date", "<i8"),
        ("shape", "i1"),
        ("format", "u1"),
        ("key", "<u8"),
        ("shot", "<i4"),
        ("evicted", "?"),
        ("follows", "<i4"),
    ]
)

# Catalogues of every version are verified with this, so it never changes. A new field of the
# record needs a query of its own, and a migration, which rewrites every page.
_PAGE_QUERY = """
SELECT id, gone IS NULL, row, folder, coalesce(taken, modified),
       (width > height) - (width < height), format, fingerprint, name,
       size, stamp, width, height, camera, gone
FROM files JOIN contents USING (row) WHERE id BETWEEN ? AND ? ORDER BY id
"""
_LATER_FIELDS = """
SELECT dated, coalesce(shot, 0), evicted, coalesce(follows, 0)
FROM files JOIN contents USING (row) WHERE id BETWEEN ? AND ? ORDER BY id
"""


@dataclass(frozen=True, eq=False)
class FileColumns:
    """Arrays indexed by file id. An id with no file, or no content, is zero throughout."""

    live: NDArray[np.bool_]
    row: NDArray[np.int32]
    folder: NDArray[np.int32]
    date: NDArray[np.int64]  # taken, or else modified
    shape: NDArray[np.int8]  # the sign of width - height
    format: NDArray[np.uint8]
    key: NDArray[np.uint64]  # the start of the fingerprint
    shot: NDArray[np.int32]  # the id of its shot's first file, or 0 if it is alone
    evicted: NDArray[np.bool_]  # now online only
    follows: NDArray[np.int32]  # the id of the frame before it in a burst, or 0
    unchanged: int  # how many leading ids have the same values as in the earlier columns

    @classmethod
    def load(cls, db: sqlite3.Connection, earlier: Self | None, since: int) -> Self:
        """Read the pages written after generation `since`, and take the rest from `earlier`.

        Indexing mostly adds files. Those go into spare room behind the earlier arrays, which do
        not reach that far, so a column is copied only when one of its old values changes.
        """
        query = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'files'"
        (length,) = db.execute(query).fetchone()
        unchanged = known = len(earlier.live) if earlier else 0
        columns, shared = {}, set()
        for name in _RECORD.fields or ():
            old: Any = getattr(earlier, name) if earlier else np.zeros(0, _RECORD[name])[:]
            if length <= len(old.base):
                columns[name] = old.base[:length]
                shared.add(name)
            else:
                columns[name] = _with_spare_capacity(old, length)
        changed = db.execute("SELECT id, checksum, data FROM pages WHERE generation > ?", (since,))
        for page, checksum, data in changed:
            if not isinstance(data, bytes) or crc32(data, page) != checksum:
                raise Damaged("catalogue")
            start = page * PAGE_FILES
            records = np.frombuffer(data or bytes(PAGE_FILES * _RECORD.itemsize), _RECORD)
            records = records[: length - start]
            for name, column in columns.items():
                values = records[name]
                before = column[start : min(known, start + PAGE_FILES)]
                if len(before) and not np.array_equal(before, values[: len(before)]):
                    unchanged = 0
                    if name in shared:
                        shared.remove(name)
                        column = columns[name] = _with_spare_capacity(column, length)
                column[start : start + PAGE_FILES] = values
        if earlier and unchanged == length:
            return earlier
        return cls(**columns, unchanged=unchanged)


def _with_spare_capacity(column: NDArray[Any], length: int) -> NDArray[Any]:
    larger = np.zeros(length + length // 4, column.dtype)[:length]  # untouched room costs nothing
    larger[: len(column)] = column
    return larger


def rewrite_stale(db: sqlite3.Connection, generation: int) -> None:
    for (page,) in db.execute("SELECT id FROM stale_pages").fetchall():
        files = _files_of(db, page)
        data = _records(db, files, page)
        values = (page, generation, _digest(files), crc32(data, page), data)
        db.execute(
            "INSERT OR REPLACE INTO pages (id, generation, digest, checksum, data) "
            "VALUES (?, ?, ?, ?, ?)",
            values,
        )
    db.execute("DELETE FROM stale_pages")


def agree_with_tables(db: sqlite3.Connection) -> bool:
    """SQLite keeps no checksums, so this is what catches a changed byte in a name or a date."""
    is_current = version_of(db) == len(STEPS)  # an older one's pages have another layout
    for page, digest, data, checksum in db.execute("SELECT id, digest, data, checksum FROM pages"):
        files = _files_of(db, page)
        if _digest(files) != digest or not isinstance(data, bytes) or crc32(data, page) != checksum:
            return False
        try:
            if is_current and _records(db, files, page) != data:
                return False
        except (TypeError, ValueError, OverflowError):  # a number has become something else
            return False
    return True


def _files_of(db: sqlite3.Connection, page: int) -> list[Any]:
    first = page * PAGE_FILES
    return db.execute(_PAGE_QUERY, (first, first + PAGE_FILES - 1)).fetchall()


def _digest(files: list[Any]) -> int:
    return crc32(marshal.dumps(files, 2)) if files else 0  # version 2 ignores object identity


def _records(db: sqlite3.Connection, files: list[Any], page: int) -> bytes:
    if not files:
        return b""
    first = page * PAGE_FILES
    later = db.execute(_LATER_FIELDS, (first, first + PAGE_FILES - 1)).fetchall()
    records = np.zeros(PAGE_FILES, _RECORD)
    records[[file[0] - first for file in files]] = [
        (*file[1:4], file[4] if dated is None else dated, *file[5:7], key, *rest)
        for file, (dated, *rest) in zip(files, later, strict=True)
        for key in [int.from_bytes(file[7][:8])]
    ]
    return records.tobytes()
