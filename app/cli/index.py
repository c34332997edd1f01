"""`morelike index`: make a collection's index, or bring it up to date."""

import argparse
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from ...core import MorelikeError, Progress
from ...core.text import counted
from ...features.networks.models import prepare
from ...features.sets import SETS, with_models
from .common import (
    Commands,
    absolute,
    add_command,
    add_json_option,
    command,
    names,
    note,
    open_folders,
    print_json,
)
from .progress import StageBar, update_with_bar
from .status import offline_advice


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "index",
        "index a folder of photos, or pick up its changes",
        "Only what is new or changed is read. It is safe to stop with Ctrl-C and to run again.",
    )
    parser.add_argument(
        "folders", nargs="+", metavar="FOLDER", help="several folders make one collection"
    )
    parser.add_argument(
        "--features",
        type=_sets,
        metavar="SETS",
        help="any of look (colour, texture and shape), subject (what a photo shows) and words "
        "(search by words, and better results), with commas; by default the collection's own, "
        "which are look,subject for a new one",
    )
    parser.add_argument("--no-download", action="store_true", help="never use the network")
    for name, model in with_models().items():
        parser.add_argument(
            f"--{name}-weights",
            type=Path,
            metavar="FOLDER",
            help=f"index '{name}' with the files of {model.repo} in this folder, "
            f"instead of downloading them ({model.download_bytes / 1e6:.0f} MB)",
        )
    parser.add_argument(
        "--verify", action="store_true", help="read the whole index, and rebuild any damaged part"
    )
    add_json_option(parser)


def _sets(text: str) -> list[str]:
    for name in (chosen := names(text)):
        if name not in SETS:
            raise argparse.ArgumentTypeError(f"unknown set {name!r}: choose from {', '.join(SETS)}")
    return chosen


def run(args: argparse.Namespace) -> int:
    first = absolute(args.folders[0])
    with open_folders(*args.folders) as collection:
        if collection.subfolder:
            note(f'{first} is part of "{collection.name}", all of which is brought up to date.')
        features = args.features
        if given := _take_weights(args):
            features = list(dict.fromkeys([*(features or collection.features), *given]))
        download = not args.no_download
        report = update_with_bar(collection, features, download=download, verify=args.verify)
        status = collection.status()
    if args.json:
        print_json(
            {
                "photos": status.photos,
                **asdict(report),
                "videos": status.videos,
                "offline": status.offline,
            }
        )
    else:
        changes = {
            "new": report.added,
            "edited": report.edited,
            "moved": report.moved,
            "removed": report.removed,
        }
        told = [f"{number:,} {change}" for change, number in changes.items() if number]
        print(
            f"{counted(status.photos, 'photo')}: {', '.join([*told, f'{report.decoded:,} read'])}."
        )
    if status.videos:
        note(f"{counted(status.videos, 'video')} not searched: Morelike searches photos only.")
    if report.skipped:
        skipped = counted(report.skipped, "file")
        note(f"{skipped} skipped. For the reasons: {command('status', first)}")
    for folder in status.offline:
        note(offline_advice(folder))
    if lacking := [name for name in args.features or () if name in report.missing]:
        raise MorelikeError(f"Could not index {' or '.join(lacking)} without a download")
    return 0


def _take_weights(args: argparse.Namespace) -> list[str]:
    """Build each model whose weights were given, and return the names of their sets."""
    given = {name: folder for name in with_models() if (folder := getattr(args, f"{name}_weights"))}
    for name, folder in given.items():
        with closing(StageBar()) as bar:
            prepare(
                name,
                lambda done, total: bar(Progress("download", done, total, None)),
                folder=absolute(folder),
            )
    return list(given)
