"""What was learnt by reading originals again, kept by content so that it is learnt only once.

It is a cache, in a database of its own that needs no write lock. Failing to use it costs only time.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from . import catalogue

FILE = "findings.sqlite"
_TABLES = """
CREATE TABLE IF NOT EXISTS findings (
    first BLOB, second BLOB, question TEXT, answer TEXT, PRIMARY KEY (first, second, question)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS candidates (rule TEXT PRIMARY KEY, marks BLOB, rows BLOB, ends BLOB);
"""

Question: TypeAlias = tuple[bytes, bytes, str]  # two fingerprints, and what was asked about them


def load(index: Path) -> dict[Question, str]:
    with suppress(sqlite3.DatabaseError, OSError), _opened(index) as db:
        rows = db.execute("SELECT first, second, question, answer FROM findings")
        return {(first, second, question): answer for first, second, question, answer in rows}
    return {}


def save(index: Path, answers: Mapping[Question, str]) -> None:
    """Keep the answers about contents that are still in the index."""
    # While the catalogue is being read, no erasure can be committed.
    with catalogue.reading(index) as contents:
        rows = [
            (*question, answer)
            for question, answer in answers.items()
            if _is_indexed(contents, question[0]) and _is_indexed(contents, question[1])
        ]
        with suppress(sqlite3.DatabaseError, OSError), _opened(index) as db:
            db.executemany("INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?)", rows)


def load_candidates(index: Path, rule: str) -> tuple[bytes, bytes, bytes] | None:
    with suppress(sqlite3.DatabaseError, OSError), _opened(index) as db:
        query = "SELECT marks, rows, ends FROM candidates WHERE rule = ?"
        return db.execute(query, (rule,)).fetchone()
    return None


def save_candidates(index: Path, rule: str, *arrays: bytes) -> None:
    with suppress(sqlite3.DatabaseError, OSError), _opened(index) as db:
        db.execute("DELETE FROM candidates")
        db.execute("INSERT INTO candidates VALUES (?, ?, ?, ?)", (rule, *arrays))


def erase_orphans(index: Path, contents: sqlite3.Connection) -> None:
    """Erase the answers about contents that the catalogue no longer has."""
    if not (index / FILE).exists():
        return
    try:
        with _opened(index) as db:
            db.create_function("is_indexed", 1, lambda each: _is_indexed(contents, each))
            db.execute("DELETE FROM findings WHERE NOT (is_indexed(first) AND is_indexed(second))")
            db.execute("DELETE FROM candidates")
    except sqlite3.DatabaseError:
        _delete(index)


def _is_indexed(contents: sqlite3.Connection, fingerprint: bytes) -> bool:
    query = "SELECT 1 FROM contents WHERE fingerprint = ?"
    return contents.execute(query, (fingerprint,)).fetchone() is not None


@contextmanager
def _opened(index: Path) -> Iterator[sqlite3.Connection]:
    (index / FILE).touch(0o600)
    try:
        with closing(sqlite3.connect(index / FILE)) as db, db:
            db.execute("PRAGMA secure_delete = ON")
            db.executescript(_TABLES)
            yield db
    except sqlite3.DatabaseError as error:
        if not isinstance(error, sqlite3.OperationalError):  # damaged, not just locked or full
            _delete(index)
        raise


def _delete(index: Path) -> None:
    for name in (FILE, f"{FILE}-journal"):
        (index / name).unlink(missing_ok=True)
