"""What the commands share: finding a collection, reading options, and printing."""

import argparse
import json
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from ...core import MorelikeError
from ...core.text import one_line

if TYPE_CHECKING:
    from ...core import Collection

Commands: TypeAlias = "argparse._SubParsersAction[Any]"


def add_command(
    commands: Commands, name: str, summary: str, more: str = ""
) -> argparse.ArgumentParser:
    description = f"{summary[0].upper()}{summary[1:]}. {more}"
    return commands.add_parser(name, help=summary, description=description)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def names(text: str) -> list[str]:
    """The type of an option that takes a list with commas."""
    if not (found := text.lower().replace(",", " ").split()):
        raise argparse.ArgumentTypeError("give at least one name")
    return found


def absolute(folder: str | Path) -> Path:
    from ...core import resolved

    if folder == "":  # an unset shell variable must not stand for the current folder
        raise MorelikeError("The folder's name is empty")
    return resolved(folder)


def open_existing(folder: str | Path) -> "Collection":
    """The collection that holds this folder, which may be offline. None is ever made here."""
    from ...core import Collection, require_folder
    from ...core.demo import demo_folder, open_demo

    place = absolute(folder)
    roots = [root for info in Collection.recent() for root in info.roots]
    if place in roots:
        return Collection.open(place)
    if place.is_relative_to(demo_folder()):
        return open_demo()
    if holders := [root for root in roots if place.is_relative_to(root)]:
        collection = Collection.open(max(holders, key=lambda root: len(root.parts)))
        if place.is_dir() or any(known.is_relative_to(place) for known in collection.folders()):
            return collection
        collection.close()
    require_folder(place)
    raise MorelikeError(f"{place} is not indexed yet: run {command('index', folder)}")


def command(*words: str | Path) -> str:
    """A command to suggest, safe to paste into a shell."""
    return shlex.join(["morelike", *map(str, words)])


def note(text: str) -> None:
    print(one_line(text), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1, default=str))
