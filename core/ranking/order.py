"""Orders the rows in three stages: candidates, scoring, and refining steps."""

from collections.abc import Callable
from functools import partial
from math import ceil

import numpy as np

from ...features.errors import MorelikeError
from ..library.snapshot import Snapshot
from ..threads import shared_out
from ..values.columns import Columns
from ..values.statistics import matrices_of
from .scoring import Candidates, Score, Scoring

ROWS_AT_ONCE = 384
AHEAD = 16_384  # rows sorted beyond those asked for
SAMPLED_ROWS, SAMPLED_DEPTHS = 20_000, 176


class Order:
    """The candidates by score, then the rest in scan order, sorted only as far as it is read.

    Ties break by content.
    """

    def __init__(
        self, snapshot: Snapshot, columns: Columns, scoring: Scoring, allowed: np.ndarray
    ) -> None:
        self._keys = snapshot.keys
        self._count = int(np.count_nonzero(allowed))
        self._rough = np.zeros(0, np.float32)
        read = partial(columns.stored_values, matrices_of(snapshot))
        values_of = np.asarray if scoring.takes_rows else read
        rows = self._candidates(snapshot, scoring.candidates, allowed)
        rows, scores = _scored(rows, values_of, scoring.score)
        self._score = lambda rows: scoring.score(values_of(rows))
        self._unrefined = scores.copy()
        for step in scoring.refinements if len(rows) else ():
            best = slice(step.count)
            revised = step.revise(values_of(rows[best]), scores[best])
            rows[best], scores[best] = _by_score(rows[best], revised)
        self._shortlist = len(rows)
        self._sorted = rows, scores

    def __len__(self) -> int:
        return self._count

    def top(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The first rows and their scores."""
        rows, scores = self._sorted
        if min(count, self._count) > len(rows):
            rows, scores = self._sorted = self._extended(min(count + AHEAD, self._count))
        return rows[:count], scores[:count]

    def at(self, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As `top` gives them at a few ascending ranks, without ordering all the rows above."""
        rows, scores = self._sorted
        near, far = np.split(ranks, [ranks.searchsorted(len(rows))])
        if not len(far):
            return rows[near], scores[near]
        ascending = np.sort(self._rough)
        levels = ascending[-1 - far]
        among_ties = far - (len(ascending) - ascending.searchsorted(levels, "right"))
        deep = np.empty(len(far), np.int64)
        for level in np.unique(levels):
            ties, places = np.flatnonzero(self._rough == level), among_ties[levels == level]
            deep[levels == level] = ties[np.argpartition(self._keys[ties], places)[places]]
        deep_scores = self._scores_behind(ascending.item(-1 - self._shortlist), deep)
        return np.append(rows[near], deep), np.append(scores[near], deep_scores)

    def profile(self, beyond_candidates: bool) -> tuple[np.ndarray, np.ndarray]:
        """Descending scores before refinement, and how many rows each stands for.

        Rows that were no candidates are sampled, ever more thinly down the scan's order.
        """
        scores, counts = self._unrefined, np.ones(self._shortlist)
        if beyond_candidates and self._shortlist < self._count:
            # Keys are hashes, so this thins out evenly and by content.
            share = min(SAMPLED_ROWS / self._count, 1)
            rows = np.flatnonzero(self._keys <= np.uint64(int(share * 2**32) * (2**32 - 1)))
            rows = rows[self._rough[rows] > -np.inf]
            rows = rows[~np.isin(rows, self._sorted[0][: self._shortlist], kind="table")]
            rows = self._by_rough(rows)
            ends = np.geomspace(self._shortlist, self._count, SAMPLED_DEPTHS + 1)
            depths = (ends[:-1] - self._shortlist) / (self._count - self._shortlist)
            if len(rows):
                scores = np.append(scores, self._score(rows[(depths * len(rows)).astype(int)]))
                counts = np.append(counts, np.diff(ends))
        order = np.argsort(-scores, kind="stable")
        return scores[order], counts[order]

    def _candidates(
        self, snapshot: Snapshot, wanted: Candidates | None, allowed: np.ndarray
    ) -> np.ndarray:
        if wanted and self._count > (count := wanted.count):
            self._rough = wanted.rough(snapshot)
            self._rough[~allowed] = -np.inf
            if wanted.closer:
                # Among fewer photos, the scan's best are a larger share, and it misses less.
                pool = min(4 * count, max(count * 3 // 2, self._count // 50), self._count)
                rows = self._best_rough(pool)
                scores = _in_pieces(wanted.closer(snapshot), rows, 8 * ROWS_AT_ONCE)
                self._rough[rows] = self._rough[rows[0]] + 1 + scores - scores.min()
                rows = self._by_rough(rows)[:count]
            else:
                rows = self._best_rough(count)
        else:
            rows = np.flatnonzero(allowed)
        # Rounding in matrix products depends on a row's place, so that too must follow content.
        return rows[np.argsort(self._keys[rows])]

    def _extended(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        rows, scores = (known[: self._shortlist] for known in self._sorted)
        rest = self._best_rough(count)[self._shortlist :]
        behind = self._scores_behind(self._rough.item(rest[0]), rest)
        return np.concatenate([rows, rest]), np.concatenate([scores, behind])

    def _scores_behind(self, first: float, rows: np.ndarray) -> np.ndarray:
        """For rows that were no candidates. `first` is the rough score of the best of those."""
        last = self._sorted[1][self._shortlist - 1]
        return last - 0.001 * (first - self._rough[rows].astype(np.float64))

    def _best_rough(self, count: int) -> np.ndarray:
        # The best of each few rows are enough to find a score that `count` rows reach.
        few = min(max(len(self._rough) // (16 * count), 1), 64)
        best = self._rough[: len(self._rough) // few * few].reshape(few, -1).max(axis=0)
        least = np.partition(best, -count)[-count]
        return self._by_rough(np.flatnonzero(self._rough >= least))[:count]

    def _by_rough(self, rows: np.ndarray) -> np.ndarray:
        """One sort, on the score's bits and then the content's: `lexsort` is far slower."""
        bits = (0 - self._rough[rows]).view(np.int32).astype(np.int64)
        ordered = np.where(bits < 0, -(bits & 0x7FFF_FFFF), bits)
        content = (self._keys[rows] >> np.uint64(32)).astype(np.int64)
        return rows[np.argsort(ordered << 32 | content)]


def _scored(
    rows: np.ndarray, values_of: Callable[[np.ndarray], np.ndarray], score: Score
) -> tuple[np.ndarray, np.ndarray]:
    def checked(some: np.ndarray) -> np.ndarray:
        return _checked(score(values_of(some)), len(some))

    return _by_score(rows, _in_pieces(checked, rows, ROWS_AT_ONCE))


def _in_pieces(score: Score, rows: np.ndarray, size: int) -> np.ndarray:
    count = min(2 * ceil(len(rows) / (2 * size)), len(rows))  # even, for two cores
    pieces = np.array_split(rows, count) if count else []
    return np.concatenate([np.zeros(0), *shared_out(score, pieces)])


def _by_score(rows: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-scores, kind="stable")
    return rows[order], scores[order]


def _checked(scores: np.ndarray, count: int) -> np.ndarray:
    if np.shape(scores) != (count,) or not np.isfinite(scores).all():
        raise MorelikeError("A ranker must give one finite score for each photo.")
    return scores
