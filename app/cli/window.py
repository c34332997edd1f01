"""`morelike [FOLDER...]` and `morelike demo`: opening the window."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from ...core import MorelikeError, NewerIndex
from .common import Commands, absolute, add_command, note
from .display import require_display
from .own_parts import add_part_options, load_parts


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "demo",
        "open the window on the demo collection",
        "The demo is made on first use, with no download and none of your own photos.",
    )
    parser.add_argument(
        "--no-window",
        action="store_true",
        help="only make and index it, and print its folder for the other commands",
    )
    add_part_options(parser)


def run(args: argparse.Namespace) -> int:
    load_parts(args.selector, args.ranker)
    if not args.no_window:
        return launch([], demo=True)
    from ...core.demo import demo_description, open_demo
    from .progress import update_with_bar

    for line in demo_description().splitlines():
        note(line)
    with open_demo() as collection:
        update_with_bar(collection, download=False)
        print(collection.roots[0])
    return 0


def checked_folders(words: Iterable[str], commands: list[str]) -> list[Path]:
    folders = []
    for word in words:
        folders.append(folder := absolute(word))
        if not folder.is_dir() and not _is_known(folder):
            raise MorelikeError(_what_is_wrong(word, folder, commands))
    return folders


def _is_known(folder: Path) -> bool:
    """An unplugged drive's photos can still be searched."""
    from ...core import Collection

    if not Collection.exists(folder):
        return False
    try:
        Collection.open(folder).close()
    except NewerIndex:
        raise
    except MorelikeError:  # it lies within a collection that has no photos there
        return False
    return True


def _what_is_wrong(word: str, folder: Path, commands: list[str]) -> str:
    from difflib import get_close_matches

    if folder.exists():
        return f"{folder} is not a folder"
    if close := get_close_matches(word, commands, n=1):
        return f"There is no command or folder called {word!r}. Did you mean '{close[0]}'?"
    return f"{folder} does not exist. For the commands, see morelike --help"


def launch(folders: list[Path], demo: bool) -> int:
    require_display()
    from ..window.launch import run as open_window

    return open_window(folders, demo)
