"""The papers' experiments on real photos: Prasad's Table 3, and the share of wavelet features."""

import math
import random
from collections.abc import Callable
from itertools import islice
from statistics import fmean

from ....features.errors import MorelikeError
from ...collection import Collection
from ..charts import Lines, Series
from ..copies import StackMembers
from ..fitting import fit_relieff
from ..labels import Labels, ListedLabel
from ..measures import MEASURE_TITLES, Measures, estimate, measure, paired_test
from ..reports import effort
from ..setups import Setup
from ..simulation import User, pick_queries, rounds_to_find, simulate
from ..tables import Table

STARTS = (5, 10, 20)
PATIENCE = 15  # pages, after which a search has failed
# None is the paper's X, a failure. It recommends the hybrid rule without measuring it.
PAPER_ROUNDS = {
    "delta-mean": (7, 6, 5),
    "inverse-sigma": (None, None, None),
    "membership": (7, 5, 4),
    "kl-symmetric": (None, 5, 3),
    "hybrid": (),
}
TABLE_3_STEPS = len(STARTS) * len(PAPER_ROUNDS)
PERCENTS = range(10, 101, 10)
RETRIEVED = 20

Progress = Callable[[], object]
Outcomes = dict[str, list[list[int | None]]]


def _counted_once(collection: Collection, labels: Labels) -> Labels:
    copies = StackMembers(collection)
    return {name: copies.counted_once(label) for name, label in labels.items()}


def table_3(
    collection: Collection, labels: Labels, searches: int, find: int, seed: int, progress: Progress
) -> Table:
    needed = find + max(STARTS)
    labels = _counted_once(collection, labels)
    large = {name: label for name, label in labels.items() if label.size >= needed}
    if not large:
        raise MorelikeError(f"Finding {find} from {max(STARTS)} needs a label of {needed} photos.")
    user = User(rounds=PATIENCE - 1)
    outcomes: Outcomes = {selector: [] for selector in PAPER_ROUNDS}
    for start in STARTS:
        queries = pick_queries(large, searches, seed, likes=start, unlikes=start)
        for selector, columns in outcomes.items():
            setup = Setup("prasad", selector=selector)
            columns.append(
                [rounds_to_find(simulate(collection, q, setup, user), find) for q in queries]
            )
            progress()

    rows = []
    for selector, columns in outcomes.items():
        theirs = " / ".join(str(rounds or "X") for rounds in PAPER_ROUNDS[selector])
        rows.append([selector, *("{}, {} failed".format(*effort(c)) for c in columns), theirs])
    header = ["Selector", *(f"From {start}/{start}" for start in STARTS), "Paper (X: failed)"]
    title = f"Prasad's Table 3: rounds to find {find}"
    return Table(title, header, rows, _table_3_notes(outcomes, user, find))


def _table_3_notes(outcomes: Outcomes, user: User, find: int) -> list[str]:
    def mean_rounds(selector: str) -> float:
        return fmean(rounds or PATIENCE for column in outcomes[selector] for rounds in column)

    def failures(*columns: list[int | None]) -> str:
        return effort([rounds for column in columns for rounds in column])[1]

    order = ", ".join(
        f"`{selector}` {mean_rounds(selector):.1f}"
        for selector in sorted(outcomes, key=mean_rounds)
    )
    return [
        f"A round is a page of {user.page}, so a search takes at least "
        f"{math.ceil(find / user.page)}, and it fails after {PATIENCE}. The paper had a person, "
        "three queries, 10,000 other photos, other features and a page size that it does not "
        "give, so compare the order of the selectors and not the counts.",
        "It has `membership` ahead of `delta-mean`, and `kl-symmetric` best from 20/20. Our mean "
        f"rounds over all starts, with a failure as {PATIENCE}: {order}.",
        "It has `inverse-sigma` always failing, since it ignores the unlikes. Ours failed in "
        f"{failures(*outcomes['inverse-sigma'])} searches; our ranker still reads the unlikes.",
        "It has `kl-symmetric` failing from 5/5. Ours failed in "
        f"{failures(outcomes['kl-symmetric'][0])}; we smooth the bins, and use few for few marks.",
    ]


def wavelet_shares(
    collection: Collection, labels: Labels, searches: int, seed: int, progress: Progress
) -> tuple[Table, list[Lines]]:
    """Fit ReliefF on half of each label. Take the queries from the other half, and search it."""
    chance, labels = random.Random(seed), _counted_once(collection, labels)
    halves = {name: set(label.sample(chance, label.size // 2)) for name, label in labels.items()}
    held_out = set().union(*halves.values())
    tested = {
        name: ListedLabel(name, held_out.intersection(label.relevant()), held_out)
        for name, label in labels.items()
    }
    selector = fit_relieff(collection, labels, without=held_out)
    queries = pick_queries(tested, searches, seed)

    scores: dict[int, list[Measures]] = {}
    for percent in PERCENTS:
        setup = Setup("wavelet", selector=selector, keep=percent / 100)
        scores[percent] = []
        for query in queries:
            verdicts = (
                query.label.verdict(hit.path)
                for hit in collection.search(query.like, **setup.ranking_options)
                if hit.path in held_out
            )
            scores[percent].append(
                measure(list(islice(verdicts, RETRIEVED)), query.wanted, RETRIEVED)
            )
        progress()
    return _wavelet_report(scores)


def _wavelet_report(scores: dict[int, list[Measures]]) -> tuple[Table, list[Lines]]:
    curves = {
        f"{MEASURE_TITLES[name]} at {RETRIEVED}": [
            estimate([getattr(measures, name) for measures in scores[percent]])
            for percent in PERCENTS
        ]
        for name in ("precision", "recall", "f")
    }
    gap = paired_test(*([measures.precision for measures in scores[at]] for at in (50, 100)))
    verdict = "bears that out" if gap.lead.mean > 0 else "goes against that"
    if gap.p_value >= 0.05:
        verdict = "shows no loss from halving the features, and no clear gain"
    table = Table(
        "The wavelet paper: scores against the share of features kept",
        ["Kept", *curves],
        [[f"{p}%", *map(str, row)] for p, *row in zip(PERCENTS, *curves.values(), strict=True)],
        [
            f"ReliefF is fitted on half of each label. {len(scores[100])} single photos of the "
            "other half are the queries, and that half is searched.",
            "Our copy of the paper has no numbers or plots. Its text says that about half of the "
            f"features do better than all. Our precision with half, less that with all, is "
            f"{gap.lead} (paired test, p = {gap.p_value:.4f}), which {verdict}.",
        ],
    )
    return table, [
        Lines("Features kept, %", title, [Series.of_estimates(title, PERCENTS, curve)], PERCENTS)
        for title, curve in curves.items()
    ]
