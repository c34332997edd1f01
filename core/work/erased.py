"""What was erased from the saved work, by id alone. A window that is open may still hold it."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

EXAMPLE_ROWS = ""  # in place of a catalogue, for ids of the table `examples`


class Erased:
    def __init__(self, connection: sqlite3.Connection) -> None:
        runs = defaultdict(list)
        for catalogue, *run in connection.execute("SELECT catalogue, first, last FROM erased"):
            runs[catalogue].append(run)
        self._runs = {catalogue: np.array(each).T for catalogue, each in runs.items()}

    def has(self, catalogue: str, id: int) -> bool:
        if catalogue not in self._runs:
            return False
        first, last = self._runs[catalogue]
        return bool(((first <= id) & (id <= last)).any())


def note_erased(connection: sqlite3.Connection, runs: Iterable[tuple[str, int, int]]) -> None:
    """Each run is a catalogue, a first id and a last id."""
    connection.executemany("INSERT INTO erased VALUES (?, ?, ?)", runs)
