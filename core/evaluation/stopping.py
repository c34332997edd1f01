"""How well a round knows where the right photos end: the F1 of `found`, and its calibration."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..search.results import Results
from .labels import Label

BINS = 10


class Stopping(NamedTuple):
    f1: float  # of the likes and `found` together
    bins: np.ndarray  # (3, BINS), by chance: how many hits, their chances' sum, how many belong


class Reliability(NamedTuple):
    """Of `hits` photos that were given `chance` on average, the share `belong` did."""

    chance: float
    belong: float
    hits: int


def measure_stopping(
    results: Results,
    label: Label,
    verdict_of: Callable[[Path], bool | None],
    likes: Collection[Path],
    marked: Collection[Path],
    wanted: int,
    depth: int,
) -> Stopping | None:
    """Photos whose verdict is None are left out. `likes` are those given since the start."""
    if results.verdict == "no chances":
        return None
    hits: dict[Path, tuple[float, bool]] = {}
    for place, hit in enumerate(islice(results, max(depth, results.found_count))):
        path = label.counted_as(hit.path)
        if path not in marked and verdict_of(path) is not None:
            hits.setdefault(path, (hit.chance or 0, place < results.found_count))
    held = [*likes, *(path for path, (_, found) in hits.items() if found)]
    f1 = 2 * sum(bool(verdict_of(path)) for path in held) / (len(held) + wanted)
    chances = np.array([chance for chance, _ in hits.values()])
    bins = np.minimum(chances * BINS, BINS - 1).astype(int)
    weights = (None, chances, [bool(verdict_of(path)) for path in hits])
    return Stopping(f1, np.array([np.bincount(bins, each, BINS) for each in weights], float))


def reliability(rounds: Iterable[Stopping]) -> list[Reliability]:
    """A point for each tenth of the range of chances that has hits."""
    total = sum((each.bins for each in rounds), np.zeros((3, BINS)))
    return [
        Reliability(chances / hits, right / hits, int(hits))
        for hits, chances, right in total.T.tolist()
        if hits
    ]
