"""Times a whole round beside one FAISS query, and checks the shortlist against exhaustive scoring.

    python benchmarks/rounds.py FOLDER [FOLDER ...] [--sizes 100000 1000000] [--keep WORK_FOLDER]

The collections are made as `synthetic.py` says, and a million photos need 25 GB of disk. Every
timed round has 100 marks, gathered by a simulated user who wants one, two or five labels, or a box
on a photo. It ends with 20 paths. The last line is FAISS's exact time over the round's.
"""

import argparse
import json
import random
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean, median

import faiss
import numpy as np
from synthetic import enlarged
from timing import seconds, workspace

from morelike.core import Collection, Picture
from morelike.core.options import READINGS
from morelike.core.ranking import RANKERS
from morelike.features.sets import SETS

PAGE = 20
MARKS = 100
KINDS = (1, 2, 5)
REPEATS = 5
SUBJECT = SETS["subject"]
SIZE = SUBJECT.parts.size
Marks = tuple[list[Path | Picture], list[Path]]


def label(path: Path) -> str:
    return path.parts[-3]


def gathered_marks(
    collection: Collection, kinds: int, seed: int, count: int = MARKS, boxed: bool = False
) -> Marks:
    listing, chance = collection.browse(order="folder"), random.Random(seed)
    firsts: dict[str, Path] = {}
    for place in chance.sample(range(len(listing)), 100):
        if len(firsts) < kinds:
            firsts[label(listing[place].path)] = listing[place].path
    like, unlike = list(firsts.values()), []
    if boxed:
        left, top = chance.uniform(0.1, 0.5), chance.uniform(0.1, 0.5)
        box = left, top, left + 0.4, top + 0.4
        like = [Picture.read(collection.thumbnail_bytes(path), box) for path in like]
    while missing := count - len(like) - len(unlike):
        for hit in collection.search(like, unlike, limit=min(missing, max(PAGE, count // 5))):
            (like if label(hit.path) in firsts else unlike).append(hit.path)
    return like, unlike


def page(collection: Collection, marks: Marks, **options: object) -> list[Path]:
    return [hit.path for hit in collection.search(*marks, limit=PAGE, **options)]


def exhaustive(examples: object) -> object:
    return replace(RANKERS["auto"](examples), candidates=None)


EXHAUSTIVE = replace(RANKERS["auto"], fit=exhaustive)


def unit_vectors(collection: Collection, start: int) -> np.ndarray:
    vectors = collection.snapshot().matrices["subject"].rows[:, start : start + SIZE] - np.float32(
        128
    )
    faiss.normalize_L2(vectors)
    return vectors


def query_seconds(index: faiss.Index) -> float:
    query = index.reconstruct(0)[None]
    return seconds(lambda: index.search(query, PAGE))


def faiss_indexes(collection: Collection) -> dict[str, faiss.Index]:
    """Exact and 8-bit indexes of the same photos' class tokens."""
    vectors = unit_vectors(collection, 0)
    small = faiss.IndexScalarQuantizer(
        SIZE, faiss.ScalarQuantizer.QT_8bit, faiss.METRIC_INNER_PRODUCT
    )
    small.train(vectors[:10_000])
    indexes = {"faiss_exact_ms": faiss.IndexFlatIP(SIZE), "faiss_8_bit_ms": small}
    for index in indexes.values():
        index.add(vectors)
    return indexes


def faiss_over_parts(collection: Collection) -> float:
    """Seconds for an exact query, in slices: as floats, a million photos' parts take 18 GB."""
    total = 0.0
    for part in range(SUBJECT.parts.count):
        index = faiss.IndexFlatIP(SIZE)
        index.add(unit_vectors(collection, SUBJECT.size + part * SIZE))
        total += median(query_seconds(index) for _ in range(REPEATS))
    return total


def recall(collection: Collection, searches: list[Marks], **options: object) -> float:
    """The share of the exhaustive first page that the round's has."""
    pages = (
        {*page(collection, marks, **options)}.intersection(
            page(collection, marks, ranker=EXHAUSTIVE, **options)
        )
        for marks in searches
    )
    return round(fmean(len(shared) / PAGE for shared in pages), 3)


def measure(collection: Collection, searches: int) -> dict[str, float]:
    seeds = range(searches)
    by_kinds = {k: [gathered_marks(collection, k, seed) for seed in seeds] for k in KINDS}
    boxes = [gathered_marks(collection, 1, seed, boxed=True) for seed in seeds]
    rounds = {
        "round": ([marks for each in by_kinds.values() for marks in each], {}),
        "box": (boxes, {}),
        # The marks are of kinds, so these readings have to be asked for.
        **{follow: (by_kinds[1], {"follow": follow}) for follow in READINGS[1:]},
    }
    indexes, times = faiss_indexes(collection), defaultdict(list)
    for _ in range(REPEATS):
        for name, (all_marks, options) in rounds.items():
            jobs = (partial(page, collection, marks, **options) for marks in all_marks)
            times[f"{name}_ms"] += map(seconds, jobs)
        for name, index in indexes.items():
            times[name] += [query_seconds(index) for _ in seeds]
    indexes.clear()
    times["faiss_parts_ms"] = [faiss_over_parts(collection)]
    figures = {name: round(1000 * median(each), 1) for name, each in times.items()}
    for kinds, all_marks in by_kinds.items():
        figures[f"recall_{kinds}_kinds"] = recall(collection, all_marks)
    for name, (all_marks, options) in list(rounds.items())[1:]:
        figures[f"recall_{name}"] = recall(collection, all_marks, **options)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--searches", type=int, default=6, help="for each number of labels")
    parser.add_argument("--keep", type=Path, help="keep the large collections here, to reuse")
    args = parser.parse_args()
    with workspace(args.keep) as work:
        for size in sorted(args.sizes):
            with enlarged(
                args.folders, size, work / str(size), files=bool(args.keep)
            ) as collection:
                figures = measure(collection, args.searches)
            print(f"{size:,} photos:", figures, flush=True)
    print(json.dumps({"speedup": round(figures["faiss_exact_ms"] / figures["round_ms"], 2)}))


if __name__ == "__main__":
    main()
