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
from typing import Literal, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ....features.sets import SETS, FeatureSet
from ...disk import SUSPECT, read_at, size_of, stamp, write_at
from ..snapshot import BLOCK_ROWS, MatrixView, as_block, block_lines
from .descriptions import describe, stored_set

FOLDER = "features"
_MEAN_SAMPLE = 4096
_COLUMNS = "name, recipe, description, stem, count, checksums, stamp, failed"


@dataclass
class Matrix:
    index: Path
    feature_set: FeatureSet
    description: str
    stem: str
    count: int = 0  # rows on disk; bytes after them are from a run that never committed
    checksums: list[int] = field(default_factory=list)  # one for each block, whole or not
    stamp: str = SUSPECT
    failed: set[int] = field(default_factory=set)  # rows that could not be computed: all zero
    _unwritten: bytearray = field(default_factory=bytearray)

    @classmethod
    def new(cls, index: Path, feature_set: FeatureSet) -> Self:
        stem = f"{feature_set.name}-{secrets.token_hex(4)}"
        matrix = cls(index, feature_set, describe(feature_set), stem)
        matrix.stamp = matrix.current_stamp()
        return matrix

    @classmethod
    def load_all(cls, index: Path, db: sqlite3.Connection) -> dict[tuple[str, int], Self]:
        """Every matrix, by its set's name and recipe."""
        stored = db.execute(f"SELECT {_COLUMNS} FROM matrices").fetchall()
        matrices = {}
        for name, recipe, description, stem, count, sums, recorded, failed in stored:
            feature_set = stored_set(name, recipe, description)
            facts = (stem, count, json.loads(sums), recorded, set(json.loads(failed)))
            matrices[name, recipe] = cls(index, feature_set, description, *facts)
        return matrices

    def save(self, db: sqlite3.Connection) -> None:
        checksums, failed = json.dumps(self.checksums), json.dumps(sorted(self.failed))
        facts = (self.description, self.stem, self.count, checksums, self.stamp, failed)
        values, places = (self.name, self.recipe, *facts), "(?, ?, ?, ?, ?, ?, ?, ?)"
        same = f"SELECT 1 FROM matrices WHERE ({_COLUMNS}) = {places}"
        if not db.execute(same, values).fetchone():
            db.execute(f"INSERT OR REPLACE INTO matrices ({_COLUMNS}) VALUES {places}", values)

    @property
    def name(self) -> str:
        return self.feature_set.name

    @property
    def recipe(self) -> int:
        return self.feature_set.recipe

    @property
    def size(self) -> int:
        return self.feature_set.row_bytes

    @property
    def paths(self) -> tuple[Path, Path]:
        folder = self.index / FOLDER
        return folder / f"{self.stem}.rows", folder / f"{self.stem}.blocks"

    @property
    def is_current(self) -> bool:
        """Whether it has the recipe that this version computes."""
        return self.feature_set is SETS.get(self.name)

    @property
    def is_mappable(self) -> bool:
        rows, blocks = map(size_of, self.paths)
        return rows >= self.count * self.size > 0 and blocks >= self._block_start(self._blocks)

    @property
    def covered(self) -> int:
        """Rows on disk, and those that the next flush will put there."""
        return self.count + len(self._unwritten) // self.size

    def current_stamp(self) -> str:
        return " ".join(map(stamp, self.paths))

    def view(self, live: NDArray[np.bool_]) -> MatrixView:
        """Failed rows read as the mean of the live ones, as a photo that lacks a set is ranked."""
        failed = np.array(sorted(self.failed), np.int64)
        mode = "c" if len(failed) else "r"  # copy on write
        rows = _map(self.paths[0], (self.count, self.size), mode)
        blocks = _map(
            self.paths[1], (self._blocks, block_lines(self.feature_set), BLOCK_ROWS), mode
        )
        if len(failed):
            good = np.delete(np.arange(self.count), failed)
            good = good[live[good]]
            sample = rows[good[:: 1 + len(good) // _MEAN_SAMPLE]]
            rows[failed] = mean = np.rint(sample.sum(axis=0) / max(len(sample), 1))
            if len(in_blocks := failed[failed < len(blocks) * BLOCK_ROWS]):
                size = self.feature_set.size
                blocks[in_blocks // BLOCK_ROWS, :size, in_blocks % BLOCK_ROWS] = mean[:size]
            rows.flags.writeable = blocks.flags.writeable = False
        return MatrixView(self.feature_set, rows, blocks, failed)

    def append(self, codes: bytes) -> None:
        self._unwritten += codes

    def append_failed(self) -> None:
        self.failed.add(self.covered)
        self.append(bytes(self.size))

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
                self._write_block(block, self._read(block))
        self.stamp = self.current_stamp() if trusted else SUSPECT

    def verify(self, half_erased: Collection[int]) -> int:
        """Return how many leading rows are intact, and mend the derived copy of those.

        `half_erased` names rows that were being zeroed: their blocks' checksums prove nothing.
        """
        unchecked = {row // BLOCK_ROWS for row in half_erased}
        for block, checksum in enumerate(self.checksums):
            rows = self._read(block)
            if len(rows) < min(BLOCK_ROWS, self.count - block * BLOCK_ROWS):
                return block * BLOCK_ROWS
            if block not in unchecked and crc32(rows.data) != checksum:
                return block * BLOCK_ROWS
            if len(rows) == BLOCK_ROWS:
                copy = read_at(self.paths[1], self._block_start(block), self._block_start(1))
                if copy != as_block(self.feature_set, rows).tobytes():
                    self._write_block(block, rows)
        return self.count

    def drop_uncommitted(self) -> None:
        """Cut off what a killed run wrote after the last committed row. No reader maps that."""
        lengths = self.count * self.size, self._block_start(self._blocks)
        for path, length in zip(self.paths, lengths, strict=True):
            if size_of(path) > length:
                with suppress(OSError):  # Windows refuses while it is mapped
                    os.truncate(path, length)

    def overwrite(self, rows: NDArray[np.int64], codes: NDArray[np.uint8] | int) -> None:
        """Give these rows the same codes, in place: zeros to erase them, or a failed row's own."""
        trusted = self.stamp == self.current_stamp()
        rows = rows[rows < self.count]
        for block in np.unique(rows // BLOCK_ROWS).tolist():
            data = self._read(block).copy()
            data[rows[rows // BLOCK_ROWS == block] % BLOCK_ROWS] = codes
            write_at(self.paths[0], block * BLOCK_ROWS * self.size, data.data)
            self.checksums[block] = crc32(data.data)
            if len(data) == BLOCK_ROWS:
                self._write_block(block, data)
        self.failed.difference_update(rows.tolist())
        self.stamp = self.current_stamp() if trusted else SUSPECT

    def copy_of(self, rows: NDArray[np.int64]) -> Self:
        """Write a new matrix that has only these rows, which must ascend."""
        copy = self.new(self.index, self.feature_set)
        copy.description = self.description  # a newer Morelike's may hold more than we read
        rows = rows[rows < self.count]
        copy.failed = set(np.flatnonzero(np.isin(rows, list(self.failed))).tolist())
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
        rows = np.frombuffer(data, np.uint8, whole).reshape(-1, self.size)
        if failed := [row - first for row in self.failed if 0 <= row - first < len(rows)]:
            rows = rows.copy()
            rows[failed] = 0  # a retry may have written them and been killed before its commit
        return rows

    def _write_block(self, block: int, rows: NDArray[np.uint8]) -> None:
        write_at(self.paths[1], self._block_start(block), as_block(self.feature_set, rows).data)

    @property
    def _blocks(self) -> int:
        return self.count // BLOCK_ROWS

    def _block_start(self, block: int) -> int:
        return block * BLOCK_ROWS * block_lines(self.feature_set)


def _map(path: Path, shape: tuple[int, ...], mode: Literal["r", "c"]) -> NDArray[np.uint8]:
    if shape[0] == 0:
        return np.frombuffer(b"", np.uint8).reshape(shape)  # read-only, like a map
    return np.asarray(np.memmap(path, np.uint8, mode, shape=shape))
