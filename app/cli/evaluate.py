"""`morelike evaluate`: score methods with a simulated user, on a labelled folder."""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from ...core import MorelikeError
from .common import (
    Commands,
    absolute,
    add_command,
    add_json_option,
    names,
    note,
    note_scope,
    open_folders,
    print_json,
)
from .own_parts import add_part_options, load_parts
from .progress import progress_bar, update_with_bar

if TYPE_CHECKING:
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
        type=lambda text: text.replace(",", " ").split(),
        default=["auto"],
        metavar="NAMES",
        help="with commas, as in auto,prasad,wavelet; replace parts as in "
        "prasad:selector=relieff:keep=0.1:name=mine (default: auto)",
    )
    parser.add_argument(
        "--features", type=names, metavar="NAMES", help="give every method these sets or families"
    )
    add_part_options(parser)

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
        "--answers",
        choices=("top", "doubtful"),
        default="top",
        help="mark the top page, or the photos that the round is in doubt about (default: top)",
    )
    user.add_argument(
        "--wrong", type=float, default=0, metavar="SHARE", help="share of wrong marks, as in 0.1"
    )
    user.add_argument(
        "--words", action="store_true", help="start from the label as words, and not from a photo"
    )
    user.add_argument(
        "--boxes", action="store_true", help="start from the thing's box in a photo (COCO labels)"
    )
    user.add_argument(
        "--judged-only",
        action="store_true",
        help="leave unjudged photos out; by default they are misses",
    )

    output = parser.add_argument_group("output")
    output.add_argument(
        "-k", type=int, help="where to take precision, recall and F (default: all the pages)"
    )
    output.add_argument(
        "--find", type=int, metavar="N", help="count the rounds to find N (default: half the label)"
    )
    output.add_argument(
        "--depth",
        type=int,
        metavar="N",
        help="length of the lists (default: 1000, or more for large labels)",
    )
    add_json_option(parser)
    output.add_argument("--csv", action="store_true", help="print a row for each search and round")
    output.add_argument(
        "--out", type=Path, metavar="DIR", help="write tables, JSON, CSV, plots and TREC files here"
    )


def add_label_options(parser: argparse.ArgumentParser, searches: int) -> None:
    parser.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="a CSV, TREC qrels or COCO JSON (default: folder names)",
    )
    parser.add_argument(
        "--searches", type=int, default=searches, metavar="N", help=f"default: {searches}"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


@contextmanager
def open_indexed(
    folder: str, out: Path | None, features: Sequence[str], usual_sets: bool = False
) -> Iterator["Collection"]:
    """The photos to measure, with these sets or families indexed, and perhaps their usual sets.

    A part of a larger collection gets an index of its own for the while. A filter would not do,
    since a round scales the features by the whole collection.
    """
    from ...core import Collection
    from ...features.sets import set_of_family

    place = absolute(folder)
    with ExitStack() as stack:
        collection = stack.enter_context(open_folders(place))
        note_scope(collection, place)
        if out:
            make_output_folder(out, *collection.roots)
        if collection.subfolder:
            note(f"Measuring only {place}, a part of {collection.name}, in a temporary index.")
            home = Path(stack.enter_context(TemporaryDirectory(prefix="morelike-")))
            collection = stack.enter_context(Collection.open(place, private_home=home))
        if usual_sets:
            update_with_bar(collection)
        if features:
            sets = {set_of_family().get(name, name) for name in features}
            update_with_bar(collection, sorted(sets - set(collection.own_features())) or ["look"])
        yield collection


def make_output_folder(out: Path, *photo_folders: Path) -> None:
    if any(absolute(out).is_relative_to(folder) for folder in photo_folders):
        raise MorelikeError(f"Plots in {out} would be indexed as photos. Choose another --out.")
    out.mkdir(parents=True, exist_ok=True)


def run(args: argparse.Namespace) -> int:
    from ...core.evaluation import Setup, User, evaluate, pick_queries, read_labels, reports
    from ...core.evaluation.labels import source_of
    from ...core.evaluation.setups import by_name
    from ...core.output_files import csv_lines

    if args.json and args.csv:
        raise MorelikeError("Choose --json or --csv. With --out, both are written.")
    if args.words and args.boxes:
        raise MorelikeError("Choose --words or --boxes to start from.")
    user = User(**{field.name: getattr(args, field.name) for field in fields(User)})
    own = [Setup(selector=name) for name in args.selector] + [Setup(ranker=n) for n in args.ranker]
    named = list(map(Setup.read, args.methods))
    setups = list(by_name([*named, *(setup for setup in own if setup not in named)]).values())
    load_parts([each.selector for each in setups], [each.ranker for each in setups])
    needed = [setup.features or args.features or setup.matched_on for setup in setups]
    features = [name for each in needed for name in each or ()] + ["words"] * args.words
    if args.out and args.labels:
        written = (absolute(args.out / name) for name in reports.FILES)
        if absolute(args.labels) in written:
            raise MorelikeError(f"{args.labels} would be overwritten. Choose another --out.")

    with open_indexed(args.folder, args.out, features, not all(needed)) as collection:
        labels = read_labels(collection, args.labels)
        if args.json or args.csv:
            note(source_of(labels).describe(reports.LABELS_PRINTED))
        likes = 0 if args.words else 1
        queries = pick_queries(
            labels, args.searches, args.seed, likes, words=args.words, boxes=args.boxes
        )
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
            print(reports.as_text(evaluation, reports.LABELS_PRINTED))
        if args.out:
            reports.write_all(evaluation, collection, args.out)
            note(f"Wrote the tables, plots and TREC files to {args.out}")
    return 0
