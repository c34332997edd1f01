"""`morelike desktop-entry`: Morelike in the applications menu of a Linux desktop."""

import argparse
import re
import sys

from ...core import MorelikeError
from .common import Commands, add_command, note


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands, "desktop-entry", "add Morelike and its icon to the applications menu (Linux)"
    )
    parser.add_argument("--remove", action="store_true", help="take them out again")


def run(args: argparse.Namespace) -> int:
    from importlib.resources import files

    from platformdirs import user_data_path

    from ...core.output_files import write_text

    if sys.platform in ("win32", "darwin"):
        raise MorelikeError("Desktop entries are for Linux: make a shortcut to morelike instead")
    resources = files("morelike.resources")
    # A menu knows nothing of virtual environments, so the entry names this Python.
    start = f"Exec={exec_quoted(sys.executable)} -P -m {__package__}"
    entry = (
        resources.joinpath("morelike.desktop").read_text("utf-8").replace("Exec=morelike", start)
    )
    icon = resources.joinpath("icons/morelike.svg").read_text("utf-8")
    for name, text in (
        ("icons/hicolor/scalable/apps/morelike.svg", icon),
        ("applications/morelike.desktop", entry),
    ):
        path = user_data_path() / name
        if args.remove:
            path.unlink(missing_ok=True)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_text(path, text)
        note(f"{'Removed' if args.remove else 'Wrote'} {path}")
    return 0


def exec_quoted(argument: str) -> str:
    """An Exec line is unescaped twice: as any value of the file, and then as a command."""
    escaped = re.sub(r'["`$\\]', r"\\\g<0>", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("\n", "\\n").replace("%", "%%") + '"'
