"""The one writer of an index. It flushes the data files; the catalogue's commit publishes them."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from .. import manifest
from ..errors import Busy, Damaged
from . import catalogue, file_columns, matrix, thumbnail_packs
from .matrix import Matrix
from .records import DecodedPhoto, FileState, to_seconds
from .thumbnail_packs import ThumbnailWriter, segment_path

LOCK_FILE = "writer.lock"
_COMMIT_SECONDS = 1.0
_COMMIT_ROWS = 16_384  # bounds the memory of a batch
_LOCK_WAIT = 2.0  # long enough for a reader's quick repair, too short to feel like a hang

log = logging.getLogger(__name__)


class Writer:
    """Get one from `writing`. Whatever was not committed when it closes is dropped."""

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = db
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA cache_spill = OFF")  # a spill would lock readers out until the commit
        db.execute("PRAGMA cache_size = -65536")
        self.generation, self.rows = db.execute("SELECT generation, rows FROM state").fetchone()
        self.committed_rows: int = self.rows
        self.matrices = Matrix.load_all(folder, db)
        self.thumbnails = ThumbnailWriter(folder, db)
        self._formats = dict(db.execute("SELECT name, id FROM formats").fetchall())
        self._committed_changes = db.total_changes
        self._committed_at = time.monotonic()

    def matrix(self, name: str) -> Matrix:
        if name not in self.matrices:
            self.matrices[name] = Matrix.new(self.folder, name)
        return self.matrices[name]

    def folder_id(self, root: int, path: str) -> int:
        """Find or add a folder, given its root's number and its path within that root."""
        key = (root, os.fsencode(path))
        found = self.db.execute(
            "SELECT id FROM folders WHERE (root, path) = (?, ?)", key
        ).fetchone()
        insert = "INSERT INTO folders (root, path) VALUES (?, ?) RETURNING id"
        return (found or self.db.execute(insert, key).fetchone())[0]

    def row_of(self, fingerprint: bytes) -> int | None:
        query = "SELECT row FROM contents WHERE fingerprint = ?"
        found = self.db.execute(query, (fingerprint,)).fetchone()
        return found and found[0]

    def add_content(self, fingerprint: bytes, content: DecodedPhoto) -> int:
        """Return the new row. Each set in `content.codes` must cover all the rows before it."""
        if content.format not in self._formats:
            added = self.db.execute("INSERT INTO formats (name) VALUES (?)", (content.format,))
            self._formats[content.format] = added.lastrowid
        for name, codes in content.codes.items():
            assert self.matrix(name).covered == self.rows
            self.matrices[name].append(codes)
        facts = (
            content.width,
            content.height,
            self._formats[content.format],
            content.taken and to_seconds(content.taken),
            content.camera,
        )
        self.db.execute(
            "INSERT INTO contents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (self.rows, fingerprint, *facts, *self.thumbnails.add(content.thumbnail)),
        )
        self.rows += 1
        return self.rows - 1

    def add_file(self, folder: int, name: bytes, state: FileState, row: int) -> None:
        self.db.execute(
            "INSERT INTO files (folder, name, size, modified, stamp, row) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (folder, name, *state, row),
        )

    def commit_if_due(self) -> None:
        waited = time.monotonic() - self._committed_at
        # The first photos come sooner: someone is looking at an empty window.
        patience = _COMMIT_SECONDS if self.committed_rows > 100 else _COMMIT_SECONDS / 4
        if waited > patience or self.rows - self.committed_rows >= _COMMIT_ROWS:
            self.commit()

    def commit(self) -> None:
        self.thumbnails.flush()
        for each in self.matrices.values():
            each.flush()
            each.save(self.db)
        if self.db.total_changes == self._committed_changes:
            self.db.rollback()
        else:
            self.generation += 1
            file_columns.rewrite_stale(self.db, self.generation)
            self.db.execute(
                "UPDATE state SET generation = ?, rows = ?", (self.generation, self.rows)
            )
            catalogue.seal(self.db)
            trusted = catalogue.is_trusted(self.folder)
            self.db.commit()
            if trusted:
                catalogue.trust(self.folder)
        self.committed_rows = self.rows
        self._committed_changes = self.db.total_changes
        self._committed_at = time.monotonic()

    def sweep(self) -> None:
        """Commit, then delete the data files that the catalogue no longer names."""
        self.commit()
        used = {path for each in self.matrices.values() for path in each.paths}
        segments = self.db.execute("SELECT id FROM segments").fetchall()
        used.update(segment_path(self.folder, segment) for (segment,) in segments)
        for name in (matrix.FOLDER, thumbnail_packs.FOLDER):
            for path in set((self.folder / name).glob("*")) - used:
                with suppress(PermissionError):  # mapped by a reader, on Windows: next time, then
                    path.unlink()


@contextmanager
def write_lock(folder: Path, wait: float = _LOCK_WAIT) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow to import, and a search never needs it

    manifest.load(folder)  # raises if forgotten, where locking would bring the folder back
    catalogue.refuse_newer(folder)
    lock = FileLock(folder / LOCK_FILE, mode=0o600)
    with catalogue.writing_errors(folder):
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise Busy(
                "Another Morelike is updating this collection. Searching works meanwhile; "
                "try again when it has finished"
            ) from None
        try:
            yield
        finally:
            lock.release()


@contextmanager
def writing(folder: Path, wait: float = _LOCK_WAIT, verify: bool = False) -> Iterator[Writer]:
    """Take the write lock, or raise Busy. A damaged catalogue is replaced by an empty one."""
    with write_lock(folder, wait):
        rebuild = (verify or not catalogue.is_trusted(folder)) and not _verify_catalogue(folder)
        if rebuild:
            log.warning("The catalogue was damaged, so the photos need indexing again.")
            catalogue.create(folder)
        with closing(catalogue.connect(folder)) as db:
            writer = Writer(folder, db)
            if rebuild:
                writer.sweep()
            yield writer


def _verify_catalogue(folder: Path) -> bool:
    try:
        with catalogue.reading(folder) as db:
            sound = catalogue.is_sound(db) and file_columns.agree_with_tables(db)
    except (Damaged, ValueError, TypeError, OverflowError, AttributeError):  # nonsense in a column
        return False
    if sound:
        catalogue.trust(folder)
    return sound
