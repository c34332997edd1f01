"""`morelike features`: your own vectors in, and the matrix out."""

import argparse
from pathlib import Path

from ...core import MorelikeError
from ...core.text import counted
from .common import Commands, add_command, names, note, open_existing


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "features",
        "add your own vectors as a set, or export the matrix",
        "With no option, list the sets.",
    )
    parser.add_argument("folder", metavar="FOLDER", help="an indexed folder")
    acts = parser.add_mutually_exclusive_group()
    acts.add_argument(
        "--add", nargs=2, metavar=("NAME", "FILE"), help="from .npz or .npy, with a row a photo"
    )
    acts.add_argument("--remove", metavar="NAME", help="a set that you added")
    acts.add_argument("--export", type=Path, metavar="FILE", help="to .npz or .csv")
    parser.add_argument(
        "--paths", type=Path, metavar="LIST", help="for --add: a path a line, unless FILE has them"
    )
    parser.add_argument("--only", type=names, metavar="NAMES", help="for --export: these features")


def run(args: argparse.Namespace) -> int:
    from ...core.feature_files import read_vectors

    if (args.paths and not args.add) or (args.only and not args.export):
        raise MorelikeError("--paths goes with --add, and --only with --export")
    with open_existing(args.folder) as collection:
        if args.add:
            name, (paths, vectors) = args.add[0], read_vectors(Path(args.add[1]), args.paths)
            collection.add_features(name, paths, vectors)
            note(f"Stored '{name}' for {counted(len(paths))}. Search with --features {name}")
        elif args.remove:
            collection.remove_features(args.remove)
        elif args.export:
            count = collection.export_features(args.export, args.only)
            note(f"Wrote {counted(count, 'row')} to {args.export}")
        else:
            coverage = collection.status().coverage
            for name, each in collection.snapshot().sets.items():
                print(f"{name}\t{counted(each.size, 'feature')}\t{counted(coverage[name])}")
    return 0
