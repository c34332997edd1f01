"""What a round is in doubt about."""

from ....core import Hit, Photo, Results
from .paging import Tile, tile_of

Doubts = tuple[list[Photo], list[Tile]]
DOUBTFUL = 20
LEAST_DOUBT = 0.4  # wrong guesses to be expected among them; with fewer, nothing is asked


def read_doubts(results: Results) -> Doubts:
    """The marks that may be slips, and the doubtful photos. Not for the GUI thread."""
    if results.verdict == "no chances":
        return [], []
    hits = results.doubtful(DOUBTFUL)
    if results.verdict == "all" and sum(map(_doubt, hits)) < LEAST_DOUBT:
        hits = []
    # Whoever stops early has still answered some from each part of the ranking.
    tiles = [tile_of(hit) for start in (2, 1, 0) for hit in hits[start::3]]
    return [each for each in results.contradictory if isinstance(each, Photo)], tiles


def _doubt(hit: Hit) -> float:
    return min(hit.chance or 0, 1 - (hit.chance or 0))
