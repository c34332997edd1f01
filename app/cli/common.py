"""What the commands share: finding a collection, reading options, and printing."""

import argparse
import json
import os
import re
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


def open_folders(folder: str | Path, *more: str | Path) -> "Collection":
    """As `Collection.open`, but the demo's folders open the demo."""
    from ...core import Collection
    from ...core.demo import is_in_demo, open_demo

    place = absolute(folder)
    if is_in_demo(place) and not more:
        return open_demo(folder=place)
    return Collection.open(place, *map(absolute, more))


def open_existing(folder: str | Path) -> "Collection":
    """The collection that holds this folder, which may be offline. None is ever made here."""
    from ...core import Collection, require_folder
    from ...core.demo import is_in_demo

    place = absolute(folder)
    if is_in_demo(place) or Collection.exists(place):
        return open_folders(place)
    require_folder(place)
    raise MorelikeError(f"{place} is not indexed yet: run {command('index', folder)}")


def photo_path(collection: "Collection", folder: str | Path, name: str) -> Path:
    """A path that names no file or photo from the current folder is tried from `folder`."""
    path = Path(os.path.expanduser(name))
    tries = path, (collection.subfolder or absolute(folder)) / path
    return next((each for each in tries if os.path.lexists(each) or collection.photo(each)), path)


def note_scope(collection: "Collection", folder: str | Path) -> None:
    """Say so if results may come from other folders than the one that was named."""
    if collection.subfolder is None and len(collection.roots) > 1:
        note(f'This covers all the folders of "{collection.name}", not only {absolute(folder)}.')


def command(*words: str | Path) -> str:
    """A command to suggest, safe to paste into a shell."""
    texts = ["morelike", *map(str, words)]
    if sys.platform == "win32":  # cmd knows no single quotes, and a name has no double ones
        return " ".join(
            each if re.fullmatch(r"[\w\\/:.-]+", each) else f'"{each}"' for each in texts
        )
    return shlex.join(texts)


def note(text: str) -> None:
    print(one_line(text), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=1, default=str))
