"""Prasad's experiments on made-up features: Table 1, Table 2 and Figure 1."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...selection import prasad
from ..charts import Lines, Series
from ..tables import Table

SCORERS = {
    "delta-mean": prasad.delta_mean,
    "inverse-sigma": prasad.inverse_sigma,
    "membership": prasad.membership,
    "entropy-positive": prasad.entropy_positive,
    "entropy-both": prasad.entropy_both,
    "kl-symmetric": prasad.kl_symmetric,
    "kl-asymmetric": prasad.kl_asymmetric,
}
CLUSTER_SIGMA = 0.15 / 2**0.5
# The centres of the liked and of the unliked clusters, for d1 to d6. No centre means uniform.
# The paper gives none; these were chosen to come near its Table 1.
KINDS = (
    ((0.25,), (0.75,)),
    ((0.28,), (0.56,)),
    ((0.5,), ()),
    ((), ()),
    ((0.5,), (0.05, 0.95)),
    ((), (0.5,)),
)
# The paper has two features of each kind; these are their means.
PAPER_SCORES = {
    "delta-mean": (1.000, 0.558, 0.002, 0.001, 0.002, 0.000),
    "inverse-sigma": (0.997, 0.980, 0.964, 0.363, 0.974, 0.363),
    "membership": (0.983, 0.973, 0.940, 0.757, 1.000, 0.447),
    "entropy-positive": (0.996, 0.982, 0.972, 0.008, 0.980, 0.008),
    "entropy-both": (0.998, 0.979, 0.490, 0.007, 0.854, 0.492),
    "kl-symmetric": (0.999, 0.401, 0.254, 0.002, 0.897, 0.254),
    "kl-asymmetric": (0.999, 0.397, 0.140, 0.002, 0.988, 0.368),
}
PAPER_POINTS = {
    "delta-mean": (1, -1, 1, -1, 1),
    "inverse-sigma": (1, 1, 1, -1, -1),
    "membership": (1, 1, 0, -1, 1),
    "entropy-positive": (1, 1, 0, -1, -1),
    "entropy-both": (1, 0, 1, 1, -1),
    "kl-symmetric": (1, 1, 1, 1, 1),
    "kl-asymmetric": (1, 1, 1, 1, 1),
}
SIZES = (5, 10, 20, 50, 100, 500, 1000, 10000)
# Scores closer than this count as equal.
MARGIN = 0.05
# The paper calls 0.897 a top score, and 0.854 inconclusive.
TOP, LOW = 0.875, 0.5

_CENTRES = "the paper gives no cluster centres, and this score depends on them"
_BINS = "the paper gives neither cluster centres nor its rule for empty bins, and KL needs both"
_CAUSES = {
    "membership": "its equation is missing from our copy; the formula in its text gives about 0.5 "
    "whenever the likes are uniform, and depends on the cluster centres otherwise",
    "kl-symmetric": _BINS,
    "kl-asymmetric": _BINS,
}


def draw(random: np.random.Generator, centres: Sequence[float], *shape: int) -> np.ndarray:
    """Gaussian clusters confined to [0, 1] by drawing again, or uniform values."""
    if not centres:
        return random.random(shape)
    values = np.full(shape, np.inf)
    while count := (outside := (values < 0) | (values > 1)).sum():
        values[outside] = random.normal(random.choice(centres, count), CLUSTER_SIGMA)
    return values


def kind_scores(seed: int) -> dict[str, list[float]]:
    """Each scorer's mean for d1 to d6: two features a kind, 10,000 samples, the best at 1."""
    random = np.random.default_rng(seed)
    liked, unliked = (
        np.hstack([draw(random, kind[side], 10_000, 2) for kind in KINDS]) for side in (0, 1)
    )
    raw = {name: scorer(liked, unliked) for name, scorer in SCORERS.items()}
    return {name: (s / s.max()).reshape(-1, 2).mean(axis=1).tolist() for name, s in raw.items()}


def points(scores: Sequence[float]) -> tuple[int, ...]:
    """Criteria A to E: 1 for yes, -1 for no, 0 for inconclusive."""
    d1, d2, d3, d4, d5, d6 = scores
    below_noise = sum(score < d4 - MARGIN for score in scores)
    return (
        (d1 >= TOP) - (d1 < LOW),
        (d5 >= TOP) - (d5 < LOW),
        max(-1, 1 - below_noise),
        1 if min(d2, d3, d6) > d4 + MARGIN else -1,
        1 if d2 < d1 - MARGIN else -1,
    )


