"""One round: select features, then rank. A pure function of the examples and the matrix."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import Any, TypeVar

import numpy as np

from ...features.errors import MorelikeError
from ..library.snapshot import Snapshot
from ..methods import METHODS, Method
from ..options import SearchOptions
from ..ranking import RANKERS
from ..ranking.scoring import Ranker, Scoring
from ..selection import SELECTORS
from ..selection.selectors import run_selector
from ..threads import single_threaded_blas
from ..values.columns import Codes
from ..values.examples import Examples, Stored
from ..values.phrases import phrase_direction, phrase_weights
from ..values.statistics import statistics
from .explanation import Explanation
from .ranking import Ranking

Entry = TypeVar("Entry")


def sees_boxes_in_place(snapshot: Snapshot, options: SearchOptions, sets: Sequence[str]) -> bool:
    """Whether a round takes a box in its whole picture. Otherwise it takes the cut-out."""
    method = _named(METHODS, options.method, "method")
    has_parts = any(snapshot.sets[name].parts for name in sets)
    return has_parts and _ranker(options, method).takes_parts and options.follow != "look"


def sets_needed(snapshot: Snapshot, method: str, features: Sequence[str] | None) -> list[str]:
    known = statistics(snapshot)
    families = known.families(features or _named(METHODS, method, "method").features)
    return list(dict.fromkeys(map(known.set_of, families)))


@single_threaded_blas()
def run_round(
    snapshot: Snapshot,
    like: Sequence[Codes],
    unlike: Sequence[Codes],
    options: SearchOptions,
    allowed: np.ndarray,
) -> Ranking:
    """Order the `allowed` rows. The filter in `options` is the caller's to apply."""
    method = _named(METHODS, options.method, "method")
    selector_name, selector = _part(SELECTORS, options.selector or method.selector, "selector")
    ranker = _ranker(options, method)
    if options.follow and not ranker.takes_parts:
        raise MorelikeError(f"The ranker '{ranker}' cannot be told what to follow. Use 'auto'.")
    keep = method.keep if options.keep is None else options.keep
    if not 0 < keep <= 1:
        raise MorelikeError(
            f"The share of features kept must be above 0 and at most 1, not {keep}."
        )

    notices: list[str] = []
    marked = [*like, *unlike]
    # Sorted by content, so that the order in which they were marked changes nothing.
    order = sorted(range(len(marked)), key=lambda n: (n >= len(like), _content(marked[n])))
    features = options.features or method.features
    examples = _examples(snapshot, [marked[n] for n in order], len(like), options, features)
    if examples.phrase is not None and not ranker.takes_words:
        able = " or ".join(repr(name) for name, each in RANKERS.items() if each.takes_words)
        raise MorelikeError(f"The ranker '{ranker}' cannot use words. Use {able}, or photos.")
    considered = len(examples.columns)
    if considered:
        scores, selector_name, look_odds = run_selector(selector, selector_name, examples)
        kept = _best(scores, 1 if selector_name == "all" else keep, examples.phrase)
        examples, scores = replace(examples, look_odds=look_odds).take(kept), scores[kept]
        scoring = ranker(examples)
    else:
        notices.append("No feature tells these photos apart.")
        scores, unknown = np.zeros(0), np.full(len(marked), np.nan)
        scoring = Scoring(lambda values: np.zeros(len(values)), left_out=lambda: unknown)

    columns, fitted = examples.columns, scoring.fitted
    if fitted.example_weights is not None:
        fitted = replace(fitted, example_weights=fitted.example_weights[np.argsort(order)])
    explanation = Explanation(
        options.method,
        selector_name,
        ranker.name,
        considered,
        notices,
        fitted,
        columns,
        scores,
        like,
    )
    phrases = [phrase for phrase in options.text if phrase.strip()]
    return Ranking(snapshot, columns, scoring, allowed, (like, unlike), phrases, order, explanation)


def _examples(
    snapshot: Snapshot,
    marked: Sequence[Codes],
    likes: int,
    options: SearchOptions,
    features: Sequence[str] | None,
) -> Examples:
    phrases = options.text, options.unlike_text
    text, unlike_text = ([phrase for phrase in each if phrase.strip()] for each in phrases)
    if not (marked or text or unlike_text):
        raise MorelikeError("There is nothing to search by. Like or unlike at least one photo.")
    known = statistics(snapshot)
    families = known.families(features)
    direction = None
    if text or unlike_text:
        if "words" not in known.samples:
            raise MorelikeError("Searching by words needs the features 'words'. Index them first.")
        families.append("words")
        direction = phrase_direction(snapshot, text, unlike_text)
    columns = known.columns(families)
    part_sets = [
        name
        for name in dict.fromkeys(map(known.set_of, families))
        if snapshot.sets[name].parts and all(name in codes for codes in marked)
    ]
    stored = Stored(
        snapshot, columns, marked, part_sets, direction if text else None, options.follow
    )
    phrase = None if direction is None else phrase_weights(direction, columns)
    liked, unliked = columns.values(marked[:likes]), columns.values(marked[likes:])
    return Examples(liked, unliked, columns, phrase, stored)


def _ranker(options: SearchOptions, method: Method) -> Ranker:
    name, ranker = _part(RANKERS, options.ranker or method.ranker, "ranker")
    return ranker if isinstance(ranker, Ranker) else Ranker(name, ranker)


def _content(codes: Codes) -> list[bytes]:
    return [each.tobytes() for each in codes.values()]


def _best(scores: np.ndarray, share: float, phrase: np.ndarray | None) -> np.ndarray:
    """The places of the best features, in order. Those that a phrase weighs always stay."""
    kept = np.zeros(len(scores), bool) if phrase is None else phrase != 0
    kept[np.argsort(-scores, kind="stable")[: max(1, ceil(share * len(scores) - 1e-9))]] = True
    return np.flatnonzero(kept)


def _named(table: Mapping[str, Entry], name: str, kind: str) -> Entry:
    if name not in table and ":" in name:
        raise MorelikeError(f"This needs your own {kind}. Start Morelike with --{kind} {name}")
    if name not in table:
        raise MorelikeError(f"There is no {kind} called {name!r}. Choose from: {', '.join(table)}.")
    return table[name]


def _part(
    table: Mapping[str, Callable[..., Any]], choice: str | Callable[..., Any], kind: str
) -> tuple[str, Callable[..., Any]]:
    if isinstance(choice, str):
        return choice, _named(table, choice, kind)
    return getattr(choice, "__name__", f"custom {kind}"), choice
