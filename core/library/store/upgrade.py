"""Makes a catalogue fit to write to: verified, then migrated or, if it is damaged, replaced."""

import logging
import os
import shutil
import sqlite3
from collections import deque
from contextlib import closing
from pathlib import Path

from ...disk import size_of, whole_file
from ...migrations import backups, migrate
from ..errors import Damaged
from . import catalogue, file_columns
from .schema import STEPS

log = logging.getLogger(__name__)


def create_catalogue(folder: Path) -> None:
    """Start an empty catalogue, in place of any that is there."""
    path = folder / catalogue.FILE
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    path.touch(0o600)
    os.truncate(path, 0)  # Windows cannot replace a file that a reader has open
    with closing(catalogue.connect(folder)) as db:
        db.execute("PRAGMA auto_vacuum = FULL")
        _migrate(folder, db)


def prepare_catalogue(folder: Path, verify: bool) -> bool:
    """Return whether it had to be replaced by an empty one. The caller holds the write lock."""
    # An older one is always verified, because migrating seals whatever it holds as sound.
    if not verify and catalogue.is_trusted(folder) and not catalogue.is_older(folder):
        return False
    # SQLite reports some read errors as corruption. A passing one does not come twice, and a
    # lasting one stops the copy below.
    if _is_sound(folder) or _is_sound(folder):
        with closing(catalogue.connect(folder)) as db:
            _migrate(folder, db)
        return False
    _keep_damaged(folder / catalogue.FILE)
    log.warning("The catalogue was damaged, so the photos need indexing again.")
    create_catalogue(folder)
    return True


def delete_old_catalogues(folder: Path) -> None:
    """Delete the backups, the damaged catalogues, and any copy that a kill left unfinished."""
    path = folder / catalogue.FILE
    damaged, unfinished = folder.glob(f"{path.stem}.damaged-*"), folder.glob(".*.part*")
    for copy in [*backups(path), *damaged, *unfinished]:
        copy.unlink(missing_ok=True)


def _is_sound(folder: Path) -> bool:
    try:
        with catalogue.reading(folder) as db:
            if not catalogue.is_sealed(db):
                return False
            for table in ("folders", "unread"):  # a scan mends any values that can still be read
                deque(db.execute(f"SELECT * FROM {table}"), maxlen=0)
            intact = db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
            return intact and file_columns.agree_with_tables(db)
    except Damaged:
        return False


def _migrate(folder: Path, db: sqlite3.Connection) -> None:
    migrate(db, folder / catalogue.FILE, STEPS, finish=_rewrite_pages_and_seal)
    catalogue.trust(folder)


def _rewrite_pages_and_seal(db: sqlite3.Connection) -> None:
    db.execute("UPDATE state SET generation = generation + 1")
    # Every page, so that a step may change any value, and the pages' layout may change with it.
    db.execute("INSERT OR IGNORE INTO stale_pages SELECT id FROM pages")
    file_columns.rewrite_stale(db, db.execute("SELECT generation FROM state").fetchone()[0])
    catalogue.seal(db)


def _keep_damaged(path: Path) -> None:
    if size_of(path):
        kept = path.with_suffix(f".damaged-{path.stat().st_mtime_ns}")
        with path.open("rb") as source, whole_file(kept, 0o600) as target:
            shutil.copyfileobj(source, target)
