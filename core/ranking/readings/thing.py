"""A thing somewhere in the photo: multiple-instance ridge regression on the photos' parts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....features.sets import Box
from ...library.snapshot import MatrixView
from ...values.columns import Codes
from ...values.examples import Stored
from ...values.likelihood import log_sum_exp, softmax
from ...values.parts import PartSpace
from ...values.statistics import statistics
from ..geometry import unit_rows
from .folds import Folds, Trials, standardised

RIDGE = 2.0
FITS = 2
# Softness of the maximum over a photo's parts, in deviations of a part's score.
SCORE_SOFTNESS, LIKED_SOFTNESS, UNLIKED_SOFTNESS = 0.65, 1.3, 0.25
SHARED_SOFTNESS = 0.15  # in cosines
STARTING_LIKES = 10
REFITTED_MARKS = 24  # with more, one mark hardly changes which parts of the others are taken
PHRASE_WEIGHT = 1.4  # of a phrase's query, against one fitted on examples


@dataclass(frozen=True, eq=False)
class PartQuery:
    """One set's queries (models, size), and their scores of the sample (models, photos)."""

    space: PartSpace
    matrix: MatrixView
    queries: np.ndarray
    sample: np.ndarray
    is_phrase: bool = False

    def score(self, rows: np.ndarray) -> np.ndarray:
        """By model 0, in deviations. A photo that lacks the set gets NaN."""
        scores, covered = np.full(len(rows), np.nan), rows < self.matrix.count
        of_parts = self.space.scores(self.matrix.rows, rows[covered], self.queries[:1])
        scores[covered] = standardised(_best(of_parts)[0], self.sample[0])
        return scores

    def taken(self, matrix: np.ndarray) -> np.ndarray:
        """A unit vector (photos, size) for what matches in each of these rows."""
        return _taken(self.space, matrix, self.queries[:1], np.full(len(matrix), True))[0]


