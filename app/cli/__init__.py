"""The command line. Each command's module is light to import, so that `--help` is quick."""

import argparse
import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NoReturn

from ...core import Busy, MorelikeError
from . import (
    albums,
    desktop,
    duplicates,
    evaluate,
    features,
    folders,
    index,
    replay,
    reproduce,
    search,
    status,
    study,
    window,
)
from .common import note
from .own_parts import add_part_options, load_parts

FAILED, MISUSED, BUSY, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141

_MODULES = (
    window,
    index,
    search,
    albums,
    status,
    duplicates,
    folders,
    evaluate,
    features,
    study,
    replay,
    reproduce,
    desktop,
)
_DESCRIPTION = """\
Find photos by example: mark a few, and the rest follow.

With no command, open the window on these folders, or where you left off."""
_EPILOG = """\
examples:
  morelike demo
  morelike ~/Pictures
  morelike index ~/Pictures
  morelike search ~/Pictures --like dog.jpg --unlike cat.jpg

Run `morelike COMMAND --help` for a command's options. Indexes are kept in
$MORELIKE_HOME, or else in your data folder. No photo is ever changed."""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation in a script would break on the day that we add an option.
        super().__init__(**options, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        note(f"{self.prog}: {message} (see {self.prog} --help)")
        sys.exit(MISUSED)


class _Version(argparse.Action):
    def __call__(self, *_: object) -> NoReturn:  # pyright: ignore[reportIncompatibleMethodOverride]
        from importlib.metadata import version  # slow, so not for every command

        print(f"morelike {version('morelike')}")
        sys.exit(0)


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:  # the process is ours; collecting among imports took a third of a search
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # or its threads spin as numpy loads
    if isinstance(sys.stdout, io.TextIOWrapper):  # so that names come out as they are on disk
        encoding, errors = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()
        sys.stdout.reconfigure(encoding=encoding, errors=errors)
    try:
        code = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except KeyboardInterrupt:
        note("Interrupted.")
        return INTERRUPTED
    except MorelikeError as error:
        note(f"morelike: {error}")
        return BUSY if isinstance(error, Busy) else FAILED
    except OSError as error:
        if _is_closed_pipe(error):
            _drop_output()
            return PIPE_CLOSED
        place = f"{error.filename}: " if error.filename else ""
        note(f"morelike: {place}{error.strerror or error}")
        return FAILED
    return code


def _run(words: list[str]) -> int:
    parser = _Parser(
        prog="morelike",
        usage="morelike [FOLDER ...] [options]\n       morelike COMMAND ...",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    add_part_options(parser)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="morelike")
    module_of = {}  # by command; a module may add several
    for module in _MODULES:
        module.add_parser(commands)
        module_of = dict.fromkeys(commands.choices, module) | module_of
    if words and words[0] in module_of:
        return module_of[words[0]].run(commands.choices[words[0]].parse_args(words[1:]))
    folders = window.checked_folders(
        takewhile(lambda word: word[:1] != "-", words), list(module_of)
    )
    args = parser.parse_args(words[len(folders) :])  # --help and --version exit here
    load_parts(args.selector, args.ranker)
    return window.launch(folders, demo=False)


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _drop_output() -> None:
    """Python flushes standard output again on the way out, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
