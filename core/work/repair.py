"""Rescues what can be read from damaged saved work. The damaged file is kept."""

import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count, islice
from pathlib import Path
from typing import Any

from ..disk import draft_beside, replace_file, whole_file
from ..migrations import migrate, version_of
from .schema import JSON_COLUMNS, MIGRATIONS, USED_EXAMPLES

WAIT_SECONDS = 30

log = logging.getLogger(__name__)


def repair_if_damaged(path: Path) -> str:
    """Return a notice for the user if the file had to be repaired."""
    if not (path.exists() and _is_damaged(path)):
        return ""
    from filelock import FileLock

    draft = draft_beside(path)
    try:
        with FileLock(path.with_suffix(".lock"), mode=0o600):
            if not _is_damaged(path):  # another process was first
                return ""
            kept = next(
                p for n in count(1) if not (p := path.with_suffix(f".damaged-{n}")).exists()
            )
            _rescue(path, draft)
            with path.open("rb") as source, whole_file(kept, 0o600) as copy:
                shutil.copyfileobj(source, copy)
            replace_file(draft, path)
    finally:
        draft.unlink(missing_ok=True)
    notice = (
        "Your saved work was damaged. What could be read is restored, but some marks or searches "
        f"may be missing. The damaged file is kept as {kept}"
    )
    log.warning("%s", notice)
    return notice


def _is_damaged(path: Path) -> bool:
    """Only on proof. A file that is locked or cannot be opened raises instead."""
    with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as db:
        try:
            if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                return True
            return any(db.execute(f"SELECT 1 {rows}").fetchone() for rows in _garbled_rows(db))
        except sqlite3.DatabaseError as error:
            if is_corruption(error):
                return True
            raise


def is_corruption(error: sqlite3.DatabaseError) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _garbled_rows(db: sqlite3.Connection) -> Iterator[str]:
    """FROM and WHERE clauses. SQLite keeps no checksums, so it does not notice these itself."""
    if version_of(db) <= len(MIGRATIONS):
        for table in _tables(db):
            for column in JSON_COLUMNS.get(table, ()):
                yield f"FROM {table} WHERE NOT json_valid({column})"


def _tables(db: sqlite3.Connection) -> list[str]:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in db.execute(query).fetchall()]


def _rescue(damaged: Path, new: Path) -> None:
    new.touch(0o600)
    with closing(sqlite3.connect(damaged)) as source, closing(sqlite3.connect(new)) as target:
        source.text_factory = lambda data: data.decode(errors="replace")
        version = 0
        with suppress(sqlite3.DatabaseError):
            source.execute("PRAGMA writable_schema = ON")  # or a file cut short is refused whole
            version = version_of(source)
        migrate(target, new, dict(islice(MIGRATIONS.items(), max(version, 0) or None)))
        with target:
            for table in _tables(target):
                for row in _readable_rows(source, table):
                    insert = f"INSERT OR IGNORE INTO {table} VALUES ({','.join('?' * len(row))})"
                    target.execute(insert, row)
            for rows in _garbled_rows(target):
                target.execute(f"DELETE {rows}")
            _retire_lost_ids(target)


def _readable_rows(db: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """One row at a time, so that a bad page costs only the rows on it."""
    ids: set[int] = set()
    for order in ("ASC", "DESC"):
        with suppress(sqlite3.DatabaseError):
            query = f"SELECT rowid FROM {table} NOT INDEXED ORDER BY rowid {order}"
            ids.update(id for (id,) in db.execute(query))
    for id in sorted(ids.union(range(min(max(ids, default=1000), 10**6) + 2))):
        with suppress(sqlite3.DatabaseError):
            yield from db.execute(f"SELECT * FROM {table} WHERE rowid = ?", (id,)).fetchall()


def _retire_lost_ids(db: sqlite3.Connection) -> None:
    """Rows still name lost ones by id. A new row must not take that id, and their place with it."""
    db.execute("DELETE FROM study_queries WHERE study NOT IN (SELECT id FROM studies)")
    db.execute("DELETE FROM judgements WHERE query NOT IN (SELECT id FROM study_queries)")
    db.execute("DELETE FROM sqlite_sequence WHERE name = 'examples'")
    ids = f"{USED_EXAMPLES} UNION SELECT id FROM examples UNION SELECT 0"
    db.execute(f"INSERT INTO sqlite_sequence SELECT 'examples', max(value) FROM ({ids})")
