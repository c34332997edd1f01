"""The default ranker: three readings of the marks, each trusted as far as it explains them."""

import sys
from functools import partial

import numpy as np

from ...features.errors import MorelikeError
from ..library.snapshot import Snapshot
from ..options import READINGS
from ..threads import side_by_side
from ..values.columns import Codes
from ..values.examples import Examples
from ..values.statistics import statistics
from .readings import evidence
from .readings.folds import Folds, Trials, standardised
from .readings.look import LookReading
from .readings.steps import Steps
from .readings.thing import ThingReading
from .readings.whole import WholeReading
from .scan import SCAN_FEATURES, linear_scorer, rough_part_scores, rough_scores
from .scoring import Candidates, Fitted, Refinement, Score, Scoring
from .space import Points
from .spreading import graph_size, spread_scores

NEGLIGIBLE = 0.04  # a reading with less trust is not worth its time
TOLD_THING = 0.9  # the share of a thing that a box or a phrase names
SCANNED = 0.25  # the trust from which a reading gets a scan of its own
FEW_FEATURES = 96  # enough for the scan of a single reading
SCALING_PHOTOS = 192  # enough for a mean and a deviation
EXPANDING_HITS = 8
EXPANDING_LIKES = 20  # more likes than this need no help from hits
AVOIDING_WEIGHT = 1.5
AVOIDING_FROM = 0.5  # deviations of likeness to an unliked box that cost nothing


def auto(examples: Examples, steps: Steps | None = None) -> Scoring:
    steps = steps or Steps()
    mix = _Mixture(examples, steps)
    trust, refinements = mix.trust, []
    graph = 200 + round((graph_size(mix.marks) - 200) * np.clip(2 * trust["whole"] - 0.5, 0, 1))
    if trust["thing"] and steps.expansion and len(examples.liked) <= EXPANDING_LIKES:
        refinements.append(Refinement(sys.maxsize, mix.expand))
    # Photos that look alike share a kind, but seldom a look or a small thing.
    if mix.whole.has_goal and steps.spread and max(trust["look"], trust["thing"]) < 0.8:
        refinements.append(Refinement(graph, mix.spread))
    if mix.avoided:  # last, or spreading would even it out
        refinements.append(Refinement(sys.maxsize, mix.avoid))
    count = graph_size(mix.marks) * 5 // 2 if trust["whole"] > 0.5 else 2000
    candidates = Candidates(mix.rough, count, mix.closer)
    return Scoring(
        mix.score, candidates, tuple(refinements), mix.fitted(), mix.distances, True, mix.left_out
    )


