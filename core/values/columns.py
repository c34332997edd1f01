"""A choice of features, and reading their values from the matrix."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from ...features.sets import SETS

Codes = Mapping[str, np.ndarray]

# Features are numbered through all the sets, in order.
SET_EDGES = np.array([0, *accumulate(each.size for each in SETS.values())])
FEATURE_COUNT = int(SET_EDGES[-1])
SET_SPANS = {name: slice(SET_EDGES[n], SET_EDGES[n + 1]) for n, name in enumerate(SETS)}
FAMILY_SPANS = {
    family.name: slice(SET_SPANS[name].start + family.start, SET_SPANS[name].start + family.stop)
    for name, each in SETS.items()
    for family in each.families
}
SET_OF_FAMILY = {family.name: name for name, each in SETS.items() for family in each.families}
PARTS = [part for each in SETS.values() for part in each.parts]
NAMES = np.array([name for part in PARTS for name in part.features], object)
PART_OF_FEATURE = np.repeat(np.arange(len(PARTS)), [len(part.features) for part in PARTS])


@dataclass(frozen=True, eq=False)
class Columns:
    """Features in ascending order. A value is `(byte - low) / span`.

    `mean` and `spread` (the standard deviation) are the collection's, on the scale of values.
    `(value - mean) * gain` is a feature's balanced value. `trends` has a row for each feature: its
    loadings on the directions in which its family's balanced values vary most.
    """

    numbers: np.ndarray
    low: np.ndarray
    span: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    gain: np.ndarray
    trends: np.ndarray

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, places: np.ndarray) -> "Columns":
        arrays = (self.numbers, self.low, self.span, self.mean, self.spread, self.gain, self.trends)
        return Columns(*(array[places] for array in arrays))

    def balanced(self) -> "Columns":
        """The same features, read straight as balanced values."""
        low, span = self.low + self.mean * self.span, self.span / self.gain
        mean, gain = np.zeros_like(self.mean), np.ones_like(self.gain)
        return Columns(self.numbers, low, span, mean, self.spread * self.gain, gain, self.trends)

    @cached_property
    def names(self) -> list[str]:
        return NAMES[self.numbers].tolist()

    @cached_property
    def families(self) -> dict[str, slice]:
        """Where each family that has any lies among these columns."""
        return dict(self._runs(FAMILY_SPANS))

    @cached_property
    def family_names(self) -> list[str]:
        """The family of each column."""
        return [name for name, run in self.families.items() for _ in range(run.start, run.stop)]

    @cached_property
    def sets(self) -> dict[str, tuple[slice, np.ndarray]]:
        """For each set that has any: where it lies here, and those columns of its matrix."""
        return {
            name: (run, (self.numbers[run] - SET_SPANS[name].start).astype(np.uint32))
            for name, run in self._runs(SET_SPANS)
        }

    def values(self, photos: Sequence[Codes]) -> np.ndarray:
        """A row for each photo. Where a photo lacks a set, it has the collection's mean."""
        values = np.tile(self.mean, (len(photos), 1))
        for name in self.sets:
            if having := [n for n, codes in enumerate(photos) if name in codes]:
                matrix = np.array([photos[n][name] for n in having])
                self._read(name, matrix, np.arange(len(having)), np.array(having), values)
        return values

    def stored_values(self, matrices: Mapping[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
        """As `values`, for rows of each set's matrix."""
        values = np.empty((len(rows), len(self)), np.float32)
        for name, (run, _) in self.sets.items():
            covered = rows < len(matrices[name])
            values[~covered, run] = self.mean[run]
            self._read(name, matrices[name], rows[covered], np.flatnonzero(covered), values)
        return values

    def _read(
        self, name: str, matrix: np.ndarray, rows: np.ndarray, into: np.ndarray, values: np.ndarray
    ) -> None:
        from ..ranking.kernels import gather

        run, columns = self.sets[name]
        matrix = np.asarray(matrix).view()
        matrix.flags.writeable = False  # or numba compiles once more for writable arrays
        gather(matrix, rows, columns, self.low[run], 1 / self.span[run], values, into, run.start)

    def _runs(self, spans: Mapping[str, slice]) -> Iterator[tuple[str, slice]]:
        edges = [(span.start, span.stop) for span in spans.values()]
        for name, (start, stop) in zip(
            spans, self.numbers.searchsorted(edges).tolist(), strict=True
        ):
            if stop > start:
                yield name, slice(start, stop)
