"""The papers' experiments on real photos: Prasad's Table 3, and the share of wavelet features."""

import math
import random
from collections.abc import Callable
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from ....features.errors import MorelikeError
from ...collection import Collection
from ..charts import Lines, Series
from ..copies import StackMembers
from ..fitting import fit_relieff
from ..labels import Labels, ListedLabel
from ..measures import MEASURE_TITLES, Measures, estimate, holm, measure, paired_test
from ..reports import rounds_and_failures
from ..setups import Setup
from ..simulation import Query, User, pick_queries, rounds_to_find, simulate
from ..tables import Table
from ..trials import depth_for

STARTS = (5, 10, 20)
PATIENCE = 10  # pages, after which a search has failed
# With a quarter of the features, every selector finds half a label in the fewest rounds possible.
KEEP, GOAL = 0.02, 0.9
# None is the paper's X, a failure. It recommends the hybrid rule without measuring it.
PAPER_ROUNDS = {
    "delta-mean": (7, 6, 5),
    "inverse-sigma": (None, None, None),
    "membership": (7, 5, 4),
    "kl-symmetric": (None, 5, 3),
}
SELECTORS = (*PAPER_ROUNDS, "hybrid", "all", "random")
TABLE_3_STEPS = len(STARTS) * len(SELECTORS)
PERCENTS = range(10, 101, 10)
RETRIEVED = 20


class Outcome(NamedTuple):
    rounds: int | None  # None for a failure
    average_precision: float  # of round 0, from the first examples alone


def _counted_once(collection: Collection, labels: Labels) -> Labels:
    copies = StackMembers(collection)
    return {name: copies.counted_once(label) for name, label in labels.items()}


def table_3(
    collection: Collection,
    labels: Labels,
    searches: int,
    find: int | None,
    seed: int,
    progress: Callable[[], object],
) -> Table:
    needed = (find or 20) + max(STARTS)
    labels = _counted_once(collection, labels)
    large = {name: label for name, label in labels.items() if label.size >= needed}
    if not large:
        raise MorelikeError(f"Starting from {max(STARTS)} likes needs a label of {needed} photos.")

    def play(query: Query, selector: str) -> Outcome:
        setup, user = Setup("prasad", selector=selector, keep=KEEP), User(rounds=PATIENCE - 1)
        first = next(simulate(collection, query, setup, user, depth_for(query.wanted)))
        goal = find or math.ceil(GOAL * query.wanted)
        rounds = rounds_to_find(simulate(collection, query, setup, user), goal)
        return Outcome(rounds, measure(first.verdicts, query.wanted, 1).average_precision)

    outcomes: dict[tuple[int, str], list[Outcome]] = {}
    for start in STARTS:
        queries = pick_queries(large, searches, seed, likes=start, unlikes=start)
        for selector in SELECTORS:
            outcomes[start, selector] = [play(query, selector) for query in queries]
            progress()
    precisions = {key: [each.average_precision for each in cell] for key, cell in outcomes.items()}
    gaps = {
        (start, selector): paired_test(cell, precisions[start, "random"])
        for (start, selector), cell in precisions.items()
        if selector != "random"
    }
    corrected = dict(zip(gaps, holm([gap.p_value for gap in gaps.values()]), strict=True))
    rows = []
    for key, cell in outcomes.items():
        (start, selector), rounds = key, [each.rounds for each in cell]
        theirs = (
            PAPER_ROUNDS[selector][STARTS.index(start)] or "X" if selector in PAPER_ROUNDS else ""
        )
        test = [f"{gaps[key].lead.mean:+.3f}", f"{corrected[key]:.4f}"] if key in gaps else ["", ""]
        ours = (
            rounds_and_failures(rounds)[0],
            str(rounds.count(None)),
            str(theirs),
            str(estimate(precisions[key])),
        )
        rows.append([str(start), selector, *ours, *test])
    header = ["Start", "Selector", "Rounds", "Failed", "Paper", "AP", "Lead on random", "p"]
    title = f"Prasad's Table 3: rounds to find {find or f'{GOAL:.0%} of a label'}"
    return Table(title, header, rows, _table_3_notes(outcomes))


def _table_3_notes(outcomes: dict[tuple[int, str], list[Outcome]]) -> list[str]:
    def mean_rounds(selector: str) -> float:
        cells = (outcomes[start, selector] for start in STARTS)
        return fmean(each.rounds or PATIENCE + 1 for cell in cells for each in cell)

    order = ", ".join(f"`{s}` {mean_rounds(s):.1f}" for s in sorted(SELECTORS, key=mean_rounds))
    searches = len(next(iter(outcomes.values())))
    return [
        f"Each row has {searches} searches, and keeps {KEEP:.0%} of the features, except `all`, "
        f"which is no selection. A search fails after {PATIENCE} pages of 20. Rounds are of those "
        "that succeeded. AP is of the first ranking, and p is corrected for all the table's tests.",
        "The paper had a person, three queries, 10,000 other photos, other features and a page "
        "size that it does not give, so compare the order of the selectors and not the counts. "
        "Its X is a failure. It has `membership` ahead of `delta-mean`, `kl-symmetric` best from "
        "20 and failing from 5, and `inverse-sigma` always failing.",
        f"Our mean rounds over all starts, with a failure as {PATIENCE + 1}: {order}.",
    ]


def wavelet_shares(
    collection: Collection, labels: Labels, searches: int, seed: int, progress: Callable[[], object]
) -> tuple[Table, list[Lines]]:
    """Fit ReliefF on half of each label. Take the queries from the other half, and search it."""
    rng, labels = random.Random(seed), _counted_once(collection, labels)
    halves = {name: set(label.sample(rng, label.size // 2)) for name, label in labels.items()}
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
