"""`morelike albums` and `morelike keywords`."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from ...core import MorelikeError, Photo
from ...core.export import describe
from ...core.text import counted, one_line
from .common import (
    Commands,
    absolute,
    add_command,
    add_json_option,
    note,
    open_existing,
    print_json,
)

if TYPE_CHECKING:
    from ...core import Collection


def add_parser(commands: Commands) -> None:
    albums = add_command(commands, "albums", "list the albums or one's photos, or change one")
    keywords = add_command(
        commands,
        "keywords",
        "write each album's name into its photos' XMP sidecars",
        "A sidecar is NAME.jpg.xmp. All else in it is kept, and no photo changes.",
    )
    for parser, act in ((albums, _albums), (keywords, _keywords)):
        parser.add_argument("folder", metavar="FOLDER", help="an indexed folder")
        parser.set_defaults(act=act)
    albums.add_argument("name", nargs="?", metavar="NAME", help="an album")
    for option, summary in (
        ("--add", "put these in the album, which is made if need be"),
        ("--remove", "take these out of the album"),
    ):
        albums.add_argument(
            option, action="extend", nargs="+", default=[], metavar="PHOTO", help=summary
        )
    albums.add_argument("--new", action="store_true", help="list new photos that probably belong")
    add_json_option(albums)


def run(args: argparse.Namespace) -> int:
    with open_existing(args.folder) as collection:
        return args.act(collection, args)


def _albums(collection: "Collection", args: argparse.Namespace) -> int:
    albums, name = collection.work.albums, args.name and args.name.strip()
    if name is None:
        if args.add or args.remove or args.new:
            raise MorelikeError("Name the album after the folder")
        listed = list(map(albums.get, albums.names()))
        if args.json:
            print_json([vars(each) | {"cover": each.cover and each.cover.path} for each in listed])
        for album in () if args.json else listed:
            print(f"{album.count}\t{one_line(album.name)}")
    elif args.add or args.remove:
        adding, removing = (
            [_photo(collection, args.folder, path) for path in paths]
            for paths in (args.add, args.remove)
        )
        with collection.work.transaction():
            for change, photos in ((albums.add, adding), (albums.remove, removing)):
                if photos:
                    change(name, photos)
        note(f'"{name}" has {counted(albums.get(name).count)}.')
    else:
        photos = albums.suggestions(name) if args.new else albums.photos(name)
        if args.json:
            print_json(list(map(describe, photos)))
        for photo in () if args.json else photos:
            print(one_line(photo.path))
        if missing := albums.get(name).missing:
            note(f"Not in the collection now: {counted(missing)} of this album.")
    return 0


def _photo(collection: "Collection", folder: str, name: str) -> Photo:
    path = Path(os.path.expanduser(name))
    photo = collection.photo(path)
    if photo is None and not os.path.lexists(path):
        photo = collection.photo(absolute(folder) / path)
    if photo is None:
        raise MorelikeError(f"{name} is not an indexed photo of this collection. Nothing changed")
    return photo


def _keywords(collection: "Collection", args: argparse.Namespace) -> int:
    from ...core.keywords import write_sidecars

    inside = collection.subfolder
    keywords = collection.work.albums.keywords()
    written = write_sidecars(
        {p: words for p, words in keywords.items() if not inside or p.path.is_relative_to(inside)}
    )
    for path, reason in written.left_alone.items():
        note(f"Left alone: {path}: {reason}")
    note(
        f"Wrote {counted(len(written.sidecars), 'sidecar')}; {written.unchanged:,} needed nothing."
    )
    return int(bool(written.left_alone))
