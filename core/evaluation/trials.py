"""Several methods played by the simulated user on the same queries, and their scores."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...features.errors import MorelikeError
from ..collection import Collection
from .measures import Estimate, estimate, measure
from .setups import Setup
from .simulation import Query, Round, User, rounds_to_find, simulate

DEPTH = 1000  # as in TREC


class Scores(NamedTuple):
    """One round of one search. `unjudged` is a share of the first k photos."""

    precision: float
    recall: float
    f: float
    average_precision: float
    page_precision: float
    unjudged: float


@dataclass(frozen=True)
class Trial:
    """One method on one query."""

    rounds: list[Round]
    scores: list[Scores]
    rounds_to_find: int | None


@dataclass(frozen=True)
class Evaluation:
    """`trials` has, for each method's name, one trial per query."""

    user: User
    k: int
    find: int | None
    depth: int
    queries: Sequence[Query]
    trials: dict[str, list[Trial]]

    def values(self, method: str, score: str, round_: int = -1) -> list[float]:
        return [getattr(trial.scores[round_], score) for trial in self.trials[method]]

    def by_round(self, method: str, score: str = "average_precision") -> list[Estimate]:
        return [estimate(self.values(method, score, at)) for at in range(self.user.rounds + 1)]


def evaluate(
    collection: Collection,
    queries: Sequence[Query],
    methods: Sequence[str | Setup] = ("auto",),
    user: User | None = None,
    *,
    features: Sequence[str] | None = None,
    k: int | None = None,
    find: int | None = None,
    depth: int = DEPTH,
    progress: Callable[[], object] = lambda: None,
) -> Evaluation:
    """Run every method on every query, calling `progress` after each search.

    `features` go to each method whose setup names none. `k` defaults to all the pages that the
    user sees, and `find` to half the relevant photos. Average precision reads `depth` photos.
    """
    user = user or User()
    k = user.page * (user.rounds + 1) if k is None else k
    if k < 1 or (find is not None and find < 1):
        raise MorelikeError("k, and the number of photos to find, must be 1 or more.")
    depth = max(depth, k)
    shared = tuple(features) if features else None
    setups = {str(s): replace(s, features=s.features or shared) for s in map(Setup.read, methods)}
    trials: dict[str, list[Trial]] = {name: [] for name in setups}
    if len(setups) < len(methods):
        raise MorelikeError("Two of the methods have the same name.")
    for query in queries:
        goal = find or math.ceil(query.wanted / 2)
        for name, setup in setups.items():
            rounds = list(simulate(collection, query, setup, user, depth))
            scores = [_scores(round_, query, k) for round_ in rounds]
            trials[name].append(Trial(rounds, scores, rounds_to_find(rounds, goal)))
            progress()
    return Evaluation(user, k, find, depth, queries, trials)


def _scores(round_: Round, query: Query, k: int) -> Scores:
    unjudged = round_.verdicts[:k].count(None) / k
    return Scores(*measure(round_.verdicts, query.wanted, k), round_.page_precision, unjudged)
