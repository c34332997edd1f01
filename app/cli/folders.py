"""The commands that change which folders a collection has. None of them touches a photo."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ...core import MorelikeError
from ...core.text import counted
from .common import Commands, absolute, add_command, command, note, open_existing

if TYPE_CHECKING:
    from ...core import Collection


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "add", "add another folder to a collection")
    parser.add_argument("folder", metavar="FOLDER", help="a folder of the collection")
    parser.add_argument("new", metavar="NEW", help="the folder to add")
    parser.set_defaults(change=_add)

    parser = add_command(commands, "remove", "take one of several folders out of a collection")
    parser.add_argument("folder", metavar="FOLDER", help="its photos leave the index, not the disk")
    parser.set_defaults(change=_remove)

    parser = add_command(
        commands,
        "relocate",
        "point a collection at the place its photos have moved to",
        "Marks and saved searches stay, and no photo is decoded again.",
    )
    parser.add_argument("folder", metavar="OLD", help="where the folder was")
    parser.add_argument("new", metavar="NEW", help="where it is now")
    parser.set_defaults(change=_relocate)

    parser = add_command(
        commands,
        "confirm-deleted",
        "erase an offline folder from the index",
        "A folder that goes missing stays searchable, in case its drive is only unplugged.",
    )
    parser.add_argument("folder", metavar="FOLDER", help="a folder that `status` lists as offline")
    parser.set_defaults(change=_confirm_deleted)

    parser = add_command(
        commands,
        "forget",
        "delete a collection's index and saved work",
        "It first says what would be lost, and asks. The photos stay where they are.",
    )
    parser.add_argument("folder", metavar="FOLDER", help="a folder of the collection")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.set_defaults(change=_forget)


def run(args: argparse.Namespace) -> int:
    with open_existing(args.folder) as collection:
        note(args.change(collection, absolute(args.folder), args))
    return 0


def _add(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    collection.add_root(args.new)
    return f"Added {absolute(args.new)}. To read its photos: {command('index', args.new)}"


def _remove(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    collection.remove_root(folder)
    return f"Removed {folder} from the collection."


def _relocate(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    collection.move_root(folder, args.new)
    return f"The collection now looks in {absolute(args.new)}."


def _confirm_deleted(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    before = collection.status().photos
    collection.confirm_deleted(folder)
    if erased := before - collection.status().photos:
        return f"Erased {counted(erased, 'photo')} from the index."
    return (
        f"No photo in {folder} was offline. To look again: {command('index', collection.roots[0])}"
    )


def _forget(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    name = collection.name
    if folder not in collection.roots:
        raise MorelikeError(f'{folder} is only a part of "{name}": name {collection.roots[0]}')
    lost = ["its index", *collection.work.at_stake()]
    note(f'Forgetting "{name}" deletes {", ".join(lost)}. The photos stay where they are.')
    if not args.yes:
        if not sys.stdin.isatty():
            raise MorelikeError("Nothing was deleted: add --yes to go ahead")
        print("Forget it? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise MorelikeError("Nothing was deleted")
    collection.forget()
    return f'Forgot "{name}".'
