"""`morelike reproduce`: rerun the papers' experiments, and write their tables and plots."""

import argparse
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ...core import MorelikeError
from .common import Commands, add_command, note
from .evaluate import add_label_options, make_output_folder, open_indexed
from .progress import progress_bar

if TYPE_CHECKING:
    from ...core import Collection
    from ...core.evaluation import Labels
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
        "--find", type=int, metavar="N", help="photos to find in Table 3 (default: 90%% of a label)"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("morelike-reproduction"),
        metavar="DIR",
        help="for the report, the plots and the tables (default: morelike-reproduction)",
    )


def run(args: argparse.Namespace) -> int:
    from ...core.evaluation import Setup, read_labels
    from ...core.evaluation.labels import source_of
    from ...core.evaluation.provenance import Provenance

    if args.labels and not args.folder:
        raise MorelikeError("--labels needs the FOLDER of the photos that it labels.")
    if min(args.searches, 1 if args.find is None else args.find) < 1 or args.seed < 0:
        raise MorelikeError("--searches and --find start at 1, and --seed at 0.")
    if args.folder:
        with open_indexed(args.folder, args.out, ["look"]) as collection:
            labels = read_labels(collection, args.labels)
            source, made = source_of(labels), Provenance.of(collection, [Setup("prasad")])
            facts = made.facts() | {
                "Labels": f"{source.name}. {source.describe()}",
                "Searches": f"Up to {args.searches:,} for each cell of Table 3, and "
                f"{10 * args.searches:,} for each share of wavelet features",
                "User": "Marks whole pages of 20 without mistakes",
            }
            report = _Report(args, facts)
            report.add(_synthetic(args.seed), {})
            columns = {
                "labels": f"{source.name} {source.checksum}".strip(),
                "searches": args.searches,
            }
            report.add(_on_photos(args, collection, labels), {**made.columns(), **columns})
    else:
        make_output_folder(args.out)
        _Report(args, {}).add(_synthetic(args.seed), {})
        note("For Table 3 and the wavelet paper's curves, name a folder of labelled photos.")
    note(f"Wrote the report, the tables and the plots to {args.out}")
    return 0


class _Report:
    """Prints and writes each experiment as it ends, so that an interrupted run leaves those."""

    def __init__(self, args: argparse.Namespace, facts: Mapping[str, str]) -> None:
        from ...core.evaluation.papers.terms import TERMS
        from ...core.evaluation.provenance import morelike_version
        from ...core.evaluation.tables import how_made

        self._out: Path = args.out
        self._made = {"morelike": morelike_version(), "seed": args.seed}
        section = how_made({"Morelike": morelike_version(), **facts, "Seed": str(args.seed)})
        print(section, TERMS, sep="\n\n", end="\n\n", flush=True)
        self._sections = ["# The papers' experiments", section, TERMS]

    def add(self, experiments: Iterable[Experiment], columns: Mapping[str, object]) -> None:
        from ...core.evaluation.charts import write_plots
        from ...core.evaluation.tables import with_columns
        from ...core.output_files import write_csv, write_text

        for name, table, charts in experiments:
            print(table, end="\n\n", flush=True)
            self._sections.append(str(table))
            rows = with_columns(table.plain_rows(), {**self._made, **columns})
            write_csv(self._out / f"{name}.csv", rows)
            write_text(self._out / f"{name}.tex", table.latex())
            if charts:
                write_plots(self._out / name, charts)
                self._sections.append(f"![{table.title}]({name}.png)")
            write_text(self._out / "report.md", "\n\n".join(self._sections) + "\n")


def _synthetic(seed: int) -> Iterator[Experiment]:
    from ...core.evaluation.papers import synthetic

    scores = synthetic.kind_scores(seed)
    yield "prasad-table-1", synthetic.table_1(scores), []
    yield "prasad-table-2", synthetic.table_2(scores), []
    table, chart = synthetic.figure_1(synthetic.separations(seed))
    yield "prasad-figure-1", table, [chart]


def _on_photos(
    args: argparse.Namespace, collection: "Collection", labels: "Labels"
) -> Iterator[Experiment]:
    from ...core.evaluation.papers import experiments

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
