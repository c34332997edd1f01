"""SQLite rows as dictionaries, for copying them whichever columns a table has."""

import sqlite3
from collections.abc import Iterator
from typing import Any

Row = dict[str, Any]


def select(db: sqlite3.Connection, what: str, *values: object) -> Iterator[Row]:
    """`what` is a table's name, with any clauses."""
    cursor = db.execute(f"SELECT * FROM {what}", values)
    names = [column[0] for column in cursor.description]
    return (dict(zip(names, row, strict=True)) for row in cursor)


def insert(db: sqlite3.Connection, table: str, row: Row) -> int:
    """Return the new row's id."""
    statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
    return db.execute(statement, tuple(row.values())).lastrowid or 0