class ThingReading:
    """A query for each set of parts that the marks give one for, and one for the phrase."""

    def __init__(self, stored: Stored, folds: Folds, sample: np.ndarray) -> None:
        self._stored, self._folds, self._sample = stored, folds, sample
        self._known = statistics(stored.snapshot)
        self._marks = {
            name: np.array([stored.codes[at][name] for at in folds.places], np.uint8).reshape(
                len(folds.places), self._known.matrices[name].feature_set.row_bytes
            )
            for name in stored.part_sets
        }
        self._directions: dict[str, np.ndarray] = {}  # each set's query, before whitening is undone
        self.queries = [query for name in stored.part_sets for query in self._fitted(name)]
        self._unexpanded = self.queries

    @cached_property
    def trials(self) -> Trials:
        models, rows = len(self._folds.train), np.arange(len(self._folds.places))
        marks, sample = np.zeros((models, len(rows))), np.zeros((models, len(self._sample)))
        for query in self._unexpanded:
            name, weight = query.space.name, _weight(query)
            scores = _best(query.space.scores(self._marks[name], rows, query.queries))
            marks += weight * standardised(scores, query.sample)
            sample += weight * standardised(query.sample, query.sample)
        return Trials(marks, sample)

    def left_out(self) -> np.ndarray:
        """Each mark's score by the model that was fitted without it; NaN if there is none."""
        folds, scores = self._folds, np.full(len(self._stored.codes), np.nan)
        judged = np.flatnonzero(folds.fold)
        scores[folds.places[judged]] = self.trials.standardised().marks[folds.fold[judged], judged]
        return scores

    def score(self, rows: np.ndarray) -> np.ndarray:
        """In deviations; NaN for a photo that lacks any of the sets."""
        total = sum(_weight(query) * query.score(rows) for query in self.queries)
        sample = sum(_weight(q) * standardised(q.sample[0], q.sample[0]) for q in self.queries)
        return standardised(np.asarray(total), np.asarray(sample))

    def expand(self, best: np.ndarray, weight: float) -> None:
        """Add the matching parts of the best hits to the queries: pseudo-relevance feedback."""
        phrases = [query for query in self.queries if query.is_phrase]
        fitted = {query.space.name: query for query in self.queries if not query.is_phrase}
        for name in self._stored.part_sets:
            space, matrix = self._known.part_space(name), self._known.matrices[name]
            if not len(hits := matrix.rows[best[best < matrix.count]]):
                continue
            own = fitted.get(name)
            if guide := own or next((each for each in phrases if each.space is space), None):
                start = guide.queries[:1]
            else:
                liked = np.full(len(hits), True)
                start = self._shared(space, hits, liked, liked[None])
            mean = _taken(space, hits, start, np.full(len(hits), True))[0].mean(axis=0)
            direction = weight * mean + (self._directions[name] if own else 0)
            fitted[name] = self._query(space, space.towards(direction[None]))
        self.queries = [
            *(fitted[name] for name in self._stored.part_sets if name in fitted),
            *phrases,
        ]

    def avoided(self) -> list[PartQuery]:
        """A query for each unliked box: for what sets it apart from the liked thing, if any."""
        space = self._known.part_space(self._stored.part_sets[0])
        boxes = self._marks[space.name][self._folds.boxed & ~self._folds.liked]
        vectors = space.whitened(space.parts(boxes)[:, 0])
        if (liked := self._directions.get(space.name)) is not None:
            vectors -= np.outer(vectors @ liked, liked)
        queries = space.towards(vectors)
        return [self._query(space, query[None]) for query in queries]

    def box_of(self, codes: Codes) -> Box | None:
        """The best part's box, joined with those that touch it and match nearly as well."""
        query = next((each for each in self.queries if each.space.name in codes), None)
        if query is None:
            return None
        row = codes[query.space.name]
        scores = query.space.scores(row[None], np.arange(1), query.queries[:1])[0, 0]
        boxes, best = query.space.boxes(row), scores.argmax()
        touching = ((boxes[:, :2] <= boxes[best, 2:]) & (boxes[:, 2:] >= boxes[best, :2])).all(
            axis=1
        )
        joined = boxes[touching & (scores >= scores[best] - 0.3 * abs(scores[best]))]
        left, top, right, bottom = *joined[:, :2].min(axis=0), *joined[:, 2:].max(axis=0)
        return (
            round(float(left), 3),
            round(float(top), 3),
            round(float(right), 3),
            round(float(bottom), 3),
        )

    def _fitted(self, name: str) -> list[PartQuery]:
        space, marks, folds = self._known.part_space(name), self._marks[name], self._folds
        phrases, train = [], folds.train if len(marks) <= REFITTED_MARKS else folds.train[:1]
        if name == "words" and self._stored.phrase is not None:
            phrase = self._query(space, space.as_queries(self._stored.phrase[None]))
            phrases.append(replace(phrase, is_phrase=True))
        if not folds.liked.any():
            return phrases
        if len(boxes := marks[folds.boxed & folds.liked]):
            drawn = unit_rows(space.whitened(space.parts(boxes)[:, 0]))
            queries = space.towards(drawn.mean(axis=0, keepdims=True))
        elif phrases:
            queries = phrases[0].queries
        elif folds.liked.sum() > 1 or self._stored.phrase is None:
            queries = self._shared(space, marks, folds.liked, train)
        else:
            return []
        for fit in range(FITS):
            taken = _taken(space, marks, queries, folds.liked)
            weights = folds.ridge(taken @ taken.mT, folds.liked, RIDGE)
            directions = unit_rows((weights[:, None] @ taken)[:, 0])
            queries = space.towards(directions if fit == FITS - 1 else directions[: len(train)])
            self._directions[name] = directions[0]
        return [self._query(space, queries), *phrases]

    def _shared(
        self, space: PartSpace, marks: np.ndarray, liked: np.ndarray, train: np.ndarray
    ) -> np.ndarray:
        """Queries for what the likes share most, and the collection and the unlikes least."""
        kinds = [np.flatnonzero(kind)[:STARTING_LIKES] for kind in (liked, ~liked)]
        at, likes = np.concatenate(kinds), len(kinds[0])
        parts = space.whitened(space.parts(marks[at]))
        starts = parts[:likes].reshape(-1, space.layout.size)
        owners = np.repeat(np.arange(likes), space.layout.count)

        def best_matches(photos: np.ndarray) -> np.ndarray:
            products = photos.reshape(-1, space.layout.size) @ starts.T
            return products.reshape(len(photos), -1, len(starts)).max(axis=1)

        matches = best_matches(parts) - best_matches(space.background).mean(axis=0)
        if likes > 1:
            matches[owners, np.arange(len(starts))] = 0
        with_it, against = train[:, at] & liked[at], train[:, at] & ~liked[at]
        shared = with_it @ matches / np.maximum(with_it.sum(axis=1, keepdims=True) - 1, 1)
        shared -= 0.5 * against @ matches / np.maximum(against.sum(axis=1, keepdims=True), 1)
        shared[~with_it[:, owners]] = -10
        return space.towards(softmax(shared / SHARED_SOFTNESS).astype(np.float32) @ starts)

    def _query(self, space: PartSpace, queries: np.ndarray) -> PartQuery:
        matrix = self._known.matrices[space.name]
        return PartQuery(
            space, matrix, queries, _best(space.scores(matrix.rows, self._sample, queries))
        )


def _weight(query: PartQuery) -> float:
    return PHRASE_WEIGHT if query.is_phrase else 1.0


def _best(of_parts: np.ndarray) -> np.ndarray:
    return SCORE_SOFTNESS * log_sum_exp(of_parts / SCORE_SOFTNESS)


def _taken(
    space: PartSpace, matrix: np.ndarray, queries: np.ndarray, liked: np.ndarray
) -> np.ndarray:
    """Unit vectors (queries, photos, size): each photo's parts, averaged by how well they match."""
    softness = np.where(liked, LIKED_SOFTNESS, UNLIKED_SOFTNESS).astype(np.float32)[:, None]
    shares = softmax(space.scores(matrix, np.arange(len(matrix)), queries) / softness)
    vectors = space.whitened((shares.swapaxes(0, 1) @ space.parts(matrix)).swapaxes(0, 1))
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
