"""Times every other feature, in milliseconds, at several sizes of collection.

    python benchmarks/wide.py FOLDER [FOLDER ...] [--sizes 1000 100000] [--keep WORK] [--words]

The collections are made as `synthetic.py` says. A figure is the median of three calls, or a "first"
call. What a job adds to a kept collection is taken out again.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import date
from functools import partial
from itertools import chain, count
from pathlib import Path
from statistics import median

import numpy as np
from rounds import gathered_marks, label, page
from synthetic import enlarged
from timing import seconds, workspace

from morelike.core import Collection, Filter, Picture
from morelike.core.evaluation import evaluate, labels_from, pick_queries
from morelike.core.evaluation.views import map_of
from morelike.core.ranking import RANKERS
from morelike.core.selection import SELECTORS
from morelike.core.work import Search
from morelike.features.thumbnail import open_thumbnail

Job = Callable[[], object]
Jobs = Iterator[tuple[str, Job]]
OWN_SIZE = 128


def command(*words: object) -> Job:
    line = [sys.executable, "-m", "morelike.app.cli", *map(str, words)]
    return partial(subprocess.run, line, check=True, capture_output=True)


def bare_walk(folder: str) -> None:
    with os.scandir(folder) as entries:
        for entry in entries:
            bare_walk(entry.path) if entry.is_dir() else entry.stat()


def rounds(collection: Collection, words: bool) -> Jobs:
    fresh = count(1)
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
    yield "round from a new box", outside
    if words:
        yield (
            "round with new words",
            lambda: page(collection, ([], []), text=f"{next(fresh)} buses"),
        )
    yield "round, and its last page", lambda: collection.search(*marks)[-20:]
    search = Search(like=tuple(map(collection.photo, marks[0])))
    yield "the map", partial(map_of, collection, search, search.run(collection, stacked=True))
    labels = labels_from({path: label(path) for path in collection.paths()})
    yield "evaluate, one search", partial(evaluate, collection, pick_queries(labels, 1))
    likes = [word for path in marks[0][:3] for word in ("--like", path)]
    yield "morelike search, one like", command("search", collection.roots[0], *likes[:2])
    yield "morelike search, three likes", command("search", collection.roots[0], *likes)
    if words:
        yield "morelike search, words", command("search", collection.roots[0], "--text", "a bus")


def browsing(collection: Collection) -> Jobs:
    root, fresh = collection.roots[0], count(1)
    yield "overview", lambda: collection.overview(next(fresh))[:60]
    yield "Explore's groups", lambda: collection.starting_points(next(fresh))
    yield "browse by date (first)", lambda: collection.browse()[:60]
    yield "browse by folder (first)", lambda: collection.browse(order="folder", stacked=True)[:60]
    yield "values for the side panel", collection.feature_table
    yield "keywords in use (first)", collection.keywords
    yield "update, nothing changed", collection.update
    yield "bare walk with stat", partial(bare_walk, str(root))
    yield "morelike --help", command("--help")
    yield "morelike status", command("status", root)


def albums(collection: Collection) -> Jobs:
    """A large album of a tenth of the photos, and a small one. Then pairs of copies arrive."""
    root, work = collection.roots[0], collection.work
    listing = collection.browse(order="folder")
    large, small = ([hit.photo for hit in listing[:size]] for size in (len(listing) // 10, 100))
    work.albums.add("small", small, learn=True)
    yield "morelike keywords, 100 photos (first)", command("keywords", root)
    yield "add a tenth to an album (first)", partial(work.albums.add, "large", large)
    yield "that album's count and cover", partial(work.albums.get, "large")
    yield "that album's first page", lambda: collection.browse(Filter(album="large"))[:60]
    yield "morelike albums", command("albums", root)
    copies = root / "copies" / "0"
    copies.mkdir(parents=True)
    for number, jpeg in enumerate(
        {collection.thumbnail_bytes(h.photo) for h in collection.overview()[:100]}
    ):
        (copies / f"{number}.jpg").write_bytes(jpeg)
        open_thumbnail(jpeg).save(copies / f"{number} again.jpg", quality=95)
    yield "update with 200 new photos (first)", collection.update
    for name in ("small", "large"):
        yield f"the {name} album's new photos", partial(work.albums.suggestions, name)
    yield "duplicates, 100 pairs (first)", collection.duplicates
    yield "duplicates again", collection.duplicates
    yield "morelike duplicates again", command("duplicates", root)
    for name in work.albums.names():
        work.delete(name)
    for photo in small:
        Path(f"{photo.path}.xmp").unlink()
    shutil.rmtree(copies.parent)
    collection.update()


def own_vectors(collection: Collection) -> Jobs:
    root, paths = collection.roots[0], collection.paths()
    vectors = np.random.default_rng(0).standard_normal((len(paths), OWN_SIZE), np.float32)
    yield "add own vectors (first)", partial(collection.add_features, "own", paths, vectors)
    yield "round on them", partial(page, collection, (paths[:3], paths[3:6]), features="own")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "own.npz")
        yield (
            "morelike features --export (first)",
            command("features", root, "--export", file, "--only", "own"),
        )
        yield "morelike features --add (first)", command("features", root, "--add", "own", file)
    collection.remove_features("own")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--keep", type=Path, help="keep the large collections here, to reuse")
    parser.add_argument("--words", action="store_true", help="index and time `words` too")
    args = parser.parse_args()
    sets = ["look", "subject", *["words"] * args.words]
    with workspace(args.keep) as work:
        for size in args.sizes:
            print(f"{size:,} photos")
            folder = work / f"{size}{'-words' * args.words}"
            with enlarged(args.folders, size, folder, sets) as collection:
                for name, job in chain(
                    rounds(collection, args.words),
                    browsing(collection),
                    albums(collection),
                    own_vectors(collection),
                ):
                    runs = 1 if name.endswith("(first)") else 3
                    taken = median(seconds(job) for _ in range(runs))
                    print(f"  {name:<42}{1000 * taken:9.0f}", flush=True)


if __name__ == "__main__":
    main()
