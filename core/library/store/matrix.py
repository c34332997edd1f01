"""One set's codes on disk: a file of rows, and a derived feature-major copy in whole blocks.

Readers map both files, so to drop committed rows they are rewritten under a new name.
"""

import json
import os
import secrets
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ....features.sets import SETS
from ...disk import SUSPECT, read_at, size_of, stamp, write_at
from ..snapshot import BLOCK_ROWS, MatrixView

FOLDER = "features"


@dataclass
class Matrix:
    index: Path
    name: str
    recipe: int
    size: int
    stem: str
    count: int = 0  # rows on disk; bytes after them are from a run that never committed
    checksums: list[int] = field(default_factory=list)  # one for each block, whole or not
    stamp: str = SUSPECT
    _unwritten: bytearray = field(default_factory=bytearray)

    @classmethod
    def new(cls, index: Path, name: str) -> Self:
        stem = f"{name}-{secrets.token_hex(4)}"
        matrix = cls(index, name, SETS[name].recipe, SETS[name].size, stem)
        matrix.stamp = matrix.current_stamp()
        return matrix

    @classmethod
    def load_all(cls, index: Path, db: sqlite3.Connection) -> dict[str, Self]:
        stored = db.execute("SELECT * FROM matrices").fetchall()
        return {
            name: cls(index, name, recipe, size, stem, count, json.loads(sums), stamp)
            for name, recipe, size, stem, count, sums, stamp in stored
        }

    def save(self, db: sqlite3.Connection) -> None:
        facts = (self.name, self.recipe, self.size, self.stem, self.count)
        values = (*facts, json.dumps(self.checksums), self.stamp)
        same = "SELECT 1 FROM matrices WHERE (name, stem, count, stamp) = (?, ?, ?, ?)"
        if not db.execute(same, (self.name, self.stem, self.count, self.stamp)).fetchone():
            db.execute("INSERT OR REPLACE INTO matrices VALUES (?, ?, ?, ?, ?, ?, ?)", values)

    @property
    def paths(self) -> tuple[Path, Path]:
        folder = self.index / FOLDER
        return folder / f"{self.stem}.rows", folder / f"{self.stem}.blocks"

    @property
    def is_outdated(self) -> bool:
        wanted = SETS.get(self.name)
        return wanted is None or (wanted.recipe, wanted.size) != (self.recipe, self.size)

    @property
    def is_mappable(self) -> bool:
        rows, blocks = map(size_of, self.paths)
        in_blocks = self.count - self.count % BLOCK_ROWS
        return rows >= self.count * self.size > 0 and blocks >= in_blocks * self.size

    @property
    def covered(self) -> int:
        """Rows on disk, and those that the next flush will put there."""
        return self.count + len(self._unwritten) // self.size

    def current_stamp(self) -> str:
        return " ".join(map(stamp, self.paths))

    def view(self) -> MatrixView:
        rows, blocks = self.paths
        return MatrixView(
            SETS[self.name],
            _map(rows, (self.count, self.size)),
            _map(blocks, (self.count // BLOCK_ROWS, self.size, BLOCK_ROWS)),
        )

    def append(self, codes: bytes) -> None:
        self._unwritten += codes

    def flush(self) -> None:
        if not self._unwritten:
            return
        trusted = self.stamp == self.current_stamp()
        (self.index / FOLDER).mkdir(0o700, exist_ok=True)
        data, self._unwritten = memoryview(self._unwritten), bytearray()
        write_at(self.paths[0], self.count * self.size, data)
        while data:
            block, filled = divmod(self.count, BLOCK_ROWS)
            part = data[: (BLOCK_ROWS - filled) * self.size]
            data = data[len(part) :]
            self.checksums.append(crc32(part, self.checksums.pop() if filled else 0))
            self.count += len(part) // self.size
            if self.count % BLOCK_ROWS == 0:
                self._mirror(block, self._read(block))
        self.stamp = self.current_stamp() if trusted else SUSPECT

    def verify(self, half_erased: Collection[int]) -> int:
        """Return how many leading rows are intact, and mend the derived copy of those.

        `half_erased` names rows that were being zeroed: their blocks' checksums prove nothing.
        """
        excused = {row // BLOCK_ROWS for row in half_erased}
        for block, checksum in enumerate(self.checksums):
            rows = self._read(block)
            if len(rows) < min(BLOCK_ROWS, self.count - block * BLOCK_ROWS):
                return block * BLOCK_ROWS
            if block not in excused and crc32(rows.data) != checksum:
                return block * BLOCK_ROWS
            if len(rows) == BLOCK_ROWS:
                copy = read_at(self.paths[1], block * rows.size, rows.size)
                if copy != np.ascontiguousarray(rows.T).data.cast("B"):
                    self._mirror(block, rows)
        return self.count

    def drop_uncommitted(self) -> None:
        """Cut off what a killed run left behind the last row, where no reader's map reaches."""
        in_blocks = self.count - self.count % BLOCK_ROWS
        for path, rows in zip(self.paths, (self.count, in_blocks), strict=True):
            if size_of(path) > rows * self.size:
                with suppress(OSError):  # Windows refuses while it is mapped
                    os.truncate(path, rows * self.size)

    def zero(self, rows: NDArray[np.int64]) -> None:
        trusted = self.stamp == self.current_stamp()
        rows = rows[rows < self.count]
        for block in np.unique(rows // BLOCK_ROWS).tolist():
            codes = self._read(block).copy()
            codes[rows[rows // BLOCK_ROWS == block] % BLOCK_ROWS] = 0
            write_at(self.paths[0], block * BLOCK_ROWS * self.size, codes.data)
            self.checksums[block] = crc32(codes.data)
            if len(codes) == BLOCK_ROWS:
                self._mirror(block, codes)
        self.stamp = self.current_stamp() if trusted else SUSPECT

    def copy_of(self, rows: NDArray[np.int64]) -> Self:
        """Write a new matrix that has only these rows, which must ascend."""
        copy = self.new(self.index, self.name)
        rows = rows[rows < self.count]
        for block in np.unique(rows // BLOCK_ROWS).tolist():
            start, stop = np.searchsorted(rows, [block * BLOCK_ROWS, (block + 1) * BLOCK_ROWS])
            copy.append(self._read(block)[rows[start:stop] % BLOCK_ROWS].tobytes())
            copy.flush()
        return copy

    def _read(self, block: int) -> NDArray[np.uint8]:
        first = block * BLOCK_ROWS
        length = min(BLOCK_ROWS, self.count - first) * self.size
        data = read_at(self.paths[0], first * self.size, length)
        whole = len(data) - len(data) % self.size
        return np.frombuffer(data, np.uint8, whole).reshape(-1, self.size)

    def _mirror(self, block: int, rows: NDArray[np.uint8]) -> None:
        write_at(self.paths[1], block * BLOCK_ROWS * self.size, np.ascontiguousarray(rows.T).data)


def _map(path: Path, shape: tuple[int, ...]) -> NDArray[np.uint8]:
    if shape[0] == 0:
        return np.frombuffer(b"", np.uint8).reshape(shape)  # read-only, like a map
    return np.asarray(np.memmap(path, np.uint8, "r", shape=shape))
