"""What a study's judgements say of its methods. Recall is of the relevant photos in the pool.

Until the pools are judged nothing is told of any method, or the judge could tell whose the
remaining photos are.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, count, product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ...features.errors import MorelikeError
from ..output_files import write_csv, write_text
from ..text import counted
from .measures import bpref, holm, kappa, measure, ndcg, paired_test, reciprocal_rank
from .provenance import morelike_version
from .studies import Studies
from .study import SETTLED, Study, StudyQuery
from .tables import Table, as_latex, how_made
from .trec import file_name, file_names, write_qrels, write_run

_RECORD_COLUMNS = ("scorer", "morelike", "collection", "photos", "contents", "features")


class StudyScores(NamedTuple):
    precision: float
    recall: float
    f: float
    average_precision: float
    ndcg: float
    reciprocal_rank: float
    bpref: float


TITLES = dict(zip(StudyScores._fields, ("P", "R", "F", "AP", "nDCG", "RR", "bpref"), strict=True))


def _measures(study: Study, query: StudyQuery, method: str) -> StudyScores:
    run, judged = query.runs.get(method, ()), list(query.grades.values())
    verdicts, relevant = list(map(query.verdicts.get, run)), sum(query.verdicts.values())
    return StudyScores(
        *measure(verdicts, relevant, study.depth),
        ndcg(list(map(query.grades.get, run)), judged, study.depth),
        reciprocal_rank(verdicts),
        bpref(verdicts, relevant, len(judged) - relevant),
    )


def _column(study: Study, method: str, score: str) -> list[float]:
    return [getattr(_measures(study, query, method), score) for query in study.queries]


def _unjudged(query: StudyQuery, method: str) -> int:
    return sum(key not in query.verdicts for key in query.runs.get(method, ()))


def _require_judged(study: Study) -> None:
    if study.waiting:
        raise MorelikeError(
            f"The scores stay hidden, with {counted(study.waiting)} still to judge."
        )


def progress_table(study: Study) -> Table:
    rows = [
        [query.name, str(len(query.by_assessor.get(study.assessor, ()))), str(query.waiting)]
        for query in study.queries
    ]
    note = "The scores appear when you have judged every photo, so that the judging stays blind."
    return Table("Progress", ["Query", "Judged", "To go"], rows, [note])


def facts(study: Study) -> dict[str, str]:
    """How the rankings were made. They may be from different days."""
    judged = sum(len(query.verdicts) for query in study.queries)
    settled = sum(len(query.by_assessor.get(SETTLED, ())) for query in study.queries)
    seen = f" ({settled:,} settled with the grades in view)" * bool(settled)
    known = {
        "Study": f"{study.name}: {counted(len(study.queries), 'query', 'queries')}, the first "
        f"{study.depth} results of each method pooled, {counted(judged, 'judgement')} made blind "
        f"by {', '.join(study.assessors) or 'nobody'}{seen}, {study.waiting:,} to go",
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
    known |= {f"Run {name}": "from a TREC file" for name in study.outside}
    return known | {f"Topic {q.name}": q.description for q in study.queries if q.description}


def _change_notes(study: Study) -> list[str]:
    """A method that was added later may have searched other photos, or other features."""

    def changed(query: StudyQuery) -> bool:
        made = {method: record.made for method, record in query.records.items()}
        recipes = {pair for each in made.values() for pair in each.recipes.items()}
        all_sets = {
            tuple(made[m].recipes)
            for m in made.keys() & study.methods
            if not study.methods[m].matched_on
        }
        contents = {each.contents for each in made.values()}
        return len(contents) > 1 or len(all_sets) > 1 or len(recipes) > len(dict(recipes))

    names = ", ".join(query.name for query in study.queries if changed(query))
    return [f"The photos or features changed between the methods' runs for: {names}."] * bool(names)


def method_table(study: Study) -> Table:
    _require_judged(study)
    rows = [
        [
            method,
            *(f"{fmean(_column(study, method, score)):.3f}" for score in TITLES),
            str(sum(_unjudged(query, method) for query in study.queries)),
        ]
        for method in study.systems
    ]
    notes = [
        "Precision, recall, F, average precision, nDCG, reciprocal rank and bpref, at a depth "
        f"of {study.depth}. Recall is of the pool. An unjudged photo counts as a miss."
    ]
    for method in study.systems:
        if names := [query.name for query in study.queries if not query.runs.get(method)]:
            notes.append(f"{method} has no results, and scores 0, for: {', '.join(names)}.")
    if unsettled := sum(query.unsettled for query in study.queries):
        notes.append(
            f"Assessors still differ on {counted(unsettled)}, where the median grade counts."
        )
    return Table(
        "Methods", ["Method", *TITLES.values(), "Unjudged"], rows, notes + _change_notes(study)
    )


def query_table(study: Study, score: str = "average_precision") -> Table:
    _require_judged(study)
    columns = [_column(study, method, score) for method in study.systems]
    rows = [
        [query.name, *(f"{value:.3f}" for value in values)]
        for query, *values in zip(study.queries, *columns, strict=True)
    ]
    return Table(f"{TITLES[score]} by query", ["Query", *study.systems], rows)


def pair_table(study: Study, score: str = "average_precision") -> Table:
    """Each system against each other one."""
    _require_judged(study)
    pairs = list(combinations(study.systems, 2))
    gaps = [paired_test(*(_column(study, method, score) for method in pair)) for pair in pairs]
    rows = [
        [*pair, str(gap.lead), str(gap.wins), str(gap.losses), f"{gap.p_value:.4f}", f"{p:.4f}"]
        for pair, gap, p in zip(pairs, gaps, holm([gap.p_value for gap in gaps]), strict=True)
    ]
    note = f"Paired randomisation tests. Holm's p is corrected for {counted(len(pairs), 'test')}."
    # The least p of n queries is 2 / 2^n, and Holm multiplies the least by the number of tests.
    if len(study.queries) < (needed := (40 * len(pairs)).bit_length()):
        note += f" It takes at least {needed} queries to get below 0.05."
    header = ["Method", "Against", "Lead", "Won", "Lost", "p", "Holm's p"]
    notes = [note if pairs else "Add a method to compare with."]
    return Table(f"Leads in {TITLES[score]}", header, rows, notes)


def agreement_table(study: Study) -> Table:
    """Cohen's kappa for each pair of assessors, on the photos that both have judged."""
    rows = []
    for one, other in combinations(study.assessors, 2):
        both = [
            (grade, query.by_assessor[other][key])
            for query in study.queries
            for key, grade in query.by_assessor.get(one, {}).items()
            if key in query.by_assessor.get(other, ())
        ]
        if both:
            sides = list(zip(*both, strict=True))
            kappas = kappa(*sides), kappa(*([min(grade, 1) for grade in side] for side in sides))
            figures = ("-" if each is None else f"{each:.3f}" for each in kappas)
            rows.append([one, other, str(len(both)), str(sum(a != b for a, b in both)), *figures])
    header = ["Assessor", "With", "Photos", "Differ", "Kappa", "Yes or no"]
    note = "Cohen's kappa on the grades, and on whether a photo is relevant at all."
    return Table("Agreement", header, rows, [note])


