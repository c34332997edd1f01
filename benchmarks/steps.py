"""Scores `auto` with each step switched off in turn, and with users who mark little or wrongly.

    python benchmarks/steps.py FOLDER [--labels FILE | --looks] [--likes 1] [--users]

Labels are folder names, a label file, or looks: by each of a few formulas on the pixels, the 3% of
photos that are most so, with the next 7% unjudged. A figure is average precision, by round.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from morelike.core import Collection
from morelike.core.evaluation import Labels, Setup, User, evaluate, pick_queries, read_labels
from morelike.core.evaluation.labels import ListedLabel
from morelike.core.ranking import RANKERS
from morelike.core.ranking.auto import auto
from morelike.core.ranking.readings.steps import Steps

FEATURES = ("look", "subject")
USERS = {
    "3 likes and 3 unlikes a round": User(likes=3, unlikes=3),
    "likes only": User(unlikes=0),
    "10% of marks wrong": User(wrong=0.1),
}


def changed(**steps: float) -> Setup:
    return Setup(ranker=replace(RANKERS["auto"], fit=partial(auto, steps=Steps(**steps))))


WITHOUT = {
    "nothing": Setup(),
    "selection": Setup(selector="all"),
    "parts": changed(parts=False),
    "whitening": changed(whitening=0),
    "fitted family weights": changed(fit_families=False, agreement=False),
    "spreading and expansion": changed(spread=False, expansion=0),
}


def look_measures(collection: Collection, path: Path) -> dict[str, float]:
    pixels = np.asarray(collection.thumbnail(path).convert("RGB").resize((96, 96)), np.float32)
    grey, (red, green, blue) = pixels.mean(axis=2), pixels.mean(axis=(0, 1))
    detail = np.abs(np.diff(grey)).mean()
    return {
        "dark": -grey.mean(),
        "bright": grey.mean(),
        "vivid": np.ptp(pixels, axis=2).mean(),
        "warm": red - blue,
        "blue": 2 * blue - red - green,
        "green": 2 * green - red - blue,
        "busy": detail,
        "plain": -detail,
    }


def looks(collection: Collection) -> Labels:
    measures = {path: look_measures(collection, path) for path in collection.paths()}
    labels, most, some = {}, len(measures) * 3 // 100, len(measures) // 10
    for name in next(iter(measures.values())):
        order = sorted(measures, key=lambda path: -measures[path][name])
        labels[name] = ListedLabel(name, set(order[:most]), set(order), set(order[most:some]))
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--looks", action="store_true")
    parser.add_argument("--likes", type=int, default=1, help="that a search starts from")
    parser.add_argument("--searches", type=int, default=30)
    parser.add_argument("--users", action="store_true", help="compare methods under other users")
    args = parser.parse_args()
    runs = [(f"without {name}", setup, User()) for name, setup in WITHOUT.items()]
    if args.users:
        methods = ("auto", "rocchio", "svm")
        runs = [(f"{name}: {m}", Setup(m), user) for name, user in USERS.items() for m in methods]
    with Collection.open(args.folder) as collection:
        collection.update(FEATURES)
        labels = looks(collection) if args.looks else read_labels(collection, args.labels)
        queries = pick_queries(labels, args.searches, likes=args.likes)
        for title, setup, user in runs:
            user = replace(user, judged_only=True)
            result = evaluate(collection, queries, [setup], user, features=FEATURES)
            means = (f"{score.mean:.3f}" for score in result.by_round(*result.trials))
            print(f"{title:<42}", *means, flush=True)


if __name__ == "__main__":
    main()
