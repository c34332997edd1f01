"""Interrupt the indexer at random moments while the photos keep changing, and check the index.

After each interruption the index must open, keep all the work that it had, and leave no worker
running. At the end it must equal an index of the same photos that nothing disturbed.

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
from itertools import count, islice
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from morelike.core import Collection

# It prints a line for each step, so that interruptions can aim at the work, not the start-up.
INDEXER = """
import sys
from morelike.core import Collection
with Collection.open(sys.argv[1]) as photos:
    print(flush=True)
    photos.confirm_deleted(sys.argv[1])
    photos.update(sys.argv[2].split(","), progress=lambda _: print(flush=True))
"""
BLOWS = ["kill", "kill", "kill", "worker, then kill"] + (["ctrl-c"] if os.name == "posix" else [])


class Library:
    """Made-up photos that are added to, copied, moved, edited and deleted."""

    def __init__(self, root: Path, chance: random.Random) -> None:
        self.root, self._chance, self._numbers = root, chance, count()

    def _new_path(self) -> Path:
        folder = self.root / f"album {self._chance.randrange(8)}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{next(self._numbers)}.jpg"

    def _paint(self, path: Path) -> None:
        pixels = np.frombuffer(self._chance.randbytes(72), np.uint8).reshape(4, 6, 3)
        Image.fromarray(pixels).resize((240, 160), Image.Resampling.BICUBIC).save(path)

    def change(self, new: int) -> set[Path]:
        """Return the paths that now have another content, or none."""
        for _ in range(new):
            self._paint(self._new_path())
        copied, moved, edited, *deleted = self._chance.sample(sorted(self.root.rglob("*.jpg")), 9)
        self._new_path().write_bytes(copied.read_bytes())
        moved.rename(self._new_path())
        self._paint(edited)
        for path in deleted:
            path.unlink()
        return {moved, edited, *deleted}


def interrupt(root: Path, features: str, blow: str, chance: random.Random) -> tuple[bool, int]:
    """Return whether the indexer was still running, and how many workers outlived it."""
    command = [sys.executable, "-c", INDEXER, str(root), features]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as indexer:
        assert indexer.stdout
        for _ in islice(indexer.stdout, chance.choice([1, 2, 4, *range(6, 50, 3)])):
            pass
        time.sleep(chance.uniform(0, 0.05))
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


def finish(root: Path, features: str) -> object:
    with Collection.open(root) as photos:
        photos.update(features.split(","))
        ranking = [(hit.path, hit.score) for hit in photos.search(photos.paths()[:3])]
        return describe(photos), ranking, photos.skipped()


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--features", default="look")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chance = random.Random(args.seed)
    blows: Counter[str] = Counter()
    lost = left_running = 0
    with tempfile.TemporaryDirectory() as scratch:
        library = Library(Path(scratch).resolve() / "photos", chance)
        os.environ["MORELIKE_HOME"] = os.path.join(scratch, "disturbed")
        before, touched = {}, set()
        while blows.total() < args.kills:
            touched |= library.change(new=40)
            blow = chance.choice(BLOWS)
            landed, orphans = interrupt(library.root, args.features, blow, chance)
            blows[blow] += landed
            with Collection.open(library.root) as photos:
                after = describe(photos)
            for path, (thumbnail, codes) in before.items():
                now = after.get(path, (b"", {}))
                kept = now[0] == thumbnail and codes.items() <= now[1].items()
                lost += not kept and path not in touched
            before, left_running = after, left_running + orphans
            print(f"{blows.total():3} {blow:18} {len(after):5} photos", file=sys.stderr)
        disturbed = finish(library.root, args.features)
        os.environ["MORELIKE_HOME"] = os.path.join(scratch, "undisturbed")
        same = disturbed == finish(library.root, args.features)
        total = len(list(library.root.rglob("*.jpg")))
    faults = {"photos_lost": lost, "workers_left": left_running}
    print(json.dumps({"interruptions": blows, "photos": total, **faults, "same_result": same}))
    return int(any(faults.values()) or not same)


if __name__ == "__main__":
    sys.exit(main())
