"""A choice of features, and reading their values from the matrix."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .gather import gather
from .numbering import Numbering

Codes = Mapping[str, np.ndarray]  # a photo's row in each set


class BoxCodes(dict[str, np.ndarray]):
    """The codes of a whole picture, whose every part is one box on it."""


@dataclass(frozen=True, eq=False)
class Columns:
    """Features in ascending order. A value is `(byte - low) / span`.

    `mean` and `spread` (the standard deviation) are the collection's, on the scale of values.
    `(value - mean) * gain` is a feature's balanced value. `loadings` has a row for each feature:
    its loadings on the principal components of its family's balanced values.
    """

    numbering: Numbering
    numbers: np.ndarray
    low: np.ndarray
    span: np.ndarray
    mean: np.ndarray
    spread: np.ndarray
    gain: np.ndarray
    loadings: np.ndarray

    def __len__(self) -> int:
        return len(self.numbers)

    def take(self, places: np.ndarray) -> "Columns":
        arrays = (
            self.numbers,
            self.low,
            self.span,
            self.mean,
            self.spread,
            self.gain,
            self.loadings,
        )
        return Columns(self.numbering, *(array[places] for array in arrays))

    @property
    def mean_codes(self) -> np.ndarray:
        return self.low + self.mean * self.span

    def balanced(self) -> "Columns":
        """The same features, read straight as balanced values."""
        low, span = self.mean_codes, self.span / self.gain
        mean, gain = np.zeros_like(self.mean), np.ones_like(self.gain)
        return replace(
            self, low=low, span=span, mean=mean, spread=self.spread * self.gain, gain=gain
        )

    @cached_property
    def names(self) -> list[str]:
        return self.numbering.names[self.numbers].tolist()

    @cached_property
    def families(self) -> dict[str, slice]:
        """Where each family that has any lies among these columns."""
        return dict(self._runs(self.numbering.family_spans))

    @cached_property
    def family_names(self) -> list[str]:
        """The family of each column."""
        return [name for name, run in self.families.items() for _ in range(run.start, run.stop)]

    @cached_property
    def sets(self) -> dict[str, tuple[slice, np.ndarray]]:
        """For each set that has any: where it lies here, and those columns of its matrix."""
        spans = self.numbering.set_spans
        return {
            name: (run, (self.numbers[run] - spans[name].start).astype(np.uint32))
            for name, run in self._runs(spans)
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
        run, columns = self.sets[name]
        low, gain, scratch = self.low[run], 1 / self.span[run], np.empty(len(columns), np.uint8)
        gather(matrix, rows, columns, low, gain, values, into, run.start, scratch)

    def _runs(self, spans: Mapping[str, slice]) -> Iterator[tuple[str, slice]]:
        for name, span in spans.items():
            start, stop = self.numbers.searchsorted((span.start, span.stop)).tolist()
            if stop > start:
                yield name, slice(start, stop)
