"""Precision and recall of Duplicates, on copies made from a folder's photos.

Each photo gets one copy, resized or recompressed, or one decoy: the same scene reframed, as the
next shot of a burst would be. A pair counts as right only if it is a photo and its own copy, so
copies that the folder already held count against precision. --list prints the wrong pairs.

Usage: python benchmarks/duplicates.py FOLDER [--photos 1000] [--list]
"""

import argparse
import json
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from io import BytesIO
from itertools import combinations, cycle
from pathlib import Path

from PIL import Image, ImageOps

from morelike.core import Collection
from morelike.features.decoding import decode, looks_like_photo

Change = Callable[[Image.Image], bytes]


def saved(image: Image.Image, format: str = "JPEG", quality: int = 85) -> bytes:
    buffer = BytesIO()
    image.save(buffer, format, quality=quality)
    return buffer.getvalue()


def reframed(image: Image.Image, share: float) -> bytes:
    width, height = image.size
    return saved(image.crop((round(width * share), round(height * share), width, height)))


COPIES: dict[str, Change] = {
    "JPEG quality 70": lambda image: saved(image, quality=70),
    "JPEG quality 30": lambda image: saved(image, quality=30),
    "WebP quality 60": lambda image: saved(image, "WEBP", 60),
    "three-quarter size": lambda image: saved(ImageOps.scale(image, 0.75)),
    "half size, quality 60": lambda image: saved(ImageOps.scale(image, 0.5), quality=60),
    "double size": lambda image: saved(ImageOps.scale(image, 2, Image.Resampling.BILINEAR)),
}
DECOYS: dict[str, Change] = {
    "reframed by 3%": lambda image: reframed(image, 0.03),
    "reframed by 10%": lambda image: reframed(image, 0.10),
}


def make_pairs(sources: list[Path], folder: Path) -> list[str]:
    """Write `N-a.jpg` and `N-b.jpg` for each source, and return the kind of each pair."""
    kinds = []
    for number, (source, (kind, change)) in enumerate(
        zip(sources, cycle((COPIES | DECOYS).items()))
    ):
        image = decode(source, 1600).image
        (folder / f"{number}-a.jpg").write_bytes(saved(image, quality=95))
        (folder / f"{number}-b.jpg").write_bytes(change(image))
        kinds.append(kind)
    return kinds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, default=1000)
    parser.add_argument("--list", action="store_true")
    args = parser.parse_args()
    sources = sorted(path for path in args.folder.rglob("*") if looks_like_photo(path.name))
    sources = random.Random(0).sample(sources, min(args.photos, len(sources)))
    with tempfile.TemporaryDirectory() as photos, tempfile.TemporaryDirectory() as home:
        os.environ["MORELIKE_HOME"] = home
        kinds = make_pairs(sources, Path(photos))
        with Collection.open(photos) as collection:
            collection.update(features=["look"])
            start = time.perf_counter()
            groups = collection.duplicates()
            seconds = time.perf_counter() - start
    numbers = [[int(photo.path.name.split("-")[0]) for photo in group] for group in groups]
    pairs = [pair for group in numbers for pair in combinations(group, 2)]
    made, grouped = Counter(kinds), Counter(kinds[a] for a, b in pairs if a == b)
    for kind, count in made.items():
        print(f"{kind:24}{grouped[kind]:5} of {count} grouped")
    strangers = Counter(tuple(sorted(pair)) for pair in pairs if pair[0] != pair[1])
    print(f"{'different originals':24}{strangers.total():5} pairs")
    if args.list:
        for a, b in strangers:
            print(f"  {sources[a]}  {sources[b]}")
    right = sum(grouped[kind] for kind in COPIES)
    result = {
        "precision": right / max(1, len(pairs)),
        "recall": right / max(1, sum(made[kind] for kind in COPIES)),
        "seconds": seconds,
    }
    print(json.dumps({name: round(value, 3) for name, value in result.items()}))


if __name__ == "__main__":
    main()
