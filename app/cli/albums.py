"""`morelike albums` and `morelike keywords`."""

import argparse
from typing import TYPE_CHECKING

from ...core import MorelikeError, Photo
from ...core.export import describe
from ...core.text import counted, one_line
from .common import (
    Commands,
    add_command,
    add_json_option,
    note,
    open_existing,
    photo_path,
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
    if args.name is None:
        _list_albums(collection, args)
    elif args.add or args.remove:
        _change_album(collection, args.name.strip(), args)
    else:
        _list_photos(collection, args.name.strip(), args)
    return 0


def _list_albums(collection: "Collection", args: argparse.Namespace) -> None:
    if args.add or args.remove or args.new:
        raise MorelikeError("Name the album after the folder")
    albums = list(map(collection.work.albums.get, collection.work.albums.names()))
    if args.json:
        print_json([vars(each) | {"cover": each.cover and each.cover.path} for each in albums])
    else:
        for album in albums:
            print(f"{album.count}\t{one_line(album.name)}")


def _change_album(collection: "Collection", name: str, args: argparse.Namespace) -> None:
    albums = collection.work.albums
    adding = [_photo(collection, args.folder, path) for path in args.add]
    removing = [_photo(collection, args.folder, path) for path in args.remove]
    with collection.work.transaction():
        if adding:
            albums.add(name, adding)
        if removing:
            albums.remove(name, removing)
    note(f'"{name}" has {counted(albums.get(name).count)}.')


def _list_photos(collection: "Collection", name: str, args: argparse.Namespace) -> None:
    albums = collection.work.albums
    photos = albums.suggestions(name) if args.new else albums.photos(name)
    if args.json:
        print_json(list(map(describe, photos)))
    else:
        for photo in photos:
            print(one_line(photo.path))
    if missing := albums.get(name).missing:
        note(f"Not in the collection now: {counted(missing)} of this album.")


def _photo(collection: "Collection", folder: str, name: str) -> Photo:
    if not (photo := collection.photo(photo_path(collection, folder, name))):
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
