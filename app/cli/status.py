"""`morelike status`: what a collection holds and lacks, or which collections there are."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ...core.text import counted, one_line
from .common import Commands, add_command, add_json_option, command, note, open_existing, print_json

if TYPE_CHECKING:
    from ...core import Collection


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "status",
        "show what is indexed, skipped and offline",
        "With no folder, list the collections.",
    )
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help="a folder of the collection")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.folder is None:
        _list_collections(args.json)
    else:
        with open_existing(args.folder) as collection:
            (_print_as_json if args.json else _print_for_people)(collection)
    return 0


def offline_advice(folder: Path) -> str:
    return (
        f"{folder} is offline, and its photos stay searchable. "
        f"If you deleted it: {command('confirm-deleted', folder)}"
    )


def _list_collections(as_json: bool) -> None:
    from ...core import Collection

    collections = Collection.recent()
    if as_json:
        print_json([asdict(info) for info in collections])
    elif not collections:
        note(f"There are no collections yet. To make one: {command('index', 'FOLDER')}")
    else:
        for info in collections:
            print(one_line(info.name), *(f"  {one_line(root)}" for root in info.roots), sep="\n")


def _print_as_json(collection: "Collection") -> None:
    skipped = [{"path": path, "reason": reason} for path, reason in collection.skipped().items()]
    about = {"name": collection.name, "roots": collection.roots, "index": collection.index_folder}
    print_json(about | asdict(collection.status()) | {"skipped": skipped})


def _print_for_people(collection: "Collection") -> None:
    status = collection.status()
    online_only = f"{counted(status.online_only)}, still searched"
    sections = {
        "Collection": [collection.name],
        "Folders": collection.roots,
        "Photos": [f"{status.photos:,}"],
        "Videos": [f"{status.videos:,}, not searched"] if status.videos else [],
        "Features": [
            f"{name}: {'all' if covered == status.photos else f'{covered:,} of the'} photos"
            + (", as another version computed them" if name in status.outdated else "")
            for name, covered in status.coverage.items()
        ],
        "Index": [f"{collection.index_folder} ({status.disk_bytes / 1e6:,.1f} MB)"],
        "Offline": status.offline,
        "Online only": [online_only] if status.online_only else [],
        "Skipped": [f"{path}: {reason}" for path, reason in collection.skipped().items()],
    }
    for title, lines in sections.items():
        for number, line in enumerate(lines):
            print(f"{'' if number else title:12}{one_line(line)}")
    for folder in status.offline:
        note(offline_advice(folder))
