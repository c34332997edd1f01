"""The options that narrow a search."""

import argparse
import os
import re
from calendar import monthrange
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...core import Filter, MorelikeError
from ...core.filters import ORIENTATIONS
from ...features.decoding import FORMATS
from .common import absolute, names

if TYPE_CHECKING:
    from ...core import Collection


def add_filter_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "filters",
        "A date is 2024, 2024-06 or 2024-06-30, and is included. A photo with no date taken "
        "goes by its file's date.",
    )
    group.add_argument("--in", dest="within", metavar="FOLDER", help="only in or below this folder")
    group.add_argument("--after", type=_day, metavar="DATE", help="only from this date on")
    group.add_argument(
        "--before", type=partial(_day, last=True), metavar="DATE", help="only up to this date"
    )
    group.add_argument("--album", metavar="NAME", help="only photos in this album")
    group.add_argument("--not-album", metavar="NAME", help="only photos outside this album")
    group.add_argument("--keyword", metavar="WORD", help="only photos that have this keyword")
    group.add_argument(
        "--rating", type=int, choices=range(1, 6), metavar="N", help="only with N stars or more"
    )
    group.add_argument("--name", metavar="TEXT", help="only files with this in their name")
    group.add_argument("--orientation", choices=ORIENTATIONS, help="only photos of this shape")
    group.add_argument(
        "--type",
        type=_formats,
        default=frozenset(),
        metavar="TYPES",
        help=f"only these, with commas: {', '.join(FORMATS)}",
    )


def filter_from(args: argparse.Namespace, collection: "Collection") -> Filter:
    if args.after and args.before and args.after > args.before:
        raise MorelikeError(f"--after {args.after} is later than --before {args.before}")
    place, folder = absolute(args.folder), None
    if args.within:
        folder = _folder_with_photos(
            collection,
            absolute(args.within),
            # As the collection spells it, since a link within it leads elsewhere.
            Path(os.path.abspath((collection.subfolder or place) / args.within)),
        )
    options = ("after", "before", "orientation", "album", "not_album", "keyword", "rating", "name")
    return Filter(folder, formats=args.type, **{name: getattr(args, name) for name in options})


def _folder_with_photos(collection: "Collection", *candidates: Path) -> Path:
    for folder in candidates:
        with suppress(MorelikeError):  # it is outside the collection
            if len(collection.browse(Filter(folder))):
                return folder
    raise MorelikeError(f"The collection has no photos in {candidates[-1]}")


def _day(text: str, last: bool = False) -> date:
    """The first or last day of a year or month, or the day itself."""
    if match := re.fullmatch(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?", text):
        with suppress(ValueError):
            year, month = int(match[1]), int(match[2] or (12 if last else 1))
            return date(year, month, int(match[3] or (monthrange(year, month)[1] if last else 1)))
    raise argparse.ArgumentTypeError(f"{text!r} is no date: write 2024, 2024-06 or 2024-06-30")


def _formats(text: str) -> frozenset[str]:
    formats = Filter(formats=frozenset(names(text))).formats
    if unknown := formats.difference(FORMATS):
        choices = ", ".join(FORMATS)
        raise argparse.ArgumentTypeError(f"unknown type {min(unknown)!r}: choose from {choices}")
    return formats
