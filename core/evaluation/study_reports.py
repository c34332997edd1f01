"""What a study's judgements say of its methods. Recall is of the relevant photos in the pool."""

from functools import cache
from itertools import count
from pathlib import Path
from statistics import fmean

from ...features.errors import MorelikeError
from ..output_files import write_csv
from .measures import Measures, measure, paired_test
from .studies import Studies, Study, StudyQuery
from .tables import Table
from .trec import file_name, write_qrels, write_run


def _measures(study: Study, query: StudyQuery, method: str) -> Measures:
    verdicts = [query.verdicts.get(key) for key in query.runs[method]]
    return measure(verdicts, sum(query.verdicts.values()), study.depth)


def _unjudged(query: StudyQuery, method: str) -> int:
    return sum(key not in query.verdicts for key in query.runs[method])


def method_table(study: Study) -> Table:
    rows = []
    for method in study.methods:
        columns = zip(*(_measures(study, query, method) for query in study.queries), strict=True)
        unjudged = sum(_unjudged(query, method) for query in study.queries)
        rows.append([method, *(f"{fmean(column):.2f}" for column in columns), str(unjudged)])
    note = (
        f"Precision, recall, F and average precision at {study.depth}. Recall is of the pool, "
        "and an unjudged photo counts as a miss."
    )
    return Table("Methods", ["Method", "P", "R", "F", "AP", "Unjudged"], rows, [note])


def query_table(study: Study, pair: tuple[str, str] | None = None) -> Table:
    """Two methods' average precision on each query, and a paired test of the difference."""
    methods = pair or list(study.methods)[:2]
    columns = [
        [_measures(study, query, method).average_precision for query in study.queries]
        for method in methods
    ]
    if len(methods) == 1:
        rows = [[q.name, f"{a:.2f}"] for q, a in zip(study.queries, columns[0], strict=True)]
        return Table("By query", ["Query", *methods], rows, ["Add a method to compare with."])
    (first, second), (ours, theirs) = methods, columns
    rows = [
        [query.name, f"{a:.2f}", f"{b:.2f}", f"{a - b:+.2f}"]
        for query, a, b in zip(study.queries, ours, theirs, strict=True)
    ]
    gap = paired_test(ours, theirs)
    note = (
        f"{first} won {gap.wins} and lost {gap.losses}; its mean lead in average precision is "
        f"{gap.lead.text(digits=2)}. Paired test: p = {gap.p_value:.3f}."
    )
    if len(rows) < 6:
        note += " It takes at least six queries to get below 0.05."
    return Table("By query", ["Query", first, second, "Lead"], rows, [note])


def export_study(studies: Studies, name: str, parent: Path) -> Path:
    """Write qrels, runs and two CSV files into a new folder within `parent`, and give it."""
    stem = file_name(name)
    folders = (parent / (stem if copy == 1 else f"{stem} {copy}") for copy in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    try:
        folder.mkdir()
        _write(studies, studies.load(name), folder)
    except OSError as error:
        raise MorelikeError(f"Cannot write in {parent}: {error.strerror}") from error
    return folder


def _write(studies: Studies, study: Study, folder: Path) -> None:
    name_of = cache(studies.photo_name)
    judgements = sorted(
        (query.name, name_of(key), relevant)
        for query in study.queries
        for key, relevant in query.verdicts.items()
    )
    write_qrels(folder / "judgements.qrels", judgements)
    for method in study.methods:
        runs = [(query.name, list(map(name_of, query.runs[method]))) for query in study.queries]
        write_run(folder / f"{file_name(method)}.run", method, runs)
    judged = [(query, photo, int(relevant)) for query, photo, relevant in judgements]
    write_csv(folder / "judgements.csv", [("query", "photo", "relevant"), *judged])
    scores = [
        (
            method,
            query.name,
            study.depth,
            *_measures(study, query, method),
            _unjudged(query, method),
        )
        for method in study.methods
        for query in study.queries
    ]
    header = ("method", "query", "k", *Measures._fields, "unjudged")
    write_csv(folder / "scores.csv", [header, *scores])
