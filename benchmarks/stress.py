"""Interrupt Morelike at random moments while photos and folders keep changing, and check the home.

Two processes stand for two windows, which mark photos and save searches. A third makes another
collection, adds, moves or removes a root, and indexes. After each interruption the index must open
and keep all the work that it had, every mark and saved search that was acknowledged must be there,
no two collections may share a folder, and no worker may be left running. At the end the index must
equal one of the same photos that nothing disturbed.

Usage: python benchmarks/stress.py [--kills 50] [--features look] [--seed 0]
Ends with a line of JSON, and exits 1 on any fault.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import combinations, count, islice
from pathlib import Path
from threading import Thread

import numpy as np
import psutil
from PIL import Image

from morelike.core import Collection, Photo
from morelike.core.work import Search

# It prints a line for each step, so that interruptions can aim at the work, not the start-up.
INDEXER = """
import sys
import morelike.core.work.merge
from morelike.core import Collection
root, features, change, *folders = sys.argv[1:]
with Collection.open(root) as photos:
    print(flush=True)
    if change:
        getattr(photos, change)(*folders)
    print(flush=True)
    photos.confirm_deleted(root)
    photos.update(features.split(","), progress=lambda _: print(flush=True))
"""
# It saves as the window does, and prints each thing once it is saved. It stays open through merges.
WINDOW = """
import json, random, sys, time
from morelike.core import Collection, MorelikeError
from morelike.core.work import Search, UnderWay
folder, name = sys.argv[1:]
photos = Collection.open(folder)
unmarked = [hit.photo for hit in photos.browse()]
resumed = photos.work.under_way()
for search in resumed.searches:
    photos.work.remember(search)  # as starting over does
writer, search = photos.work.writer(resumed), Search()
random.Random(name).shuffle(unmarked)

def retried(save, *arguments):
    for _ in range(5):
        try:
            return save(*arguments)
        except MorelikeError:
            time.sleep(0.2)
    save(*arguments)

for number, photo in enumerate(unmarked):
    search = search.marked(photo, number % 3 > 0)
    retried(writer.save, UnderWay([search]))
    saved = f"{name}, {number}" if number % 5 == 0 else None
    if saved:
        retried(photos.work.save, saved, search)
    print(json.dumps([photo.fingerprint, number % 3 > 0, saved]), flush=True)
    time.sleep(random.uniform(0, 0.25))
