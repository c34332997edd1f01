"""`morelike study`: pass a study on, take one in, pool outside runs, and report."""

import argparse
from pathlib import Path

from ...core import MorelikeError
from ...core.text import one_line
from .common import Commands, add_command, note, open_existing


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "study",
        "report on a study, or pass it between assessors",
        "Studies are made and judged in the window. With no NAME, list them.",
    )
    parser.add_argument("folder", metavar="FOLDER", help="an indexed folder")
    parser.add_argument("name", nargs="?", metavar="NAME", help="a study")
    acts = parser.add_mutually_exclusive_group()
    for option, metavar, summary in (
        ("--send", "FILE", "write the study as one file, for another assessor"),
        ("--receive", "FILE", "take in such a file; it needs no NAME"),
        ("--add-run", "FILE", "pool another system's TREC run"),
        ("--out", "DIR", "write qrels, runs, scores and the report in a new folder there"),
    ):
        acts.add_argument(option, type=Path, metavar=metavar, help=summary)
    parser.add_argument(
        "--assessor", default="", metavar="NAME", help="your name, for --send and --receive"
    )


def run(args: argparse.Namespace) -> int:
    from ...core.evaluation import study_files as files
    from ...core.evaluation.studies import Studies
    from ...core.evaluation.study_reports import all_tables, export_study

    with open_existing(args.folder) as collection:
        studies = Studies(collection)
        if args.receive:
            sent = files.read_study(collection, args.receive)
            note(files.take_study(collection, sent, args.assessor)[1])
        elif args.name is None:
            if args.send or args.add_run or args.out:
                raise MorelikeError("Name the study after the folder")
            for name in studies.names():
                print(one_line(name))
        elif args.send:
            if args.assessor:
                studies.set_assessor(args.name, args.assessor, rename=True)
            files.write_study(collection, args.name, args.send)
        elif args.add_run:
            note(files.add_trec_run(collection, args.name, args.add_run))
        elif args.out:
            note(f"Wrote {export_study(studies, args.name, args.out)}")
        else:
            print(*all_tables(studies.load(args.name)), sep="\n\n")
    return 0
