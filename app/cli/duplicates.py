"""`morelike duplicates`: groups of copies and near-copies."""

import argparse

from ...core.export import describe
from ...core.text import counted, one_line
from .common import (
    Commands,
    absolute,
    add_command,
    add_json_option,
    note,
    note_scope,
    open_existing,
    print_json,
)


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "duplicates",
        "list copies, and resized, recompressed or turned ones",
        "Prints each group with its best file first, and an empty line between groups. "
        "Nothing is deleted.",
    )
    parser.add_argument("folder", metavar="FOLDER", help="an indexed folder")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    place = absolute(args.folder)
    bar = tqdm(desc="Checking", unit=" photos", dynamic_ncols=True, leave=False, disable=None)

    def show(done: int, total: int) -> None:
        bar.total = total
        bar.update(done - bar.n)

    with bar, open_existing(place) as collection:
        note_scope(collection, place)
        groups = collection.duplicates(show)
    if args.json:
        print_json([[describe(photo) for photo in group] for group in groups])
    elif groups:
        print("\n\n".join("\n".join(one_line(photo.path) for photo in group) for group in groups))
    photos = counted(sum(map(len, groups)), "photo")
    note(f"{photos} in {counted(len(groups), 'group')}." if groups else "No duplicates.")
    if groups.unchecked:
        files = counted(groups.unchecked, "file was", "files were")
        note(f"{files} left out: offline, unreadable, or changed since the last `morelike index`.")
    return 0
