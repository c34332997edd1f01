"""The one writer of an index. It flushes the data files; the catalogue's commit publishes them."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ....features.sets import SETS
from .. import manifest
from ..errors import Busy
from . import catalogue, file_columns, matrix, thumbnail_packs
from .matrix import Matrix
from .records import DecodedPhoto, FileState, to_columns, to_seconds
from .thumbnail_packs import LOCATION_COLUMNS, ThumbnailWriter, segment_path
from .upgrade import prepare_catalogue

LOCK_FILE = "writer.lock"
_COMMIT_SECONDS = 1.0
_COMMIT_ROWS = 16_384  # bounds the memory of a batch
LOCK_WAIT = 2.0  # long enough for a reader's quick repair, too short to feel like a hang


class Writer:
    """Get one from `writing`. Whatever was not committed when it closes is dropped."""

    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder = folder
        self.db = db
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA fullfsync = ON")  # see `disk.sync`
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
        """A set's matrix in the recipe that this version computes."""
        key = (name, SETS[name].recipe)
        if key not in self.matrices or not self.matrices[key].is_current:
            self.matrices[key] = Matrix.new(self.folder, SETS[name])
        return self.matrices[key]

    def drop_replaced_matrices(self) -> None:
        """Delete a set's lower recipes if this version's covers every row. Higher ones stay."""
        matrices = self.matrices.values()
        whole = {m.name: m.recipe for m in matrices if m.is_current and m.covered == self.rows}
        replaced = [key for key in self.matrices if key[1] < whole.get(key[0], key[1])]
        for key in replaced:
            del self.matrices[key]
            self.db.execute("DELETE FROM matrices WHERE (name, recipe) = (?, ?)", key)
        if replaced:
            self.sweep()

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

    def format_id(self, name: str) -> int:
        if name not in self._formats:
            added = self.db.execute("INSERT INTO formats (name) VALUES (?)", (name,))
            self._formats[name] = added.lastrowid
        return self._formats[name]

    def add_content(self, fingerprint: bytes, content: DecodedPhoto) -> int:
        """Return the new row. Each set in `content.codes` must cover all the rows before it."""
        for name, codes in content.codes.items():
            its_matrix = self.matrix(name)
            assert its_matrix.covered == self.rows
            its_matrix.append(codes)
        facts = (
            content.width,
            content.height,
            self.format_id(content.format),
            content.taken and to_seconds(content.taken),
            content.camera,
            content.is_original,
            *to_columns(content.tags),
        )
        self.db.execute(
            "INSERT INTO contents "
            "(row, fingerprint, width, height, format, taken, camera, is_original, rating, "
            f"keywords, header_due, {LOCATION_COLUMNS}) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?)",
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

    @property
    def is_commit_due(self) -> bool:
        waited = time.monotonic() - self._committed_at
        # The first photos are committed sooner, because the window is empty until then.
        interval = _COMMIT_SECONDS if self.committed_rows > 100 else _COMMIT_SECONDS / 4
        return waited > interval or self.rows - self.committed_rows >= _COMMIT_ROWS

    def commit_if_due(self) -> None:
        if self.is_commit_due:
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
                with suppress(PermissionError):  # on Windows, while a reader maps it
                    path.unlink()


@contextmanager
def write_lock(folder: Path, wait: float = LOCK_WAIT) -> Iterator[None]:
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
def writing(folder: Path, wait: float = LOCK_WAIT, verify: bool = False) -> Iterator[Writer]:
    """Take the write lock, or raise Busy. An older catalogue is migrated, a damaged one emptied."""
    with write_lock(folder, wait):
        emptied = prepare_catalogue(folder, verify)
        with closing(catalogue.connect(folder)) as db:
            writer = Writer(folder, db)
            if emptied:
                writer.sweep()
            yield writer
