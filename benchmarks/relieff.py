"""Time multi-class ReliefF beside skrebate's on one thread, and compare their weights."""

import argparse
import json
import time

import numpy as np
from skrebate import ReliefF
from threadpoolctl import threadpool_limits

from morelike.core.selection.relieff import NEIGHBOURS, relieff


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=500)
    parser.add_argument("--features", type=int, default=576)
    parser.add_argument("--classes", type=int, default=10)
    args = parser.parse_args()

    random = np.random.default_rng(0)
    classes = np.arange(args.photos) % args.classes
    values = random.normal(size=(args.classes, args.features))[classes] * 0.3
    values += random.normal(size=values.shape)
    values = (values - values.min(axis=0)) / np.ptp(values, axis=0)

    with threadpool_limits(1):
        start = time.process_time()
        ours = relieff(values, classes)
        middle = time.process_time()
        theirs = ReliefF(n_neighbors=NEIGHBOURS).fit(values, classes).feature_importances_
        end = time.process_time()
    print(f"Morelike {middle - start:.3f} s, skrebate {end - middle:.3f} s of processor time")
    print(f"largest difference in a weight: {np.abs(ours - theirs).max():.1e}")
    print(json.dumps({"speedup": round((end - middle) / (middle - start), 1)}))


if __name__ == "__main__":
    main()
