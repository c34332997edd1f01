"""Times `morelike index` beside rclip's indexer, each as a whole command from an empty index.

    python benchmarks/indexing.py FOLDER [--photos 1000] [--rclip PYTHON]

A FOLDER with too few photos is filled up with copies that differ in their bytes. PYTHON has rclip
installed; without it, an environment is made with a Python 3.12 from the PATH or from pyenv. rclip
runs with random weights in its ViT-B/32, which cost the same time as its own.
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
from morelike.features.networks.models import prepare
from morelike.features.thumbnail import THUMBNAIL_SIZE

DECODED_SAMPLE = 70


def fill(source: Path, folder: Path, count: int) -> list[Path]:
    originals = sorted(p for p in source.rglob("*") if p.suffix.lower() in (".jpg", ".jpeg"))
    folder.mkdir(parents=True)
    paths = []
    for number, original in enumerate(islice(cycle(originals), max(count, len(originals)))):
        data, comment = original.read_bytes(), b"\xff\xfe\x00\x0a%08d" % number
        paths.append(folder / f"{number}.jpg")
        with paths[-1].open("wb") as file:
            file.write(data[:2] + comment + data[2:])
            file.flush()
            os.fsync(file.fileno())  # or the writing would go on during the first timing
    return paths


def index(folder: Path, features: str) -> float:
    shutil.rmtree(os.environ["MORELIKE_HOME"], ignore_errors=True)
    command = [sys.executable, "-m", "morelike.app.cli", "index", folder, "--features", features]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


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
        index(_few(paths, work), "look")
        runs = [
            {
                "rclip": len(paths) / peer.index(folder),
                "decoding_alone": decoding_limit(paths[:DECODED_SAMPLE]),
                "look": len(paths) / index(folder, "look"),
                "look_and_subject": len(paths) / index(folder, "look,subject"),
            }
            for _ in range(args.repeats)
        ]
        with Collection.open(folder) as collection:
            status = collection.status()
    if (status.photos, peer.count) != (len(paths), len(paths)):
        print(f"Of {len(paths)} photos, Morelike indexed {status.photos} and rclip {peer.count}.")
    rates = {name: round(median(run[name] for run in runs), 1) for name in runs[0]}
    print(f"{len(paths)} photos, a second:", rates)
    print(f"look reaches {rates['look'] / rates['decoding_alone']:.0%} of decoding alone")
    print(f"Disk: {status.disk_bytes / status.photos / 1000:.1f} kB a photo")
    print(json.dumps({"speedup": round(rates["look_and_subject"] / rates["rclip"], 2)}))


def _few(paths: list[Path], work: Path) -> Path:
    """A tiny folder. Indexing it first compiles the kernels, as happens once on each computer."""
    (work / "few").mkdir()
    for path in paths[:3]:
        shutil.copy(path, work / "few")
    return work / "few"


if __name__ == "__main__":
    main()
