"""Precision and recall of Duplicates, on copies made from a folder's photos and drawn documents.

Each picture gets one copy, resized, recompressed or turned, or one decoy: the next shot of a burst,
an edit, or the same form with another digit. A pair counts as right only if it is a picture and its
own copy, so copies that the folder already held count against precision. --list prints the misses
and the wrong pairs. No file has a date, so the pixels alone decide.

Usage: python benchmarks/duplicates.py FOLDER [--photos 1000] [--documents 100] [--seed 0] [--list]
"""

import argparse
import json
import os
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from itertools import combinations, cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageEnhance, ImageOps

from morelike.core import Collection
from morelike.features.decoding import decode, looks_like_photo

Change = Callable[[Image.Image], bytes]


class Pair(NamedTuple):
    kind: str
    is_copy: bool
    source: str
    first: bytes
    second: bytes


def saved(image: Image.Image, format: str = "JPEG", quality: int = 85) -> bytes:
    buffer = BytesIO()
    image.save(buffer, format, quality=quality)
    return buffer.getvalue()


def reframed(image: Image.Image, share: float) -> bytes:
    width, height = image.size
    return saved(image.crop((round(width * share), round(height * share), width, height)))


def subject_moved(image: Image.Image) -> bytes:
    """The middle tenth of each side moves by a fiftieth of the width."""
    width, height = image.size
    left, top, moved = round(0.45 * width), round(0.45 * height), image.copy()
    subject = image.crop((left, top, width - left, height - top))
    moved.paste(subject, (left + round(width / 50), top))
    return saved(moved, quality=95)


COPIES: dict[str, Change] = {
    "JPEG quality 70": lambda image: saved(image, quality=70),
    "JPEG quality 30": lambda image: saved(image, quality=30),
    "WebP quality 60": lambda image: saved(image, "WEBP", 60),
    "three-quarter size": lambda image: saved(ImageOps.scale(image, 0.75)),
    "half size, quality 60": lambda image: saved(ImageOps.scale(image, 0.5), quality=60),
    "double size": lambda image: saved(ImageOps.scale(image, 2, Image.Resampling.BILINEAR)),
    "turned 90 degrees": lambda image: saved(image.rotate(90, expand=True)),
    "turned 180 degrees": lambda image: saved(image.rotate(180)),
    "turned 270, smaller": lambda image: saved(ImageOps.scale(image.rotate(270, expand=True), 0.6)),
}
DECOYS: dict[str, Change] = {
    "reframed by 1%": partial(reframed, share=0.01),
    "reframed by 3%": partial(reframed, share=0.03),
    "subject moved": subject_moved,
    "brightened by 5%": lambda image: saved(ImageEnhance.Brightness(image).enhance(1.05)),
}


def photo_pairs(sources: list[Path]) -> Iterator[Pair]:
    for source, (kind, change) in zip(sources, cycle((COPIES | DECOYS).items())):
        image = decode(source, 1600).image
        yield Pair(kind, kind in COPIES, str(source), saved(image, quality=95), change(image))


def document(seed: int, one_digit_changed: bool = False) -> Image.Image:
    """A screenshot or a page of figures, in one of four layouts."""
    random = Random(seed)
    width, height, font = [(1080, 2340, 40), (1240, 1754, 20), (1920, 1080, 14), (800, 600, 13)][
        seed % 4
    ]
    paper, ink = random.choice([("white", "black"), ("white", "#707070"), ("#202124", "#e8eaed")])
    page = Image.new("RGB", (width, height), paper)
    draw = ImageDraw.Draw(page)
    draw.rectangle((0, 0, width, height // 10), "#1560bd")
    tops = range(height // 6, height * 5 // 6, 3 * font)
    changed, other = random.choice(tops), random.randrange(1, 10)
    for line, top in enumerate(tops):
        figure = random.randrange(10**5, 10**6)
        if one_digit_changed and top == changed:
            figure += (figure + other) % 10 - figure % 10
        draw.text((width // 10, top), f"Item {line + 1}, as agreed", ink, font_size=font)
        draw.text((width * 7 // 10, top), str(figure), ink, font_size=font)
    return page


def document_pairs(seeds: range) -> Iterator[Pair]:
    changes = [(name, change) for name, change in COPIES.items() if name != "double size"]
    changes.append(("PNG", partial(saved, format="PNG")))
    cases = [(*each, is_copy) for each in changes for is_copy in (True, False)]
    for number, (seed, (name, change, is_copy)) in enumerate(zip(seeds, cycle(cases))):
        seed += number // len(cases)  # so that each change meets each layout
        seed += 4 * 10**6 * number
        kind = "document, copied" if is_copy else "document, one digit changed"
        second = change(document(seed, one_digit_changed=not is_copy))
        yield Pair(kind, is_copy, f"{seed}, {name}", saved(document(seed), "PNG"), second)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--photos", type=int, default=1000)
    parser.add_argument("--documents", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--list", action="store_true")
    args = parser.parse_args()
    sources = sorted(path for path in args.folder.rglob("*") if looks_like_photo(path.name))
    sources = Random(args.seed).sample(sources, min(args.photos, len(sources)))
    seeds = range(args.seed * args.documents, (args.seed + 1) * args.documents)
    made, seconds = [], []
    with tempfile.TemporaryDirectory() as photos, tempfile.TemporaryDirectory() as home:
        os.environ["MORELIKE_HOME"] = home
        for pairs in (photo_pairs(sources), document_pairs(seeds)):
            for pair in pairs:
                Path(photos, f"{len(made)}-a.jpg").write_bytes(pair.first)
                Path(photos, f"{len(made)}-b.jpg").write_bytes(pair.second)
                made.append(pair._replace(first=b"", second=b""))
        with Collection.open(photos) as collection:
            collection.update(features=["look"])
            for _ in range(2):
                start = time.perf_counter()
                groups = collection.duplicates()
                seconds.append(time.perf_counter() - start)
    numbers = [[int(photo.path.name.split("-")[0]) for photo in group] for group in groups]
    found = [pair for group in numbers for pair in combinations(group, 2)]
    together = {a for a, b in found if a == b}
    grouped = Counter(made[number].kind for number in together)
    for kind, count in Counter(pair.kind for pair in made).items():
        print(f"{kind:28}{grouped[kind]:5} of {count} grouped")
    strangers = Counter(tuple(sorted(pair)) for pair in found if pair[0] != pair[1])
    print(f"{'different originals':28}{strangers.total():5} pairs")
    if args.list:
        for number, pair in enumerate(made):
            if pair.is_copy != (number in together):
                print(f"  {'missed' if pair.is_copy else 'wrong'}: {pair.kind}: {pair.source}")
        for a, b in strangers:
            print(f"  wrong: {made[a].source}  {made[b].source}")
    right = sum(made[number].is_copy for number in together)
    result = {
        "precision": right / max(1, len(found)),
        "recall": right / max(1, sum(pair.is_copy for pair in made)),
        "seconds": seconds[0],
        "seconds again": seconds[1],
    }
    print(json.dumps({name: round(value, 3) for name, value in result.items()}))


if __name__ == "__main__":
    main()
