"""`morelike replay`: run an exported search again, and say whether anything has changed."""

import argparse
from pathlib import Path

from ...core.text import one_line
from .common import Commands, add_command, add_json_option, open_existing, print_json
from .own_parts import add_part_options, load_parts


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "replay",
        "check that an exported search still gives the same rankings",
        "If it does not, the command says what has changed and exits with 1.",
    )
    parser.add_argument("folder", metavar="FOLDER", help="an indexed folder")
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="from the side panel, or `morelike search --export`"
    )
    add_json_option(parser)
    add_part_options(parser)


def run(args: argparse.Namespace) -> int:
    from ...core.evaluation import replay_search

    load_parts(args.selector, args.ranker)
    with open_existing(args.folder) as collection:
        replay = replay_search(collection, args.file)
    if args.json:
        print_json({"same": replay.same, "rounds": len(replay.rounds), "changes": replay.changes})
    else:
        print(replay.verdict, *map(one_line, replay.changes), sep="\n")
    return int(not replay.same)
