"""The history's rows: searches that were left, and other windows' searches under way."""

import sqlite3
from datetime import datetime

from .codec import stored_marks

# Only a search from one photo or one phrase is ever pushed out: one click makes it again.
SIMPLE_SEARCHES_KEPT = 100

_SIMPLE = """
    SELECT id FROM history
    WHERE json_array_length(search, '$.like') + json_array_length(search, '$.unlike')
        + json_array_length(search, '$.text') + json_array_length(search, '$.unlike_text') = 1
    AND NOT EXISTS (
        SELECT 1 FROM examples WHERE json_extract(identity, '$.hash') IS NOT NULL
        AND id IN (json_extract(search, '$.like[0]'), json_extract(search, '$.unlike[0]'))
    )
"""


def add(connection: sqlite3.Connection, text: str, writer: str | None = None) -> None:
    """Put a stored search at the top. `writer` is the window that still has it under way."""
    if not stored_marks(text):
        return
    connection.execute("DELETE FROM history WHERE search = ? AND writer IS ?", (text, writer))
    row = datetime.now().isoformat(timespec="seconds"), text, writer
    connection.execute("INSERT INTO history (made, search, writer) VALUES (?, ?, ?)", row)
    oldest = f"{_SIMPLE} ORDER BY id DESC LIMIT -1 OFFSET ?"
    connection.execute(f"DELETE FROM history WHERE id IN ({oldest})", (SIMPLE_SEARCHES_KEPT,))


def add_unless_on_top(connection: sqlite3.Connection, text: str) -> None:
    """Ten undos in a row make one entry, since the first has the marks of the other nine."""
    newest = "SELECT search FROM history WHERE writer IS NULL ORDER BY id DESC LIMIT 1"
    top = connection.execute(newest).fetchone()
    if not (top and stored_marks(text) <= stored_marks(top[0])):
        add(connection, text)
