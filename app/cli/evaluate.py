"""`morelike evaluate`: score methods with a simulated user, on a labelled folder."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...core import MorelikeError
from .common import Commands, absolute, add_command, add_json_option, names, note, print_json
from .progress import update_with_bar

if TYPE_CHECKING:
    from tqdm import tqdm

    from ...core import Collection


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "evaluate",
        "score methods with a simulated user, on labelled photos",
        "The user starts from one photo, marks each page by its labels, and searches again.",
    )
    parser.usage = "%(prog)s FOLDER [options]"
    parser.add_argument("folder", metavar="FOLDER", help="it is indexed first, if need be")
    add_label_options(parser, searches=100)
    parser.add_argument(
        "--methods",
        "--method",
        type=names,
        default=["auto"],
        metavar="NAMES",
        help="with commas, as in auto,prasad,wavelet; replace parts as in "
        "prasad:selector=relieff:keep=0.1 (default: auto)",
    )
    parser.add_argument(
        "--features", type=names, metavar="NAMES", help="give every method these sets or families"
    )

    user = parser.add_argument_group("the simulated user")
    for option, default, summary in (
        ("--rounds", 5, "rounds after the first search"),
        ("--page", 20, "new photos seen in a round"),
        ("--marks", None, "the most marks in a round (default: the whole page)"),
        ("--likes", None, "the most likes in a round"),
        ("--unlikes", None, "the most unlikes in a round; 0 for likes only"),
    ):
        summary += f" (default: {default})" if default else ""
        user.add_argument(option, type=int, default=default, metavar="N", help=summary)
    user.add_argument(
        "--wrong", type=float, default=0, metavar="SHARE", help="share of wrong marks, as in 0.1"
    )
    user.add_argument(
        "--words", action="store_true", help="start from the label as words, and not from a photo"
    )

    output = parser.add_argument_group("output")
    output.add_argument(
        "-k", type=int, help="where to take precision, recall and F (default: all the pages)"
    )
    output.add_argument(
        "--find", type=int, metavar="N", help="count the rounds to find N (default: half the label)"
    )
    output.add_argument(
        "--depth", type=int, default=1000, metavar="N", help="length of the lists (default: 1000)"
    )
    add_json_option(parser)
    output.add_argument("--csv", action="store_true", help="print a row for each search and round")
    output.add_argument(
        "--out", type=Path, metavar="DIR", help="write tables, JSON, CSV, plots and TREC files here"
    )


def add_label_options(parser: argparse.ArgumentParser, searches: int) -> None:
    parser.add_argument(
        "--labels", type=Path, metavar="FILE", help="a CSV or TREC qrels (default: folder names)"
    )
    parser.add_argument(
        "--searches", type=int, default=searches, metavar="N", help=f"default: {searches}"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


def open_indexed(folder: str, features: Sequence[str] | None) -> "Collection":
    """Open a folder with these sets or families indexed; by default, with its own sets."""
    from ...core import Collection
    from ...core.demo import demo_folder, open_demo
    from ...features.sets import set_of_family

    collection = open_demo() if absolute(folder) == demo_folder() else Collection.open(folder)
    try:
        update_with_bar(collection, features and [set_of_family().get(f, f) for f in features])
    except BaseException:
        collection.close()
        raise
    return collection


def make_output_folder(out: Path, folder: str | None) -> None:
    if folder and absolute(out).is_relative_to(absolute(folder)):
        raise MorelikeError(f"Plots in {out} would be indexed as photos. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)


def progress_bar(total: int, unit: str) -> "tqdm":
    from tqdm import tqdm

    return tqdm(total=total, unit=unit, leave=False, disable=None)


def run(args: argparse.Namespace) -> int:
    from ...core.evaluation import Setup, User, evaluate, pick_queries, read_labels, reports
    from ...core.output_files import csv_lines

    if args.json and args.csv:
        raise MorelikeError("Choose --json or --csv. With --out, both are written.")
    user = User(args.rounds, args.page, args.marks, args.likes, args.unlikes, args.wrong, args.seed)
    setups = list(map(Setup.read, args.methods))
    needed = [setup.features or args.features or setup.matched_on for setup in setups]
    features = [name for each in needed for name in each or ()] if all(needed) else None
    if args.words:
        features = [*(features or ()), "words"]
    if args.out:
        make_output_folder(args.out, args.folder)
        if args.labels and absolute(args.labels) == absolute(args.out / reports.QRELS):
            raise MorelikeError(f"{args.labels} would be overwritten. Choose another --out.")

    with open_indexed(args.folder, features) as collection:
        labels = read_labels(collection, args.labels)
        queries = pick_queries(labels, args.searches, args.seed, int(not args.words), 0, args.words)
        if len(queries) < args.searches:
            note(f"These labels give {len(queries)} different searches.")
        with progress_bar(len(queries) * len(setups), " searches") as bar:
            evaluation = evaluate(
                collection,
                queries,
                setups,
                user,
                features=args.features,
                k=args.k,
                find=args.find,
                depth=args.depth,
                progress=bar.update,
            )
        if args.json:
            print_json(reports.as_json(evaluation, collection))
        elif args.csv:
            print(*csv_lines(reports.csv_rows(evaluation)), sep="", end="")
        else:
            print(*reports.tables(evaluation), sep="\n\n")
        if args.out:
            reports.write_all(evaluation, collection, args.out)
            note(f"Wrote the tables, plots and TREC files to {args.out}")
    return 0
