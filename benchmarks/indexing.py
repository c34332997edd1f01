"""Times `morelike index` beside rclip's indexer, each as a whole command from an empty index.

    python benchmarks/indexing.py FOLDER [--photos 1000] [--rclip PYTHON]

A FOLDER with too few photos is filled up with copies that differ in their bytes. They may be JPEG,
HEIC or RAW. PYTHON has rclip installed; without it, an environment is made with a Python 3.12 from
the PATH or from pyenv. rclip runs with random weights in its ViT-B/32, which cost the same time as
its own. The last line is Morelike's speed with no option, over rclip's.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from PIL import Image, ImageFile
from rclip_peer import RclipPeer
from timing import seconds, workspace

from morelike.core import Collection
from morelike.core.disk import sync
from morelike.features.decoding import looks_like_photo
from morelike.features.networks.models import prepare
from morelike.features.thumbnail import THUMBNAIL_SIZE

DECODED_SAMPLE = 70


def fill(source: Path, folder: Path, count: int) -> list[Path]:
    originals = sorted(path for path in source.rglob("*") if looks_like_photo(path.name))
    folder.mkdir(parents=True)
    paths = []
    for number, original in enumerate(islice(cycle(originals), max(count, len(originals)))):
        paths.append(folder / f"{number}{original.suffix.lower()}")
        with paths[-1].open("wb") as file:
            file.write(_numbered(original.read_bytes(), b"%08d" % number))
            sync(file)  # or the writing would go on during the first timing
    return paths


def _numbered(data: bytes, number: bytes) -> bytes:
    """With a JPEG comment, or else with an ISO box of free space at the end, which RAW ignores."""
    if data.startswith(b"\xff\xd8"):
        return data[:2] + b"\xff\xfe\x00\x0a" + number + data[2:]
    return data + b"\0\0\0\x10free" + number


def index(folder: Path, *options: str) -> float:
    shutil.rmtree(os.environ["MORELIKE_HOME"], ignore_errors=True)
    command = [sys.executable, "-m", "morelike.app.cli", "index", folder, *options]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def bytes_a_photo(collection: Collection) -> float:
    """Copies share their thumbnails in the index, so each is counted as if it had its own."""
    status, photos = collection.status(), [hit.photo for hit in collection.browse()]
    packs = sum(path.stat().st_size for path in collection.index_folder.rglob("*.pack"))
    thumbnails = sum(len(collection.thumbnail_bytes(photo)) for photo in photos)
    return (status.disk_bytes - packs + thumbnails) / status.photos


def decoding_limit(paths: list[Path]) -> float:
    """Photos a second if every core did nothing but decode at reduced size."""
    ImageFile.LOAD_TRUNCATED_IMAGES = True

    def decode() -> None:
        for path in paths:
            with Image.open(path) as image:
                image.draft("RGB", (THUMBNAIL_SIZE, THUMBNAIL_SIZE))
                image.load()

    return (os.cpu_count() or 1) * len(paths) / seconds(decode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--rclip", type=Path)
    args = parser.parse_args()
    prepare("subject")
    with workspace() as work:
        folder, peer = work / "photos", RclipPeer(work / "rclip", args.rclip)
        paths = fill(args.folder, folder, args.photos)
        index(_few(paths, work))
        jobs = {
            "rclip": lambda: len(paths) / peer.index(folder),
            "decoding_alone": lambda: decoding_limit(paths[:DECODED_SAMPLE]),
            "look": lambda: len(paths) / index(folder, "--features", "look"),
            "default": lambda: len(paths) / index(folder),
        }
        if any(path.suffix not in (".jpg", ".jpeg") for path in paths):
            del jobs["decoding_alone"]
        runs = [{name: job() for name, job in jobs.items()} for _ in range(args.repeats)]
        with Collection.open(folder) as collection:
            indexed, disk = collection.status().photos, bytes_a_photo(collection)
    if (indexed, peer.count) != (len(paths), len(paths)):
        print(f"Of {len(paths)} photos, Morelike indexed {indexed} and rclip {peer.count}.")
    rates = {name: round(median(run[name] for run in runs), 1) for name in jobs}
    print(f"{len(paths)} photos, a second:", rates)
    if "decoding_alone" in rates:
        print(f"look reaches {rates['look'] / rates['decoding_alone']:.0%} of decoding alone")
    print(f"Disk: {disk / 1000:.1f} kB a photo")
    speedup = round(rates["default"] / rates["rclip"], 2) if peer.count == len(paths) else None
    print(json.dumps({"speedup": speedup}))


def _few(paths: list[Path], work: Path) -> Path:
    """A tiny folder. Indexing it first compiles the kernels, as happens once on each computer."""
    (work / "few").mkdir()
    for path in paths[:3]:
        shutil.copy(path, work / "few")
    return work / "few"


if __name__ == "__main__":
    main()
