"""Loads selectors and rankers named as `module:function`.

Only the command line's words get here. A stored or imported search holds just the name.
"""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib import import_module

from ...core import MorelikeError


def add_part_options(parser: argparse.ArgumentParser) -> None:
    for kind in ("selector", "ranker"):
        parser.add_argument(
            f"--{kind}",
            action="append",
            default=[],
            metavar="MODULE:FUNCTION",
            help=f"offer your own {kind}",
        )


def load_parts(selectors: Iterable[object], rankers: Iterable[object]) -> None:
    """Other names than `module:function` are passed over."""
    for kind, names in (("selector", selectors), ("ranker", rankers)):
        for name in (name for name in names if isinstance(name, str) and ":" in name):
            _offer(kind, name)


def _offer(kind: str, name: str) -> None:
    from ...core.ranking import RANKERS, Ranker
    from ...core.selection import SELECTORS

    module, _, function = name.partition(":")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # last, so that no file there can stand in for a library
    try:
        part = getattr(import_module(module.removesuffix(".py")), function)
    except Exception as error:  # their module may raise anything
        raise MorelikeError(f"Cannot load the {kind} {name}: {error}") from error
    if not isinstance(part, Ranker | Callable):
        raise MorelikeError(f"The {kind} {name} is not a function")
    if kind == "selector":
        SELECTORS[name] = part
    else:
        RANKERS[name] = replace(part, name=name) if isinstance(part, Ranker) else Ranker(name, part)
