"""Revises the best photos' scores, so that photos which look alike rank alike."""

import numpy as np

from .kernels import nearest_neighbours, sum_over_links
from .space import Points, affinity

NEIGHBOURS = 12
PHOTOS_A_NEIGHBOUR = 8  # among few photos, a dozen neighbours would be everyone
LINK_SHARPNESS = 4.0
STEPS = 12
LIKED_LEVEL = 0.7  # of the best photo's
TWIN_COSINE = 0.8


def graph_size(marks: int) -> int:
    """The fewer the marks, the more there is to learn from unmarked photos."""
    return 200 + 700 * 20 // (20 + marks)


def spread_scores(scores: np.ndarray, nodes: Points, likes: int, reach: float = 1) -> np.ndarray:
    """`nodes` are the scored photos, best first, then the `likes` liked examples, then the unliked.

    `reach` scales the trust in neighbours. No score that is returned is below the last one given.
    """
    count = min(NEIGHBOURS, len(scores) // PHOTOS_A_NEIGHBOUR)
    marks = len(nodes.whole) - len(scores)
    if not count:
        return scores
    cosines = nodes.all_cosines()
    to_examples = cosines[: len(scores), len(scores) :]
    lift = scores - scores[-1]
    # Another copy of a liked photo belongs at the top, whatever its neighbours are like.
    closeness = to_examples[:, :likes].max(axis=1, initial=TWIN_COSINE) - TWIN_COSINE
    twins = lift * (closeness / (1 - TWIN_COSINE)) ** 2

    levels = np.concatenate([lift, (np.arange(marks) < likes) * LIKED_LEVEL * lift.max()])
    neighbours, theirs = (np.empty((len(cosines), count), kind) for kind in (np.int32, np.float32))
    nearest_neighbours(cosines, neighbours, theirs)
    links = affinity(theirs, LINK_SHARPNESS)
    trust = reach * 0.9 / (1 + marks / 200)
    spread = diffuse(levels**2, neighbours, links, trust, STEPS)[: len(scores)]
    return scores[-1] + np.sqrt(spread) + twins


def diffuse(
    scores: np.ndarray, neighbours: np.ndarray, links: np.ndarray, trust: float, steps: int
) -> np.ndarray:
    """Repeat `f = trust * (mean of f over the links, both ways) + (1 - trust) * scores`."""
    spread, (degrees, sums) = scores, np.empty((2, len(scores)))
    sum_over_links(np.ones(len(scores)), neighbours, links, degrees)
    for _ in range(steps):
        sum_over_links(spread, neighbours, links, sums)
        spread = trust * sums / (degrees + 1e-30) + (1 - trust) * scores
    return spread
