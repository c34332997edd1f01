"""Ordered migrations: of an SQLite file, after a backup, and of a JSON value as it is read."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from ..features.errors import MorelikeError
from .disk import draft_beside, replace_file

Fields = dict[str, Any]
Step = str | Callable[[sqlite3.Connection], object]  # an SQL script, or a function


def version_of(db: sqlite3.Connection) -> int:
    """How many steps the file has had."""
    return db.execute("PRAGMA user_version").fetchone()[0]


def migrate(
    db: sqlite3.Connection, path: Path, steps: Mapping[str, Step], finish: Step = ""
) -> int:
    """Run the steps that the file lacks and then `finish`, in one transaction.

    Return the version that it had. A file that has had more steps than these is left alone.
    """
    if (version := version_of(db)) >= len(steps):
        return version
    with db:
        db.execute("BEGIN IMMEDIATE")
        if (version := version_of(db)) >= len(steps):  # another process was first
            return version
        if version:
            _back_up(path, path.with_suffix(f".version-{version}"))
        for step in [*list(steps.values())[version:], finish]:
            if isinstance(step, str):
                for statement in _statements(step):
                    db.execute(statement)
            else:
                step(db)
        db.execute(f"PRAGMA user_version = {len(steps)}")
    return version


def migrated(fields: Fields, steps: Mapping[str, Callable[[Fields], Fields]], what: str) -> Fields:
    """Bring a JSON object up to date. Its `version` is 1, or absent, before any step."""
    version = fields.get("version", 1)
    if version > 1 + len(steps):
        raise MorelikeError(f"{what} is from a newer Morelike: upgrade Morelike to open it")
    for step in list(steps.values())[version - 1 :]:
        fields = step(fields)
    return fields


def backups(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.stem}.version-*"))


def _back_up(path: Path, copy: Path) -> None:
    draft = draft_beside(copy)
    try:
        draft.touch(0o600)
        # Through SQLite: closing the file any other way would drop this process's locks on it.
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(draft)) as target:
            source.backup(target)
        replace_file(draft, copy)
    finally:
        draft.unlink(missing_ok=True)


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit the transaction."""
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