def table_1(scores: Mapping[str, Sequence[float]]) -> Table:
    rows, notes = [], []
    for name, ours in scores.items():
        pairs = list(zip(ours, PAPER_SCORES[name], strict=True))
        rows.append([name, *(f"{our:.3f} ({their:.3f})" for our, their in pairs)])
        if apart := [f"d{kind}" for kind, (a, b) in enumerate(pairs, 1) if abs(a - b) > MARGIN]:
            notes.append(f"`{name}` differs on {', '.join(apart)}: {_CAUSES.get(name, _CENTRES)}.")
    notes.append(f"Every other score is within {MARGIN} of the paper's.")
    header = ["Scorer", *(f"d{kind}" for kind in range(1, 7))]
    return Table("Prasad's Table 1: scores by kind of feature, ours (paper's)", header, rows, notes)


def table_2(scores: Mapping[str, Sequence[float]]) -> Table:
    rows, notes = [], []
    for name, kinds in scores.items():
        ours, theirs = points(kinds), PAPER_POINTS[name]
        cells = [f"{a:+d} ({b:+d})".replace("+0", "0") for a, b in zip(ours, theirs, strict=True)]
        rows.append([name, *cells, f"{sum(ours)} ({sum(theirs)})"])
        by_rule = points(PAPER_SCORES[name])
        for criterion, our, their, ruled in zip("ABCDE", ours, theirs, by_rule, strict=True):
            if our != their:
                cause = "our scores in Table 1 differ"
                if ruled == our:
                    cause = "the paper's own scores also give our answer under our rule"
                notes.append(f"`{name}` differs on {criterion}: {cause}.")
    header = ["Scorer", *"ABCDE", "Total"]
    return Table("Prasad's Table 2: criteria A to E, ours (paper's)", header, rows, notes)


def separations(seed: int, features: int = 200) -> dict[str, list[float]]:
    """For each sample size, the gap between d1's and d4's scores over their deviations."""
    random = np.random.default_rng(seed)
    curves: dict[str, list[float]] = {"inverse-sigma": [], "membership": [], "kl-symmetric": []}
    for size in SIZES:
        d1, d4 = ([draw(random, side, size, features) for side in KINDS[at]] for at in (0, 3))
        for name, curve in curves.items():
            good, noise = SCORERS[name](*d1), SCORERS[name](*d4)
            curve.append(float((good.mean() - noise.mean()) / (good.std() + noise.std())))
    return curves


def figure_1(curves: Mapping[str, Sequence[float]]) -> tuple[Table, Lines]:
    def sizes_where(holds: np.ndarray) -> str:
        sizes = [f"{size:,}" for size, held in zip(SIZES, holds, strict=True) if held]
        return "every size" if holds.all() else ", ".join(sizes) or "no size"

    sigma, membership, kl = (np.array(curve) for curve in curves.values())
    notes = [
        "Our copy of the paper lacks the plot, so these are the claims of its text.",
        f"It has `kl-symmetric` separating the kinds above 33 samples. Ours is above 1 at "
        f"{sizes_where(kl > 1)}. We smooth the bins and use fewer of them for few samples.",
        "It has `kl-symmetric` ahead of `membership` above 10 samples. Ours is ahead at "
        f"{sizes_where(kl > membership)}.",
        "It has `inverse-sigma` holding up best on few samples. Ours leads at "
        f"{sizes_where(sigma > np.maximum(kl, membership))}. It reads only the likes, and so "
        "gains nothing from the distance between the clusters, which we had to choose.",
    ]
    table = Table(
        "Prasad's Figure 1: separation of d1 from d4 by sample size",
        ["Scorer", *(f"{size:,}" for size in SIZES)],
        [[name, *(f"{value:.1f}" for value in curve)] for name, curve in curves.items()],
        notes,
    )
    series = [Series(name, SIZES, curve) for name, curve in curves.items()]
    return table, Lines("Samples in each set", "Separation", series, SIZES, logarithmic=True)