def all_tables(study: Study) -> list[Table]:
    if study.waiting or not study.queries:
        return [progress_table(study)]
    scores = ("average_precision", "ndcg", "reciprocal_rank", "bpref")
    by_score = (make(study, score) for score in scores for make in (query_table, pair_table))
    return [each for each in (method_table(study), *by_score, agreement_table(study)) if each.rows]


def export_study(studies: Studies, name: str, parent: Path) -> Path:
    """Write a new folder within `parent`, and give it. Runs and scores wait for the judging."""
    stem = file_name(name)
    folders = (parent / (stem if copy == 1 else f"{stem} {copy}") for copy in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    try:
        folder.mkdir(parents=True)
        _write(studies, studies.load(name), folder)
    except OSError as error:
        raise MorelikeError(f"Cannot write in {parent}: {error.strerror}") from error
    return folder


def _write(studies: Studies, study: Study, folder: Path) -> None:
    name_of = cache(studies.photo_name)
    judgements = sorted(
        (query.name, name_of(key), grade)
        for query in study.queries
        for key, grade in query.grades.items()
    )
    write_qrels(folder / "judgements.qrels", judgements)
    write_csv(folder / "judgements.csv", [("query", "photo", "relevant"), *judgements])
    given = [
        (query.name, name_of(key), assessor or "(settled)", grade)
        for query in study.queries
        for assessor, grades in query.by_assessor.items()
        for key, grade in grades.items()
    ]
    write_csv(folder / "assessors.csv", [("query", "photo", "assessor", "grade"), *sorted(given)])
    tables = all_tables(study)
    report = [*map(str, tables), how_made(facts(study))]
    write_text(folder / "report.md", "\n\n".join(report) + "\n")
    if study.waiting or not study.queries:
        return
    write_text(folder / "report.tex", as_latex(tables, facts(study)))
    for method, stem in file_names(study.systems).items():
        runs = [
            (query.name, list(map(name_of, query.runs.get(method, ())))) for query in study.queries
        ]
        write_run(folder / f"{stem}.run", method, runs)
    write_csv(folder / "scores.csv", _score_rows(study))


def _score_rows(study: Study) -> Iterator[tuple[object, ...]]:
    names = StudyScores._fields
    yield "method", "query", "k", *names[:4], "unjudged", *_RECORD_COLUMNS, *names[4:]
    for method, query in product(study.systems, study.queries):
        scores, record = _measures(study, query, method), query.records.get(method)
        columns = {"scorer": record.scorer, **record.made.columns()} if record else {}
        made, unjudged = map(columns.get, _RECORD_COLUMNS), _unjudged(query, method)
        yield method, query.name, study.depth, *scores[:4], unjudged, *made, *scores[4:]
