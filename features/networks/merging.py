"""Token merging (Bolya and others, 2023): patches that are alike pass the later blocks as one."""

import numpy as np

from ..compiled import kernel

_NEVER = np.float32(1e30)


def ward_clusters(tokens: np.ndarray, count: int) -> np.ndarray:
    """Number each of the tokens (n, size) with one of `count` clusters, by Ward's method."""
    centred = tokens - tokens.mean(axis=0)
    products = centred @ centred.T
    costs = products.diagonal() + products.diagonal()[:, None] - 2 * products
    np.fill_diagonal(costs, _NEVER)
    labels, sizes = np.arange(len(tokens)), np.ones(len(tokens), np.float32)
    _merge(costs, costs.min(axis=1), sizes, labels, len(tokens) - count)
    return (np.cumsum(sizes > 0) - 1)[labels]


@kernel("float32[:,:], float32[:], float32[:], int64[:], int64")
def _merge(
    costs: np.ndarray, least: np.ndarray, sizes: np.ndarray, labels: np.ndarray, merges: int
) -> None:
    """Join the cheapest pair again and again, with Lance and Williams' update of the costs.

    No join lowers a cost, so `least`, each cluster's cheapest, is only checked when it is needed.
    """
    while merges > 0:
        a = _argmin(least)
        b = _argmin(costs[a])
        cost = costs[a, b]
        if cost > least[a]:
            least[a] = cost
            continue
        for n in range(len(sizes)):
            joined = (sizes[a] + sizes[n]) * costs[a, n] + (sizes[b] + sizes[n]) * costs[b, n]
            joined = (joined - sizes[n] * cost) / (sizes[a] + sizes[b] + sizes[n])
            costs[a, n] = costs[n, a] = joined if sizes[n] and n != a else _NEVER
            labels[n] = a if labels[n] == b else labels[n]
        costs[:, b], least[b] = _NEVER, _NEVER
        sizes[a], sizes[b] = sizes[a] + sizes[b], 0
        merges -= 1


def _argmin(values: np.ndarray) -> int:
    best = 0
    for n in range(len(values)):
        best = n if values[n] < values[best] else best
    return best
