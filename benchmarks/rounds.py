"""Times a whole round beside one FAISS query, and checks the shortlist against exhaustive scoring.

    python benchmarks/rounds.py FOLDER [--sizes 100000 1000000] [--keep WORK_FOLDER]

FOLDER has a folder for each label. A million photos need 11 GB of disk. Every timed round has 100
marks, gathered by a simulated user who wants one, two or five labels, and ends with 20 paths.
"""

import argparse
import json
import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

import faiss
import numpy as np
from synthetic import enlarged
from timing import seconds, workspace

from morelike.core import Collection
from morelike.core.options import READINGS
from morelike.core.ranking import RANKERS

PAGE = 20
MARKS = 100
KINDS = (1, 2, 5)
REPEATS = 5
Marks = tuple[list[Path], list[Path]]


def label(path: Path) -> str:
    return path.parts[-3]


def gathered_marks(collection: Collection, kinds: int, seed: int, count: int = MARKS) -> Marks:
    listing, chance = collection.browse(order="folder"), random.Random(seed)
    firsts: dict[str, Path] = {}
    for place in chance.sample(range(len(listing)), 100):
        if len(firsts) < kinds:
            firsts[label(listing[place].path)] = listing[place].path
    like, unlike = list(firsts.values()), []
    while missing := count - len(like) - len(unlike):
        for hit in collection.search(like, unlike, limit=min(missing, max(PAGE, count // 5))):
            (like if label(hit.path) in firsts else unlike).append(hit.path)
    return like, unlike


def page(collection: Collection, marks: Marks, **options: object) -> list[Path]:
    return [hit.path for hit in collection.search(*marks, limit=PAGE, **options)]


def exhaustive(examples: object) -> object:
    return replace(RANKERS["auto"](examples), candidates=None)


EXHAUSTIVE = replace(RANKERS["auto"], fit=exhaustive)


def faiss_indexes(collection: Collection) -> dict[str, faiss.Index]:
    """Exact and 8-bit indexes of the same photos' 384 class-token values."""
    matrix = collection.snapshot().matrices["subject"].rows
    vectors = matrix[:, :384] - np.float32(128)
    faiss.normalize_L2(vectors)
    small = faiss.IndexScalarQuantizer(
        384, faiss.ScalarQuantizer.QT_8bit, faiss.METRIC_INNER_PRODUCT
    )
    small.train(vectors[:10_000])
    indexes = {"faiss_exact_ms": faiss.IndexFlatIP(384), "faiss_8_bit_ms": small}
    for index in indexes.values():
        index.add(vectors)
    return indexes


def measure(collection: Collection, searches: int) -> dict[str, float]:
    marks = {
        (k, seed): gathered_marks(collection, k, seed) for k in KINDS for seed in range(searches)
    }
    indexes = faiss_indexes(collection)
    query = indexes["faiss_exact_ms"].reconstruct(0)[None]
    times: dict[str, list[float]] = {name: [] for name in ("round_ms", *indexes)}
    for _ in range(REPEATS):
        times["round_ms"] += [seconds(lambda m=m: page(collection, m)) for m in marks.values()]
        for name, index in indexes.items():
            times[name] += [seconds(lambda i=index: i.search(query, PAGE)) for _ in range(searches)]
    figures = {name: round(1000 * median(each), 1) for name, each in times.items()}
    for kinds in KINDS:
        pages = [
            (page(collection, each), page(collection, each, ranker=EXHAUSTIVE))
            for (its_kinds, _), each in marks.items()
            if its_kinds == kinds
        ]
        figures[f"recall_{kinds}_kinds"] = round(
            fmean(len({*a} & {*b}) / PAGE for a, b in pages), 3
        )
    for follow in READINGS[1:]:  # the marks are of kinds, so these readings have to be asked for
        one_kind = [each for (kinds, _), each in marks.items() if kinds == 1]
        taken = [
            seconds(lambda m=m, f=follow: page(collection, m, follow=f)) for m in one_kind * REPEATS
        ]
        pages = [
            (
                page(collection, m, follow=follow),
                page(collection, m, follow=follow, ranker=EXHAUSTIVE),
            )
            for m in one_kind
        ]
        figures[f"{follow}_ms"] = round(1000 * median(taken), 1)
        figures[f"recall_{follow}"] = round(fmean(len({*a} & {*b}) / PAGE for a, b in pages), 3)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--searches", type=int, default=6, help="for each number of labels")
    parser.add_argument("--keep", type=Path, help="keep the large collections here, to reuse")
    args = parser.parse_args()
    with workspace(args.keep) as work:
        for size in sorted(args.sizes):
            with enlarged(args.folder, size, work / str(size), files=bool(args.keep)) as collection:
                figures = measure(collection, args.searches)
            print(f"{size:,} photos:", figures, flush=True)
    print(json.dumps({"speedup": round(figures["faiss_exact_ms"] / figures["round_ms"], 2)}))


if __name__ == "__main__":
    main()
