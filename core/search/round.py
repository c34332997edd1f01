"""One round: select features, then rank. A pure function of the examples and the matrix."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, TypeVar

import numpy as np

from ...features.errors import ModelUnavailable, MorelikeError
from ..library.snapshot import Snapshot
from ..methods import METHODS
from ..ranking import RANKERS
from ..ranking.geometry import rms_distances
from ..ranking.order import Order
from ..ranking.scoring import Ranker, Scoring
from ..ranking.threads import single_threaded_blas
from ..selection import SELECTORS
from ..values.columns import SET_OF_FAMILY, Codes, Columns
from ..values.examples import Examples, Scored, Selector
from ..values.phrases import phrase_weights
from ..values.statistics import matrices_of, statistics
from .explanation import Explanation

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Query:
    like: Sequence[Codes] = ()
    unlike: Sequence[Codes] = ()
    text: Sequence[str] = ()
    unlike_text: Sequence[str] = ()
    method: str = "auto"
    features: Sequence[str] | None = None
    selector: str | Selector | None = None
    ranker: str | Ranker | None = None
    keep: float | None = None


class Ranking(Order):
    """The order, and the reasons for it."""

    def __init__(
        self,
        snapshot: Snapshot,
        columns: Columns,
        scoring: Scoring,
        allowed: np.ndarray,
        marked: Sequence[Codes],
        explanation: Explanation,
    ) -> None:
        super().__init__(snapshot, columns, scoring, allowed)
        self.explanation = explanation
        self._snapshot, self._columns, self._marked = snapshot, columns, marked
        self._distances = scoring.distances or rms_distances

    def nearest(self, row: int) -> list[tuple[int, float]]:
        """Each example's place among the liked, then the unliked, and its distance from a row."""
        values = self._columns.stored_values(matrices_of(self._snapshot), np.array([row]))
        distances = self._distances(values, self._columns.values(self._marked))
        return sorted(enumerate(distances[0].tolist()), key=lambda pair: pair[1])


def sets_needed(snapshot: Snapshot, method: str, features: Sequence[str] | None) -> list[str]:
    families = statistics(snapshot).families(features or _named(METHODS, method, "method").features)
    return list(dict.fromkeys(SET_OF_FAMILY[family] for family in families))


@single_threaded_blas()
def run_round(snapshot: Snapshot, query: Query, allowed: np.ndarray) -> Ranking:
    method = _named(METHODS, query.method, "method")
    selector_name, selector = _part(SELECTORS, query.selector or method.selector, "selector")
    ranker_name, ranker = _part(RANKERS, query.ranker or method.ranker, "ranker")
    keep = method.keep if query.keep is None else query.keep
    if not 0 < keep <= 1:
        raise MorelikeError(
            f"The share of features kept must be above 0 and at most 1, not {keep}."
        )

    notices: list[str] = []
    examples = _examples(snapshot, query, query.features or method.features, notices)
    if examples.phrase is not None and ranker is not RANKERS["auto"]:
        raise MorelikeError(f"The ranker '{ranker_name}' cannot use words. Use 'auto', or photos.")
    considered = len(examples.columns)
    if considered:
        scores, selector_name = _scored(selector, selector_name, examples)
        kept = _best(scores, 1 if selector_name == "all" else keep, examples.phrase)
        examples, scores = examples.take(kept), scores[kept]
        scoring = ranker(examples)
    else:
        notices.append("No feature tells these photos apart.")
        scores, scoring = np.zeros(0), lambda values: np.zeros(len(values))
    if not isinstance(scoring, Scoring):
        scoring = Scoring(scoring)

    columns = examples.columns
    weights = scoring.family_weights or {
        family: (run.stop - run.start) / len(columns) for family, run in columns.families.items()
    }
    explanation = Explanation(
        query.method, selector_name, ranker_name, weights, considered, notices, columns, scores
    )
    marked = [*query.like, *query.unlike]
    return Ranking(snapshot, scoring.columns or columns, scoring, allowed, marked, explanation)


def _examples(
    snapshot: Snapshot, query: Query, features: Sequence[str] | None, notices: list[str]
) -> Examples:
    marked = [*query.like, *query.unlike]
    text, unlike_text = ([p for p in each if p.strip()] for each in (query.text, query.unlike_text))
    if not (marked or text or unlike_text):
        raise MorelikeError("There is nothing to search by. Like or unlike at least one photo.")
    known = statistics(snapshot)
    families = known.families(features)
    for name in dict.fromkeys(SET_OF_FAMILY[family] for family in families):
        if any(name not in codes for codes in marked):
            notices.append(f"'{name}' was left out: its model is not on this computer.")
            families = [family for family in families if SET_OF_FAMILY[family] != name]
            if not families:
                raise ModelUnavailable(
                    f"Matching this picture on '{name}' needs its model: index that set."
                )
    phrase = None
    if text or unlike_text:
        if "words" not in known.samples:
            raise MorelikeError("Searching by words needs the features 'words'. Index them first.")
        families.append("words")
        phrase = phrase_weights(snapshot, known.columns(families), text, unlike_text)
    columns = known.columns(families)
    liked, unliked = (
        columns.values(sorted(each, key=_content)) for each in (query.like, query.unlike)
    )
    return Examples(liked, unliked, columns, phrase)


def _content(codes: Codes) -> list[bytes]:
    """Examples are sorted by this, so that the order in which they were marked changes nothing."""
    return [each.tobytes() for each in codes.values()]


def _scored(selector: Selector, name: str, examples: Examples) -> Scored:
    result = selector(examples)
    scores, name = result if isinstance(result, Scored) else (np.asarray(result), name)
    if scores.shape != (len(examples.columns),) or np.isnan(scores).any():
        raise MorelikeError("A selector must give one score for each feature, and no NaN.")
    return Scored(scores.astype(np.float64), name)


def _best(scores: np.ndarray, share: float, phrase: np.ndarray | None) -> np.ndarray:
    """The places of the best features, in order. Those that a phrase weighs always stay."""
    kept = np.zeros(len(scores), bool) if phrase is None else phrase != 0
    kept[np.argsort(-scores, kind="stable")[: max(1, ceil(share * len(scores) - 1e-9))]] = True
    return np.flatnonzero(kept)


def _named(table: Mapping[str, Entry], name: str, kind: str) -> Entry:
    if name not in table:
        raise MorelikeError(f"There is no {kind} called {name!r}. Choose from: {', '.join(table)}.")
    return table[name]


def _part(
    table: Mapping[str, Callable[..., Any]], choice: str | Callable[..., Any], kind: str
) -> tuple[str, Callable[..., Any]]:
    if isinstance(choice, str):
        return choice, _named(table, choice, kind)
    return getattr(choice, "__name__", f"custom {kind}"), choice
