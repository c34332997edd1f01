"""Scores `auto` with each step switched off in turn, and with users who mark little or wrongly.

    python benchmarks/steps.py FOLDER... [--searches 50] [--only steps|users]

Each FOLDER has a folder for each label. A figure is average precision, by round, over them all.
"""

import argparse
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from morelike.core import Collection
from morelike.core.evaluation import Setup, User, evaluate, pick_queries, read_labels
from morelike.core.ranking.auto import auto
from morelike.core.ranking.readings.steps import Steps

FEATURES = ("look", "subject")
WITHOUT = {
    "nothing": Setup(),
    "selection": Setup(selector="all"),
    "whitening": Setup(ranker=partial(auto, steps=Steps(whitening=0))),
    "fitted family weights": Setup(ranker=partial(auto, steps=Steps(fit_families=False))),
    # With a huge ridge each like pulls the same, and unlikes count for nothing in the score.
    "example weights": Setup(ranker=partial(auto, steps=Steps(ridge=1e4))),
    "spreading": Setup(ranker=partial(auto, steps=Steps(spread=False))),
    "expansion": Setup(ranker=partial(auto, steps=Steps(expansion=0))),
}
USERS = {
    "3 likes and 3 unlikes a round": User(likes=3, unlikes=3),
    "likes only": User(unlikes=0),
    "10% of marks wrong": User(wrong=0.1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--searches", type=int, default=50, help="in each folder")
    parser.add_argument("--only", choices=["steps", "users"])
    args = parser.parse_args()
    runs = []
    if args.only != "users":
        runs += [(f"without {name}", setup, User()) for name, setup in WITHOUT.items()]
    if args.only != "steps":
        methods = ("auto", "rocchio", "svm")
        runs += [(f"{name}: {m}", Setup(m), user) for name, user in USERS.items() for m in methods]
    with ExitStack() as stack:
        queries = {}
        for folder in args.folders:
            collection = stack.enter_context(Collection.open(folder))
            collection.update(FEATURES)
            queries[collection] = pick_queries(read_labels(collection), args.searches)
        for title, setup, user in runs:
            results = [
                evaluate(*each, [setup], user, features=FEATURES) for each in queries.items()
            ]
            means = [[score.mean for score in each.by_round(*each.trials)] for each in results]
            print(f"{title:<42}", *(f"{mean:.3f}" for mean in np.mean(means, axis=0)), flush=True)


if __name__ == "__main__":
    main()
