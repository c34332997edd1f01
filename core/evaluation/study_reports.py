"""What a study's judgements say of its methods. Recall is of the relevant photos in the pool.

Until the pools are judged nothing is told of any method, or the judge could tell whose the
remaining photos are.
"""

from functools import cache
from itertools import count
from pathlib import Path
from statistics import fmean

from ...features.errors import MorelikeError
from ..output_files import write_csv, write_text
from ..text import counted
from .measures import Measures, measure, paired_test
from .provenance import morelike_version
from .studies import Studies, Study, StudyQuery
from .tables import Table, how_made
from .trec import file_name, file_names, write_qrels, write_run

_RECORD_COLUMNS = ("scorer", "morelike", "collection", "photos", "contents", "features")


def _record_columns(query: StudyQuery, method: str) -> dict[str, object]:
    record = query.records.get(method)
    return {"scorer": record.scorer, **record.made.columns()} if record else {}


def _measures(study: Study, query: StudyQuery, method: str) -> Measures:
    verdicts = [query.verdicts.get(key) for key in query.runs[method]]
    return measure(verdicts, sum(query.verdicts.values()), study.depth)


def _unjudged(query: StudyQuery, method: str) -> int:
    return sum(key not in query.verdicts for key in query.runs[method])


def _require_judged(study: Study) -> None:
    if study.waiting:
        raise MorelikeError(
            f"The scores stay hidden, with {counted(study.waiting)} still to judge."
        )


def progress_table(study: Study) -> Table:
    rows = [[query.name, str(len(query.verdicts)), str(query.waiting)] for query in study.queries]
    note = "The scores appear when every photo is judged, so that the judging stays blind."
    return Table("Progress", ["Query", "Judged", "To go"], rows, [note])


def facts(study: Study) -> dict[str, str]:
    """How the rankings were made. They may be from different days."""
    judged = sum(len(query.verdicts) for query in study.queries)
    known = {
        "Study": f"{study.name}: {counted(len(study.queries), 'query', 'queries')}, the first "
        f"{study.depth} results of each method pooled, {counted(judged, 'judgement')} made blind "
        f"by a person, {study.waiting:,} to go",
        "Exported by": f"Morelike {morelike_version()}",
    }
    for method, setup in study.methods.items():
        queries: dict[str, list[str]] = {}
        for query in study.queries:
            told = "not recorded"
            if record := query.records.get(method):
                made = {**record.made.facts(), "Scorer": record.scorer}
                told = "; ".join(f"{name.lower()} {fact}" for name, fact in made.items())
            queries.setdefault(told, []).append(query.name)
        runs = (f"For {', '.join(names)}: {told}." for told, names in queries.items())
        known[f"Method {method}"] = " ".join([f"{setup.parts}.", *runs])
    return known


def _differences(study: Study) -> list[str]:
    """A method that was added later may have searched other photos, or other features."""

    def changed(query: StudyQuery) -> bool:
        made = {method: record.made for method, record in query.records.items()}
        recipes = {pair for each in made.values() for pair in each.recipes.items()}
        all_sets = {tuple(made[m].recipes) for m in made if not study.methods[m].matched_on}
        contents = {each.contents for each in made.values()}
        return len(contents) > 1 or len(all_sets) > 1 or len(recipes) > len(dict(recipes))

    names = ", ".join(query.name for query in study.queries if changed(query))
    return [f"The photos or features changed between the methods' runs for: {names}."] * bool(names)


def method_table(study: Study) -> Table:
    _require_judged(study)
    rows = []
    for method in study.methods:
        columns = zip(*(_measures(study, query, method) for query in study.queries), strict=True)
        unjudged = sum(_unjudged(query, method) for query in study.queries)
        rows.append([method, *(f"{fmean(column):.2f}" for column in columns), str(unjudged)])
    note = (
        f"Precision, recall, F and average precision at {study.depth}. Recall is of the pool, "
        "and a photo that left the collection unjudged counts as a miss."
    )
    return Table(
        "Methods", ["Method", "P", "R", "F", "AP", "Unjudged"], rows, [note, *_differences(study)]
    )


def query_table(study: Study, pair: tuple[str, str] | None = None) -> Table:
    """Two methods' average precision on each query, and a paired test of the difference."""
    _require_judged(study)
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
    """Write a new folder within `parent`, and give it. Runs and scores wait for the judging."""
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
    judged = [(query, photo, int(relevant)) for query, photo, relevant in judgements]
    write_csv(folder / "judgements.csv", [("query", "photo", "relevant"), *judged])
    judging = study.waiting or not study.queries
    tables = [progress_table(study)] if judging else [method_table(study), query_table(study)]
    write_text(
        folder / "report.md", "\n\n".join([*map(str, tables), how_made(facts(study))]) + "\n"
    )
    if judging:
        return
    for method, stem in file_names(study.methods).items():
        runs = [(query.name, list(map(name_of, query.runs[method]))) for query in study.queries]
        write_run(folder / f"{stem}.run", method, runs)
    scores = [
        (
            method,
            query.name,
            study.depth,
            *_measures(study, query, method),
            _unjudged(query, method),
            *(_record_columns(query, method).get(name) for name in _RECORD_COLUMNS),
        )
        for method in study.methods
        for query in study.queries
    ]
    header = ("method", "query", "k", *Measures._fields, "unjudged", *_RECORD_COLUMNS)
    write_csv(folder / "scores.csv", [header, *scores])
