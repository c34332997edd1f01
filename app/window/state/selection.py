"""Which tiles are selected, as runs of ranks, so that selecting a million is cheap."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Selection:
    runs: tuple[range, ...] = ()  # Sorted, apart and not empty.

    @classmethod
    def span(cls, first: int, last: int) -> "Selection":
        return cls((range(min(first, last), max(first, last) + 1),))

    @classmethod
    def of(cls, chosen: NDArray[np.bool_]) -> "Selection":
        edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).tolist()
        return cls(tuple(map(range, edges[::2], edges[1::2])))

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def __contains__(self, rank: int) -> bool:
        return any(rank in run for run in self.runs)

    def without(self, gone: range) -> "Selection":
        pieces = (
            piece
            for run in self.runs
            for piece in (
                range(run.start, min(run.stop, gone.start)),
                range(max(run.start, gone.stop), run.stop),
            )
        )
        return Selection(tuple(piece for piece in pieces if piece))

    def including(self, added: range) -> "Selection":
        return Selection(tuple(sorted((*self.without(added).runs, added), key=lambda r: r.start)))

    def toggled(self, rank: int) -> "Selection":
        one = range(rank, rank + 1)
        return self.without(one) if rank in self else self.including(one)