"""
MARKED_PHOTOS = 100  # in each folder that windows mark in; these are never edited or deleted
BLOWS = ["kill", "kill", "kill", "worker, then kill"] + (["ctrl-c"] if os.name == "posix" else [])


def paint(path: Path, chance: random.Random) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    pixels = np.frombuffer(chance.randbytes(72), np.uint8).reshape(4, 6, 3)
    Image.fromarray(pixels).resize((240, 160), Image.Resampling.BICUBIC).save(path)


class Library:
    """Made-up photos that are added to, copied, moved, edited and deleted."""

    def __init__(self, root: Path, chance: random.Random) -> None:
        self.root, self._chance, self._numbers = root, chance, count()

    def _new_path(self) -> Path:
        folder = self.root / f"album {self._chance.randrange(8)}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{next(self._numbers)}.jpg"

    def change(self, new: int) -> set[Path]:
        """Return the paths that now have another content, or none."""
        for _ in range(new):
            paint(self._new_path(), self._chance)
        copied, moved, edited, *deleted = self._chance.sample(
            sorted(self.root.glob("album */*.jpg")), 9
        )
        self._new_path().write_bytes(copied.read_bytes())
        moved.rename(self._new_path())
        paint(edited, self._chance)
        for path in deleted:
            path.unlink()
        return {moved, edited, *deleted}


Marks = frozenset[tuple[str, bool]]  # each photo's fingerprint, and whether it is liked


def marks_of(search: Search) -> Marks:
    examples = [each for each in (*search.like, *search.unlike) if isinstance(each, Photo)]
    return frozenset((each.fingerprint, bool(search.mark_of(each))) for each in examples)


class Window:
    """A process that marks until it is killed, and what it has acknowledged."""

    def __init__(self, folder: Path, name: str) -> None:
        self.marks: Marks = frozenset()
        self.saved: dict[str, Marks] = {}
        command = [sys.executable, "-c", WINDOW, str(folder), name]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE)
        self._listen(1)
        self._listener = Thread(target=self._listen, args=[None])
        self._listener.start()

    def _listen(self, lines: int | None) -> None:
        for line in islice(self._process.stdout or (), lines):
            fingerprint, liked, name = json.loads(line)
            self.marks |= {(fingerprint, liked)}
            if name:
                self.saved[name] = self.marks

    def kill(self) -> None:
        failed = self._process.poll()
        self._process.kill()
        self._process.wait()
        self._listener.join()
        if failed:
            raise RuntimeError("A window failed without being touched")


def lost_work(photos: Collection, windows: list[Window]) -> tuple[int, int]:
    """How many acknowledged marks are in no one search with the rest, and saved searches gone."""
    saved = {name: marks_of(search) for name, search in photos.work.saved().items()}
    searches = [*photos.work.current(), *(search for _, search in photos.work.history())]
    kept = [frozenset(), *map(marks_of, searches)]
    marks = sum(min(len(window.marks - each) for each in kept) for window in windows)
    return marks, sum(saved.get(name) != its for w in windows for name, its in w.saved.items())


class Roots:
    """The collection's other folders. Each change is made on disk, and asked of the indexer."""

    def __init__(self, base: Path, main: Path, features: str, chance: random.Random) -> None:
        self._base, self._main, self._features, self._chance = base, main, features, chance
        self._numbers = count()
        self.marked: list[Path] = []  # these have saved work, and so are never removed
        self.spare: list[Path] = []

    def next_change(self) -> tuple[str, list[str], Path | None]:
        """Its kind, the indexer's arguments, and any other collection to open a window on."""
        kinds = ["none", "add", "merge", "parent", "twin"] + ["move", "remove"] * bool(self.spare)
        kind = self._chance.choice([*kinds, *["move onto a twin"] * bool(self.marked)])
        new = self._base / f"drive {next(self._numbers)}" / "Photos"
        if kind == "none":
            return kind, [""], None
        if kind == "remove":
            return kind, ["remove_root", str(self.spare.pop())], None
        if kind == "add":
            self.spare.append(self.fill(new, 10))
            return kind, ["add_root", str(new)], None
        if kind.startswith("move"):
            roots = self.spare if kind == "move" else self.marked
            old = roots.pop(self._chance.randrange(len(roots)))
            new.parent.mkdir()
            roots.append(old.rename(new))
            twin = None if kind == "move" else self.index(new)
            return kind, ["move_root", str(old), str(new)], twin
        if kind == "twin":  # a collection whose folder then turns up within the main one
            link = self._main / new.parent.name
            self.index(self.fill(new, 30))
            new.rename(link)
            new.symlink_to(link)
            return kind, [""], None
        self.index(self.fill(new, 30))
        self.marked.append(new if kind == "merge" else new.parent)
        return kind, ["add_root", str(self.marked[-1])], new

    def fill(self, folder: Path, photos: int) -> Path:
        for number in range(photos):
            paint(folder / f"{number}.jpg", self._chance)
        return folder

    def index(self, folder: Path) -> Path:
        with Collection.open(folder) as photos:
            photos.update(self._features.split(","))
        return folder


def finish_change(photos: Collection, change: str, *folders: str) -> None:
    """A change that was killed before it took effect is asked for again, as a user would."""
    first = Path(folders[0]) if folders else None
    if change and (first in photos.roots) == (change != "add_root"):
        getattr(photos, change)(*folders)


def count_twins() -> int:
    roots = [root.resolve() for info in Collection.recent() for root in info.roots]
    return sum(a.is_relative_to(b) or b.is_relative_to(a) for a, b in combinations(roots, 2))


