"""`morelike reproduce`: rerun the papers' experiments, and write their tables and plots."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...core import MorelikeError
from .common import Commands, add_command, note
from .evaluate import add_label_options, make_output_folder, open_indexed, progress_bar

if TYPE_CHECKING:
    from ...core.evaluation.charts import Lines
    from ...core.evaluation.tables import Table

# A name for its files, the table, and its charts.
Experiment = tuple[str, "Table", Sequence["Lines"]]


def add_parser(commands: Commands) -> None:
    parser = add_command(
        commands,
        "reproduce",
        "rerun the experiments of the two papers behind Morelike",
        "Prasad's Tables 1 and 2 and Figure 1 need no photos. Table 3 and the wavelet paper's "
        "curves need a labelled folder.",
    )
    parser.add_argument("folder", nargs="?", metavar="FOLDER", help="labelled photos")
    add_label_options(parser, searches=30)
    parser.add_argument(
        "--find", type=int, default=50, metavar="N", help="photos to find in Table 3 (default: 50)"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("morelike-reproduction"),
        metavar="DIR",
        help="for the report, the plots and a CSV of each table (default: morelike-reproduction)",
    )


def run(args: argparse.Namespace) -> int:
    from ...core.evaluation.charts import render
    from ...core.output_files import write_bytes, write_csv, write_text

    if args.labels and not args.folder:
        raise MorelikeError("--labels needs the FOLDER of the photos that it labels.")
    if min(args.searches, args.find) < 1 or args.seed < 0:
        raise MorelikeError("--searches and --find start at 1, and --seed at 0.")
    make_output_folder(args.out, args.folder)
    report = ["# The papers' experiments"]
    for name, table, charts in _experiments(args):
        print(table, end="\n\n", flush=True)
        report.append(str(table))
        write_csv(args.out / f"{name}.csv", [table.header, *table.rows])
        if charts:
            size = (480, 320) if len(charts) == 1 else (300, 260)
            write_bytes(args.out / f"{name}.png", render(charts, size))
            report.append(f"![{table.title}]({name}.png)")
        write_text(args.out / "report.md", "\n\n".join(report) + "\n")
    note(f"Wrote the report, the tables and the plots to {args.out}")
    return 0


def _experiments(args: argparse.Namespace) -> Iterator[Experiment]:
    from ...core.evaluation.papers import synthetic

    scores = synthetic.kind_scores(args.seed)
    yield "prasad-table-1", synthetic.table_1(scores), []
    yield "prasad-table-2", synthetic.table_2(scores), []
    table, chart = synthetic.figure_1(synthetic.separations(args.seed))
    yield "prasad-figure-1", table, [chart]
    if args.folder:
        yield from _on_photos(args)
    else:
        note("For Table 3 and the wavelet paper's curves, name a folder of labelled photos.")


def _on_photos(args: argparse.Namespace) -> Iterator[Experiment]:
    from ...core.evaluation import read_labels
    from ...core.evaluation.papers import experiments

    with open_indexed(args.folder, ["look"]) as collection:
        labels = read_labels(collection, args.labels)
        try:
            with progress_bar(experiments.TABLE_3_STEPS, " cells") as bar:
                table = experiments.table_3(
                    collection, labels, args.searches, args.find, args.seed, bar.update
                )
        except MorelikeError as error:
            note(f"Table 3 is left out. {error} Try a lower --find.")
        else:
            yield "prasad-table-3", table, []
        # These are single rounds, so ten times as many cost the same.
        with progress_bar(len(experiments.PERCENTS), " shares") as bar:
            table, charts = experiments.wavelet_shares(
                collection, labels, 10 * args.searches, args.seed, bar.update
            )
        yield "wavelet-shares", table, charts