class _Mixture:
    """A weighted sum of the readings' scores, each in deviations from the collection's mean."""

    def __init__(self, examples: Examples, steps: Steps) -> None:
        stored, likes = examples.stored, len(examples.liked)
        assert stored
        self._stored, self._steps, self._likes = stored, steps, likes
        self.marks = len(stored.codes)
        self.whole = WholeReading(examples, steps)
        self._values = self.whole.values_of
        sets = [*stored.columns.sets, *stored.part_sets]
        self._sample = sample = statistics(stored.snapshot).small_sample(sets)
        has_phrase = stored.phrase is not None
        folds = Folds(likes, stored.boxed)
        has_box = bool(stored.boxed[:likes].any())
        asks_for_thing = has_box or has_phrase or stored.follow == "thing"
        wants_thing = stored.follow in (None, "thing") and (likes > 1 or asks_for_thing)
        told = has_box or has_phrase or stored.follow or likes < 2
        wants_look = (stored.follow == "look" or not told) and "look" in examples.columns.sets
        has_parts = bool(stored.part_sets) and steps.parts and (wants_thing or stored.boxed.any())
        look_odds = examples.look_odds if wants_look else None
        is_open = not told and (has_parts or look_odds is not None)
        trials, thing, look, self._whole_of_sample = side_by_side(
            lambda: self.whole.trials(folds, stored, sample) if is_open else None,
            lambda: ThingReading(stored, folds, sample) if has_parts else None,
            lambda: None if look_odds is None else LookReading(examples, stored, look_odds, sample),
            lambda: self.whole.score(self._values(sample[:SCALING_PHOTOS])),
        )
        self.avoided = thing.avoided() if thing else []
        follows_thing = wants_thing and thing and thing.queries
        self._thing: ThingReading | None = thing if follows_thing else None
        self._look: LookReading | None = look
        if {"thing": not self._thing, "look": not self._look}.get(stored.follow or ""):
            raise MorelikeError(_CANNOT_FOLLOW[str(stored.follow)])
        self.trust = self._weigh_readings(trials, folds)
        # A lesser reading only reorders what the others find, so it needs no scan of its own.
        least = min(SCANNED, max(self.trust.values()))
        self._scanned = {name: share * (share >= least) for name, share in self.trust.items()}

    def _weigh_readings(self, whole: Trials | None, folds: Folds) -> dict[str, float]:
        """By the evidence or, without the whole photo's trials, by what the user asked for."""
        thing = TOLD_THING if self._thing else 0.0
        look = 1.0 if self._look else 0.0
        if whole:
            odds = evidence.mixture_odds(whole, self._thing and self._thing.trials, folds)
            thing = evidence.thing_share(odds, self._likes, self.marks)
            if self._look:
                scale = self.marks / len(folds.places)
                look = evidence.look_share(self._look.evidence, odds * scale, self.marks)
        shares = np.array([1 - thing, thing, 0]) * (1 - look) + [0, 0, look]
        shares[shares < NEGLIGIBLE] = 0
        return dict(zip(READINGS, (shares / shares.sum()).tolist(), strict=True))

    def score(self, rows: np.ndarray) -> np.ndarray:
        whole = np.zeros(len(rows))
        if self.trust["whole"]:
            whole = standardised(self.whole.score(self._values(rows)), self._whole_of_sample)
        return self._mixed(rows, whole, self.trust)

    def closer(self, snapshot: Snapshot) -> Score:
        """The scanned readings, with the whole photo's score taken as linear."""
        if self._look and not (self._scanned["whole"] or self._scanned["thing"]):
            return self._look.score
        linear = linear_scorer(snapshot, self.whole.columns, self.whole.probes)
        of_sample = linear(self._sample[:SCALING_PHOTOS])
        return lambda rows: self._mixed(rows, standardised(linear(rows), of_sample), self._scanned)

    def _mixed(self, rows: np.ndarray, whole: np.ndarray, trust: dict[str, float]) -> np.ndarray:
        scores = trust["whole"] * whole
        if self._thing and trust["thing"]:
            thing = self._thing.score(rows)
            scores += trust["thing"] * np.where(np.isnan(thing), whole, thing)
        if self._look and trust["look"]:
            scores += trust["look"] * self._look.score(rows)
        return scores

    def left_out(self) -> np.ndarray:
        trust = self.trust
        scores = trust["whole"] * standardised(self.whole.left_out(), self._whole_of_sample)
        if self._thing and trust["thing"]:
            scores += trust["thing"] * self._thing.left_out()
        if self._look and trust["look"]:
            scores += trust["look"] * self._look.left_out()
        if self._likes < 2 and self._stored.phrase is None:
            scores[: self._likes] = np.nan  # without it there is no search
        return np.where(self._stored.boxed, np.nan, scores)

    def avoid(self, rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
        likeness = np.nan_to_num(np.max([query.score(rows) for query in self.avoided], axis=0))
        free = AVOIDING_FROM if self.whole.has_goal else -np.inf
        return scores - AVOIDING_WEIGHT * np.maximum(likeness, free)

    def rough(self, snapshot: Snapshot) -> np.ndarray:
        def weighed(scores: np.ndarray, weight: float) -> np.ndarray:
            of_sample = scores[self._sample].astype(np.float32)
            gain = np.float32(weight / max(of_sample.std(), 1e-6))
            scores = scores.astype(np.float32, copy=False)
            scores -= of_sample.mean()
            scores *= gain
            return scores

        trust, columns = self._scanned, self.whole.columns
        queries = self._thing.queries if self._thing and trust["thing"] else []
        scanned = next((each for each in queries if each.space.layout.scanned), None)
        total = np.zeros(len(snapshot.keys), np.float32)
        if trust["whole"] or trust["thing"]:
            # The best of a mixture may be ordinary by each reading, so it needs a finer scan.
            is_mixed = trust["whole"] and (trust["thing"] or trust["look"])
            features = SCAN_FEATURES if is_mixed else FEW_FEATURES
            whole = rough_scores(snapshot, columns, self.whole.probes, features)
            total = weighed(whole, 1 - trust["look"])
        if scanned:
            covered = scanned.matrix.count
            total[:covered] *= trust["whole"] / (1 - trust["look"])
            total[:covered] += weighed(
                rough_part_scores(scanned.matrix, scanned.queries[0]), trust["thing"]
            )
        if self._look and trust["look"]:
            few = columns.take(self._look.places)
            probe = (self._look.weights / few.spread).astype(np.float32)[None]
            total += weighed(rough_scores(snapshot, few, probe), trust["look"])
        return total

    def expand(self, rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
        assert self._thing
        before = self._thing.score(rows)
        self._thing.expand(rows[:EXPANDING_HITS], self._steps.expansion / max(self._likes, 1))
        return scores + self.trust["thing"] * np.nan_to_num(self._thing.score(rows) - before)

    def spread(self, rows: np.ndarray, scores: np.ndarray) -> np.ndarray:
        trust = self.trust
        share = trust["thing"] / (trust["thing"] + trust["whole"])
        query = self._thing.queries[0] if self._thing and share else None

        def matching_parts() -> np.ndarray | None:
            if not query or rows.max() >= query.matrix.count:
                return None
            marks = [codes[query.space.name] for codes in self._stored.codes]
            return query.taken(np.vstack([query.matrix.rows[rows], *marks]))

        points = (partial(self._points, half) for half in np.array_split(rows, 2))
        parts, *halves = side_by_side(matching_parts, *points)
        nodes = Points(*map(np.concatenate, zip(*halves, self.whole.examples, strict=True)))
        if parts is not None:
            whole, damped = (np.float32((1 - share) ** 0.5) * each for each in nodes)
            nodes = Points(np.hstack([whole, np.float32(share**0.5) * parts]), damped)
        return spread_scores(
            scores, nodes, self._likes, min(1, 1.25 * trust["whole"] + 0.5 * trust["thing"])
        )

    def _points(self, rows: np.ndarray) -> Points:
        return self.whole.points(self._values(rows))

    def distances(self, codes: Codes) -> np.ndarray:
        point = self.whole.points(self.whole.columns.values([codes]))
        return np.maximum(1 - point.cosines(self.whole.examples)[0], 0)

    def fitted(self) -> Fitted:
        trust, columns = self.trust, self.whole.columns
        families = dict(
            zip(columns.families, (trust["whole"] * self.whole.weights).tolist(), strict=True)
        )
        for name in self._stored.part_sets:
            family = self._stored.snapshot.sets[name].families[0].name
            families[family] = families.get(family, 0) + trust["thing"] / len(
                self._stored.part_sets
            )
        weights = None
        if self._look and trust["look"]:
            weights = np.zeros(len(columns))
            weights[self._look.places] = self._look.weights / np.abs(self._look.weights).sum()
            for family, run in columns.families.items():
                families[family] += trust["look"] * float(np.abs(weights[run]).sum())
        leading = max(trust, key=lambda name: trust[name])
        return Fitted(
            families,
            weights,
            self.whole.dual_weights,
            trust,
            self._look.words if self._look and leading == "look" else None,
            self._thing.box_of if self._thing and leading == "thing" else None,
        )


_CANNOT_FOLLOW = {
    "thing": "Following a thing needs a liked example, and the features 'subject' or 'words'.",
    "look": "Following a look needs the features 'look', and the selector 'auto' or 'extremes'.",
}