def interrupt(arguments: list[str], blow: str, chance: random.Random) -> tuple[bool, int]:
    """Return whether the indexer was still running, and how many workers outlived it."""
    command = [sys.executable, "-c", INDEXER, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as indexer:
        assert indexer.stdout
        in_the_change = arguments[2] and chance.random() < 0.5
        lines = 1 if in_the_change else chance.choice([1, 2, 4, *range(6, 50, 3)])
        for _ in islice(indexer.stdout, lines):
            pass
        time.sleep(chance.uniform(0, 0.2 if in_the_change else 0.05))
        if indexer.poll() is not None:
            if indexer.returncode:
                raise RuntimeError("The indexer failed without being touched")
            return False, 0
        workers = psutil.Process(indexer.pid).children(recursive=True)
        if blow.startswith("worker") and workers:
            with suppress(psutil.NoSuchProcess):
                chance.choice(workers).kill()
            time.sleep(chance.uniform(0, 0.5))
            workers += psutil.Process(indexer.pid).children(recursive=True)
        indexer.send_signal(signal.SIGINT) if blow == "ctrl-c" else indexer.kill()
        indexer.wait()
    deadline = time.monotonic() + 15
    while (workers := list(filter(is_alive, workers))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return True, len(workers)


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def describe(photos: Collection) -> dict[Path, tuple[bytes, dict[str, bytes]]]:
    """Each searchable photo's thumbnail and features."""
    matrices = photos.snapshot().matrices.items()
    return {
        hit.path: (
            photos.thumbnail_bytes(hit.photo),
            {n: m.rows[hit.photo.row].tobytes() for n, m in matrices if hit.photo.row < m.count},
        )
        for hit in photos.browse()
    }


def finish(roots: tuple[Path, ...], features: str) -> object:
    with Collection.open(*roots) as photos:
        photos.update(features.split(","))
        ranking = [(hit.path, hit.score) for hit in photos.search(sorted(photos.paths())[:3])]
        return describe(photos), ranking, photos.skipped()


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--features", default="look")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    blows: Counter[str] = Counter()
    changes: Counter[str] = Counter()
    faults: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        library = Library(Path(scratch).resolve() / "photos", chance)
        os.environ["MORELIKE_HOME"] = os.path.join(scratch, "disturbed")
        others = Roots(library.root.parent, library.root, args.features, chance)
        marked = others.fill(library.root / "marked", MARKED_PHOTOS)
        others.index(library.root)
        before, touched, windows = {}, set(), []
        while blows.total() < args.kills:
            touched |= library.change(new=40)
            kind, change, other = others.next_change()
            changes[kind] += 1
            pair = [
                Window(folder, f"window {len(windows) + number}")
                for number, folder in enumerate((marked, other or marked))
            ]
            windows += pair
            blow = chance.choice(BLOWS)
            try:
                landed, orphans = interrupt(
                    [str(library.root), args.features, *change], blow, chance
                )
                blows[blow] += landed
                with Collection.open(library.root) as photos:
                    finish_change(photos, *change)
                    time.sleep(0.3)  # the windows go on, one perhaps in a collection that is gone
            finally:
                for window in pair:
                    window.kill()
            with Collection.open(library.root) as photos:
                after, roots = describe(photos), photos.roots
                marks, searches = lost_work(photos, windows)
            left = Path(change[1]) if change[0] in ("move_root", "remove_root") else None
            lost = 0
            for path, (thumbnail, codes) in before.items():
                if left and path.is_relative_to(left):
                    if change[0] == "remove_root":
                        continue
                    path = change[2] / path.relative_to(left)
                now = after.get(path, (b"", {}))
                kept = now[0] == thumbnail and codes.items() <= now[1].items()
                lost += not kept and path not in touched
            before = after
            faults.update(photos_lost=lost, workers_left=orphans, twins=count_twins())
            faults.update(marks_lost=marks, saved_searches_lost=searches)
            print(f"{blows.total():3} {blow:18} {kind:17} {len(after):5} photos", file=sys.stderr)
        faults["twins"] += len(Collection.recent()) - 1
        disturbed = finish(roots, args.features)
        os.environ["MORELIKE_HOME"] = os.path.join(scratch, "undisturbed")
        same = disturbed == finish(roots, args.features)
        total = sum(len(list(root.rglob("*.jpg"))) for root in roots)
    done = {
        "interruptions": blows,
        "root_changes": changes,
        "photos": total,
        "marks": sum(len(window.marks) for window in windows),
        "saved_searches": sum(len(window.saved) for window in windows),
    }
    print(json.dumps({**done, **faults, "same_result": same}))
    return int(any(faults.values()) or not same)


if __name__ == "__main__":
    sys.exit(main())
