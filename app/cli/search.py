"""`morelike search`: one round, with its results on standard output."""

import argparse
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core import Filter, MorelikeError, Photo, Picture
from ...core.export import describe
from ...core.methods import METHODS
from ...core.options import READINGS, RankingOptions
from ...core.photos import Box, checked_box
from ...core.text import one_line
from .common import (
    Commands,
    add_command,
    command,
    names,
    note,
    note_scope,
    open_existing,
    photo_path,
    print_json,
)
from .filters import add_filter_options, filter_from
from .own_parts import load_parts

if TYPE_CHECKING:
    from ...core import Collection, Hit, Results
    from ...core.work import Search

_FEATURES_SHOWN = 8


class _AddExample(argparse.Action):
    """Gathers (liked, name, box) in `examples`, so that a box knows its photo."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: Any, *_: object
    ) -> None:
        if self.dest != "box":
            args.examples += ((self.dest == "like", value, None),)
        elif args.examples:
            liked, name, earlier = args.examples[-1]
            # The first box replaces the whole photo, and a further one is another example.
            args.examples = (*args.examples[: None if earlier else -1], (liked, name, value))
        else:
            parser.error("--box goes after the --like or --unlike of its photo")


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "search",
        "find photos by examples or by words",
        "Prints a path a line, best first.",
    )
    parser.usage = "%(prog)s FOLDER [--like PHOTO] [--unlike PHOTO] [--text WORDS] [options]"
    parser.add_argument("folder", metavar="FOLDER", help="an indexed folder")
    query = parser.add_argument_group(
        "what to find", "Repeat these at will. An example need not be in the collection."
    )
    for option, summary in (("--like", "more like this"), ("--unlike", "less like this")):
        query.add_argument(option, action=_AddExample, metavar="PHOTO", help=summary)
    query.add_argument(
        "--box",
        action=_AddExample,
        type=_box,
        metavar="L,T,R,B",
        help="only this part of the PHOTO before it, as fractions: 0.5,0,1,0.5 is the top right",
    )
    parser.set_defaults(examples=())
    for option, summary in (
        ("--text", "more like these words (needs the set 'words')"),
        ("--unlike-text", "less like these words"),
    ):
        query.add_argument(option, action="append", default=[], metavar="WORDS", help=summary)
    query.add_argument("--saved", metavar="NAME", help="start from this album's marks")
    add_filter_options(parser)
    _add_method_options(parser)
    _add_output_options(parser)


def _add_method_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("method")
    group.add_argument("--method", choices=METHODS, help="default: auto")
    group.add_argument(
        "--features",
        type=names,
        metavar="NAMES",
        help="match on these sets or families only, with commas, as in colour,texture",
    )
    group.add_argument(
        "--follow", choices=READINGS, help="what the examples share; by default the marks decide"
    )
    selecting = group.add_mutually_exclusive_group()
    selecting.add_argument(
        "--selector", metavar="NAME", help="as in hybrid, relieff, all, or module:function"
    )
    selecting.add_argument(
        "--fit-labels",
        nargs="?",
        const="",
        metavar="FILE",
        help="select features by multi-class ReliefF on the labels in FILE (CSV or qrels), "
        "or on folder names",
    )
    group.add_argument(
        "--ranker", metavar="NAME", help="as in nearest, ratio, svm, or module:function"
    )
    group.add_argument(
        "--keep", type=_share, metavar="SHARE", help="the share of features kept, as in 0.25"
    )


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output")
    length = group.add_mutually_exclusive_group()
    length.add_argument(
        "--top", type=_how_many, default=20, metavar="N", help="how many, or 'all' (default: 20)"
    )
    length.add_argument("--found", action="store_true", help="the photos that probably belong")
    group.add_argument(
        "--stack", action="store_true", help="list copies and versions of a shot only once"
    )
    style = group.add_mutually_exclusive_group()
    style.add_argument("--json", action="store_true", help="JSON, with scores, dates and sizes")
    style.add_argument("--scores", action="store_true", help="put the score before each path")
    style.add_argument("-0", "--null", action="store_true", help="end paths with NUL, for xargs -0")
    group.add_argument(
        "--explain", action="store_true", help="tell on standard error which features counted"
    )
    group.add_argument(
        "--export", type=Path, metavar="FILE", help="write the search for `morelike replay`"
    )


def _box(text: str) -> Box:
    try:
        return checked_box(text.split(","))
    except MorelikeError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _how_many(text: str) -> int | None:
    if text != "all" and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0, or 'all'")
    return None if text == "all" else int(text)


def _share(text: str) -> float:
    try:
        share = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        share = 0
    if not 0 < share <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a share above 0 and at most 1")
    return share


def run(args: argparse.Namespace) -> int:
    load_parts([args.selector], [args.ranker])
    with open_existing(args.folder) as collection:
        search = _search_from(args, collection)
        if search.is_empty:
            raise MorelikeError("Say what to find, with --like PHOTO or --text WORDS")
        if not (search.where and search.where.folder):
            note_scope(collection, args.folder)
        results = search.run(collection, stacked=args.stack, limit=None if args.found else args.top)
        hits = results.found if args.found else results
        if args.export:
            from ...core.evaluation.replay import export_search

            export_search(collection, [search], args.export)
        for notice in results.explanation.notices:
            note(notice)
        if not results:
            note("No photo passes the filters." if search.where else _nothing_indexed(args))
        if args.explain:
            _explain(results)
        if args.found and results:
            note(_found_summary(results))
        _print(hits, args)
    return 0


def _nothing_indexed(args: argparse.Namespace) -> str:
    return f"There are no other photos. To pick up new ones: {command('index', args.folder)}"


def _search_from(args: argparse.Namespace, collection: "Collection") -> "Search":
    from ...core.work import Search

    search = Search() if args.saved is None else _saved(collection, args.saved)
    like, unlike = (
        tuple(
            _example(collection, args.folder, name, box)
            for liked, name, box in args.examples
            if liked is side
        )
        for side in (True, False)
    )
    parts = RankingOptions().ranking_options
    narrowed = {
        name: value for name, value in asdict(filter_from(args, collection)).items() if value
    }
    where = replace(search.where or Filter(), **narrowed)
    inside = collection.subfolder
    if inside and not args.within and not (where.folder and where.folder.is_relative_to(inside)):
        where = replace(where, folder=inside)
    search = replace(
        search,
        like=search.like + like,
        unlike=search.unlike + unlike,
        text=(*search.text, *args.text),
        unlike_text=(*search.unlike_text, *args.unlike_text),
        where=where or None,
        **{part: getattr(args, part) for part in parts if getattr(args, part)},
    )
    if args.fit_labels is None:
        return search
    from ...core.evaluation.fitting import fit_relieff
    from ...core.evaluation.labels import read_labels, source_of

    labels = read_labels(collection, Path(args.fit_labels) if args.fit_labels else None)
    if args.fit_labels:
        note(source_of(labels).describe(most=20))
    fitted = fit_relieff(collection, labels, method=search.method, features=search.features)
    return replace(search, selector=fitted)


def _saved(collection: "Collection", name: str) -> "Search":
    albums = collection.work.albums.names()
    if name not in albums:
        known = ", ".join(f'"{each}"' for each in albums) or "none"
        raise MorelikeError(f'There is no album called "{name}". Albums so far: {known}')
    return collection.work.albums.search(name)


def _example(collection: "Collection", folder: str, name: str, box: Box | None) -> Photo | Picture:
    path = photo_path(collection, folder, name)
    photo = collection.photo(path)
    return collection.boxed(photo or path, box) if box else photo or Picture.read(path)


def _explain(results: "Results") -> None:
    why = results.explanation
    note(f"Method {why.method}: selector {why.selector}, ranker {why.ranker}.")
    weights = sorted(why.family_weights.items(), key=lambda pair: -pair[1])
    note("Families: " + ", ".join(f"{family} {weight:.0%}" for family, weight in weights))
    note(f"Following {why.following}.")
    note(f"Kept {len(why.selected):,} of {why.considered:,} features. The best:")
    for feature in why.selected[:_FEATURES_SHOWN]:
        note(f"  {feature.name} ({feature.family})")


def _found_summary(results: "Results") -> str:
    count, more = results.found_count, results.expected_after(results.found_count)
    return {
        "fits nothing": "Nothing here seems to fit.",
        "cannot tell": "Where these end is only a guess. Give more examples, liked and unliked.",
        "more": f"Found {count:,} besides the examples, about {more:,.0f} more to find.",
        "all": f"Found {count:,} besides the examples. That is probably all.",
    }[results.verdict]


def _record(hit: "Hit") -> dict[str, Any]:
    stack = [photo.path for photo in hit.stack]
    return describe(hit) | {"chance": hit.chance, "box": hit.box, "stack": stack}


def _print(results: Sequence["Hit"], args: argparse.Namespace) -> None:
    if args.json:
        print_json([_record(hit) for hit in results])
        return
    for hit in results:
        if args.null:
            print(hit.path, end="\0")
        else:
            print(f"{hit.score:.4f}\t" * args.scores + one_line(hit.path))
