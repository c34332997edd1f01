"""Times every other feature, in milliseconds, at several sizes of collection.

    python benchmarks/wide.py FOLDER [--sizes 1000 100000 1000000] [--keep WORK_FOLDER] [--words]

FOLDER has a folder for each label. A figure is the median of three calls, or a "first" call.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from rounds import gathered_marks, label, page
from synthetic import enlarged
from timing import seconds, workspace

from morelike.core import Collection, Filter, Picture
from morelike.core.evaluation import evaluate, labels_from, pick_queries
from morelike.core.ranking import RANKERS
from morelike.core.selection import SELECTORS

Job = Callable[[], object]


def command(*words: object) -> Job:
    line = [sys.executable, "-m", "morelike.app.cli", *map(str, words)]
    return partial(subprocess.run, line, check=True, capture_output=True)


def bare_walk(folder: str) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            bare_walk(entry.path) if entry.is_dir() else entry.stat()


def jobs(collection: Collection, words: bool) -> Iterator[tuple[str, Job]]:
    root, fresh = collection.roots[0], count(1)
    marks = gathered_marks(collection, 2, 0)
    many = gathered_marks(collection, 2, 0, min(1000, collection.status().photos // 2))
    first = marks[0][0]
    yield "round, one like", partial(page, collection, ([first], []))
    yield "round, 100 marks", partial(page, collection, marks)
    yield "round, 1,000 marks (or half the photos)", partial(page, collection, many)
    for name in SELECTORS:
        yield f"selector {name}", partial(page, collection, marks, selector=name)
    for name in RANKERS:
        features = "wavelet" if name == "ratio" else None
        yield f"ranker {name}", partial(page, collection, marks, ranker=name, features=features)

    def filtered() -> object:
        return page(collection, marks, where=Filter(after=date(2010, 1, next(fresh))))

    def outside() -> object:
        box = (0, 0, 1 - next(fresh) / 100, 1)
        return page(collection, ([Picture.read(collection.thumbnail_bytes(first), box)], []))

    yield "round with a new filter", filtered
    yield "round from an outside picture", outside
    if words:
        yield (
            "round with new words",
            lambda: page(collection, ([], []), text=f"{next(fresh)} buses"),
        )
    yield "round, and its last page", lambda: collection.search(*marks)[-20:]
    yield "overview", lambda: collection.overview(next(fresh))[:60]
    yield "browse by date (first)", lambda: collection.browse()[:60]
    yield "browse by folder (first)", lambda: collection.browse(order="folder", stacked=True)[:60]
    yield "values for the side panel", collection.feature_table
    yield "duplicates (first)", collection.duplicates
    labels = labels_from({path: label(path) for path in collection.paths()})
    yield "evaluate, one search", partial(evaluate, collection, pick_queries(labels, 1))
    yield "update, nothing changed", collection.update
    yield "bare walk with stat", partial(bare_walk, str(root))
    yield "morelike --help", command("--help")
    yield "morelike search", command("search", root, "--like", first)
    yield "morelike status", command("status", root)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--keep", type=Path, help="keep the large collections here, to reuse")
    parser.add_argument("--words", action="store_true", help="index and time `words` too")
    args = parser.parse_args()
    sets = ["look", "subject", *["words"] * args.words]
    with workspace(args.keep) as work:
        for size in args.sizes:
            print(f"{size:,} photos")
            folder = work / f"{size}{'-words' * args.words}"
            with enlarged(args.folder, size, folder, sets) as collection:
                for name, job in jobs(collection, args.words):
                    runs = 1 if name.endswith("(first)") else 3
                    taken = median(seconds(job) for _ in range(runs))
                    print(f"  {name:<42}{1000 * taken:9.0f}", flush=True)


if __name__ == "__main__":
    main()
