"""Several methods played by the simulated user on the same queries, and their scores."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from ...features.errors import MorelikeError
from ..collection import Collection
from ..options import as_texts
from ..text import counted
from .copies import StackMembers
from .measures import Estimate, estimate, interpolated_precisions, measure
from .provenance import Provenance
from .setups import Setup, by_name
from .simulation import Query, Round, User, rounds_to_find, simulate
from .stopping import Reliability, reliability
from .tables import Table

MIN_LIST_DEPTH = 1000  # as in TREC
MAX_LIST_DEPTH = 20_000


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


@dataclass(frozen=True, repr=False)
class Evaluation:
    """`trials` has, for each method's name, one trial per query."""

    user: User
    k: int
    find: int | None
    depth: int
    queries: Sequence[Query]
    trials: dict[str, list[Trial]]
    setups: dict[str, Setup]
    made: Provenance
    copies: int  # files that counted as one photo with another

    def scorers(self, method: str, round_: int) -> dict[str, int]:
        """The selectors that really ran in a round, and in how many searches."""
        ran = Counter(trial.rounds[round_].scorer for trial in self.trials[method])
        return dict(ran.most_common())

    def values(self, method: str, score: str, round_: int = -1) -> list[float]:
        return [getattr(trial.scores[round_], score) for trial in self.trials[method]]

    def by_round(self, method: str, score: str = "average_precision") -> list[Estimate]:
        return [estimate(self.values(method, score, at)) for at in range(self.user.rounds + 1)]

    def precision_by_recall(self, method: str, round_: int = -1) -> list[Estimate]:
        """Interpolated, at recalls of 0, 0.1, ... 1."""
        curves = [
            interpolated_precisions(trial.rounds[round_].verdicts, query.wanted)
            for trial, query in zip(self.trials[method], self.queries, strict=True)
        ]
        return list(map(estimate, zip(*curves, strict=True)))

    def records(self) -> list[dict[str, object]]:
        """One for each method, search and round, as `pandas.DataFrame` takes them."""
        return [
            {"method": method, "search": at, "label": query.label.name, "round": round_}
            | scores._asdict()
            | {"marks": played.marks, "found_f1": played.stopping and played.stopping.f1}
            for method, trials in self.trials.items()
            for at, (query, trial) in enumerate(zip(self.queries, trials, strict=True))
            for round_, (played, scores) in enumerate(zip(trial.rounds, trial.scores, strict=True))
        ]

    def summary(self) -> Table:
        rounds = sorted({0, min(1, self.user.rounds), self.user.rounds})
        rows = [[m, *(str(self.by_round(m)[at]) for at in rounds)] for m in self.trials]
        title = f"Average precision of {counted(len(self.queries), 'search', 'searches')}"
        return Table(title, ["Method", *(f"Round {at}" for at in rounds)], rows)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def found_f1(self, method: str) -> list[tuple[float, Estimate]]:
        """By round: the mean marks spent, and the F1 of the likes and `found`, if it has any."""
        by_round = zip(*(trial.rounds for trial in self.trials[method]), strict=True)
        return [
            (fmean(each.marks for each in rounds), estimate(f1s))
            for rounds in by_round
            if len(f1s := [each.stopping.f1 for each in rounds if each.stopping]) == len(rounds)
        ]

    def reliability(self, method: str) -> list[Reliability]:
        """Of the chances in every round after the first, which has no marks to go by."""
        rounds = (each for trial in self.trials[method] for each in trial.rounds[1:])
        return reliability(each.stopping for each in rounds if each.stopping)


def depth_for(relevant: int) -> int:
    """How long a list must be for its cut not to limit average precision."""
    return min(max(MIN_LIST_DEPTH, 2 * relevant), MAX_LIST_DEPTH)


def evaluate(
    collection: Collection,
    queries: Sequence[Query],
    methods: Sequence[str | Setup] = ("auto",),
    user: User | None = None,
    *,
    features: Sequence[str] | None = None,
    k: int | None = None,
    find: int | None = None,
    depth: int | None = None,
    progress: Callable[[], object] = lambda: None,
) -> Evaluation:
    """Run every method on every query, calling `progress` after each search.

    `features` go to each method whose setup names none. `k` defaults to all the pages that the
    user sees, and `find` to half the relevant photos. Average precision reads `depth` photos,
    by default enough for the largest label. The sets that are used must be whole and current.
    """
    user = user or User()
    k = user.page * (user.rounds + 1) if k is None else k
    if k < 1 or (find is not None and find < 1):
        raise MorelikeError("k, and the number of photos to find, must be 1 or more.")
    if not methods:
        raise MorelikeError("An evaluation needs a method.")
    shared = as_texts(features) or None
    setups = {
        name: replace(s, features=s.features or shared) for name, s in by_name(methods).items()
    }
    words, boxes = any(query.text for query in queries), any(query.boxes for query in queries)
    made = Provenance.of(collection, setups.values(), words, boxes)
    copies = StackMembers(collection)
    queries = [replace(query, label=copies.counted_once(query.label)) for query in queries]
    if not (queries := [query for query in queries if query.wanted]):
        raise MorelikeError("No search has a photo to find, besides its examples and their copies.")
    depth = max(depth_for(max(query.wanted for query in queries)) if depth is None else depth, k)
    trials: dict[str, list[Trial]] = {name: [] for name in setups}
    for query in queries:
        goal = find or math.ceil(query.wanted / 2)
        for name, setup in setups.items():
            rounds = list(simulate(collection, query, setup, user, depth))
            scores = [_scores(round_, query, k) for round_ in rounds]
            trials[name].append(Trial(rounds, scores, rounds_to_find(rounds, goal)))
            progress()
    made.require_same(Provenance.of(collection, setups.values(), words, boxes))
    return Evaluation(user, k, find, depth, queries, trials, setups, made, copies.extra_files)


def _scores(round_: Round, query: Query, k: int) -> Scores:
    unjudged = round_.verdicts[:k].count(None) / k
    return Scores(*measure(round_.verdicts, query.wanted, k), round_.page_precision, unjudged)
