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
        "Marks and albums stay, and no photo is decoded again.",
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
    folder = absolute(args.folder)
    with _open_named(args) as collection:
        note(args.change(collection, folder, args))
    return 0


def _open_named(args: argparse.Namespace) -> "Collection":
    """Opening merges collections that overlap. What deletes must get only the one named."""
    from ...core import Collection

    if args.change in (_add, _confirm_deleted):
        return open_existing(args.folder)
    named = Collection.with_root(args.folder)
    if args.change is _remove:
        named = [each for each in named if len(each.roots) > 1] or named
    if len(named) > 1 and args.change is _forget:
        raise MorelikeError(
            f"Nothing was deleted: {len(named)} collections have the folder {args.folder}. "
            f"To merge them first: {command('index', args.folder)}"
        )
    return named[0] if len(named) == 1 else open_existing(args.folder)


def _add(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    before = collection.roots
    collection.add_root(absolute(args.new))
    done = "" if collection.roots == before else f"Added {absolute(args.new)}. "
    return f"{done}To read its photos: {command('index', args.new)}"


def _remove(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    losses = collection.work.lost_with(folder)
    collection.remove_root(args.folder)
    return f"Removed {folder} from the collection.{_erased_work(losses)}"


def _relocate(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    collection.move_root(args.folder, absolute(args.new))
    return f"The collection now looks in {absolute(args.new)}."


def _confirm_deleted(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    before = collection.status().photos
    losses = collection.work.lost_with(collection.subfolder or folder, only_missing=True)
    collection.confirm_deleted(collection.subfolder or folder)
    if (erased := before - collection.status().photos) or losses:
        return f"Erased {counted(erased, 'photo')} from the index.{_erased_work(losses)}"
    return (
        f"No photo in {folder} was offline. To look again: {command('index', collection.roots[0])}"
    )


def _erased_work(losses: list[str]) -> str:
    return f" Erased from the saved work: {', '.join(losses)}." if losses else ""


def _forget(collection: "Collection", folder: Path, args: argparse.Namespace) -> str:
    name = collection.name
    if collection.subfolder:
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
