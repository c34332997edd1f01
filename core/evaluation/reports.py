"""An evaluation as tables, JSON, CSV, plots and TREC files."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path
from typing import Any

from ...features.sets import SETS
from ..collection import Collection
from ..output_files import write_csv, write_text
from ..text import counted
from .charts import Lines, Series, write_plots
from .labels import Source
from .measures import MEASURE_TITLES, RECALLS, Difference, estimate, paired_test
from .simulation import User
from .tables import Table, as_latex, how_made, with_columns
from .trec import file_names, write_qrels, write_run
from .trials import Evaluation, Scores

VERSION = 1
QRELS = "searches.qrels"
FILES = (QRELS, "scores.md", "scores.json", "scores.csv", "scores.tex")
LABELS_PRINTED = 100


def _titles(evaluation: Evaluation) -> dict[str, str]:
    titles = {name: f"{title} at {evaluation.k}" for name, title in MEASURE_TITLES.items()}
    return titles | {"average_precision": "Average precision", "page_precision": "Page precision"}


def _query_names(evaluation: Evaluation) -> list[str]:
    return [f"{query.label.name}-{at}" for at, query in enumerate(evaluation.queries, 1)]


def _differences(evaluation: Evaluation) -> dict[str, Difference]:
    """Each method against the first, on the last round's average precision."""
    first, *others = evaluation.trials
    final = partial(evaluation.values, score="average_precision")
    return {method: paired_test(final(method), final(first)) for method in others}


def _sources(evaluation: Evaluation) -> list[Source]:
    return list({id(q.label.source): q.label.source for q in evaluation.queries}.values())


def _seed(evaluation: Evaluation) -> int | None:
    """The one that picked the queries, unless they were put together in another way."""
    seeds = {query.seed for query in evaluation.queries}
    return seeds.pop() if len(seeds) == 1 else None


def _start(evaluation: Evaluation) -> str:
    starts = (
        " and ".join(
            counted(count, *nouns)
            for count, *nouns in (
                (len(query.boxes), "box", "boxes"),
                (len(query.like) - len(query.boxes), "like"),
                (len(query.unlike), "unlike"),
                (len(query.text), "phrase"),
            )
            if count
        )
        for query in evaluation.queries
    )
    return " or ".join(dict.fromkeys(starts))


def describe_user(user: User) -> str:
    limits = [
        f"at most {counted(most, noun)} a round"
        for most, noun in ((user.marks, "mark"), (user.likes, "like"), (user.unlikes, "unlike"))
        if most is not None
    ]
    return ", ".join(
        [
            f"{counted(user.rounds, 'round')} after the first",
            f"pages of {user.page:,}" + " doubtful photos" * (user.answers == "doubtful"),
            *(limits or ["marks the whole page"]),
            f"{100 * user.wrong:g}% of marks wrong (seed {user.seed})",
            f"unjudged photos {'are left out' if user.judged_only else 'count as misses'}",
        ]
    )


def _features_of(evaluation: Evaluation, method: str) -> list[str]:
    built_in = (name for name in evaluation.made.recipes if name in SETS)
    return list(evaluation.setups[method].matched_on or built_in)


def facts(evaluation: Evaluation, most_labels: int | None = None) -> dict[str, str]:
    """All that the figures depend on."""
    methods = (
        f"{name}{'' if name == setup.parts else f' = {setup.parts}'} "
        f"on {'+'.join(_features_of(evaluation, name))}"
        for name, setup in evaluation.setups.items()
    )
    searched = len({query.label.name for query in evaluation.queries})
    seed, sources = _seed(evaluation), _sources(evaluation)
    known = evaluation.made.facts() | {
        "Methods": "; ".join(methods),
        "Labels": " ".join(f"{s.name}. {s.describe(most_labels)}" for s in sources),
        "Searches": f"{len(evaluation.queries):,} for {counted(searched, 'label')}, from "
        f"{_start(evaluation)}{'' if seed is None else f', picked with seed {seed}'}",
        "User": describe_user(evaluation.user),
    }
    if common := [n for each in sources for n, size in each.sizes.items() if size == each.photos]:
        known["Not searched, since every photo has them"] = ", ".join(common)
    if evaluation.copies:
        known["Copies"] = f"{counted(evaluation.copies, 'file')} counted as one photo with another"
    return known


def as_text(evaluation: Evaluation, most_labels: int | None = None) -> str:
    """Markdown, which also reads well in a terminal."""
    return "\n\n".join([*map(str, tables(evaluation)), how_made(facts(evaluation, most_labels))])


def _scorers(evaluation: Evaluation, method: str, round_: int) -> str:
    ran = evaluation.scorers(method, round_)
    return ", ".join(f"{name} ({count})" if len(ran) > 1 else name for name, count in ran.items())


def tables(evaluation: Evaluation) -> list[Table]:
    titles = _titles(evaluation)
    if any(any(evaluation.values(method, "unjudged")) for method in evaluation.trials):
        titles["unjudged"] = "Unjudged"
    rows = [
        [method, str(round_), *map(str, estimates), _scorers(evaluation, method, round_)]
        for method in evaluation.trials
        for round_, estimates in enumerate(
            zip(*(evaluation.by_round(method, score) for score in titles), strict=True)
        )
    ]
    note = (
        f"Means of {len(evaluation.queries)} searches, with 95% confidence intervals. A list is "
        f"the pages already shown, then the latest ranking of the rest, {evaluation.depth:,} deep."
    )
    largest = max(query.wanted for query in evaluation.queries)
    if evaluation.depth < min(2 * largest, evaluation.made.photos):
        note += " That is shallow for labels this large, and lowers their average precision."
    header = ["Method", "Round", *titles.values(), "Scorer that ran"]
    by_round = Table("Scores by round", header, rows, [note])
    return [by_round, _summary(evaluation), *_stopping_tables(evaluation)]


def _stopping_tables(evaluation: Evaluation) -> list[Table]:
    rows = [
        [method, str(round_), f"{marks:.1f}", str(f1)]
        for method in evaluation.trials
        for round_, (marks, f1) in enumerate(evaluation.found_f1(method))
    ]
    note = "The F1 of what the user holds: their likes, and the hits that are found."
    if without := [method for method in evaluation.trials if not evaluation.found_f1(method)]:
        note += f" These give no chances: {', '.join(without)}."
    header = ["Method", "Round", "Marks spent", "F1 of found"]
    return [Table("Where the right photos end", header, rows, [note])] if rows else []


def _summary(evaluation: Evaluation) -> Table:
    differences, rows = _differences(evaluation), []
    for method, trials in evaluation.trials.items():
        row = [method, *rounds_and_failures([trial.rounds_to_find for trial in trials])]
        if gap := differences.get(method):
            row += [str(gap.lead), f"{gap.wins} / {gap.losses}", f"{gap.p_value:.4f}"]
        elif differences:
            row += [""] * 3
        rows.append(row)
    header = ["Method", f"Rounds to find {evaluation.find or 'half'}", "Failed"]
    notes = ["Rounds count the pages seen, in the searches that succeeded."]
    if differences:
        header += [f"Lead on {rows[0][0]}", "Won / lost", "p"]
        notes[0] += " The lead is in the last round's average precision, with a paired test."
    return Table("Whole searches", header, rows, notes)


def rounds_and_failures(rounds: list[int | None]) -> tuple[str, str]:
    """The mean rounds of the searches that succeeded, and how many failed."""
    succeeded = [count for count in rounds if count is not None]
    mean = estimate(succeeded).text(digits=1) if succeeded else "-"
    return mean, f"{len(rounds) - len(succeeded)} of {len(rounds)}"


def csv_rows(evaluation: Evaluation) -> Iterator[list[object]]:
    """One row for each method, query and round. The last columns say how it was made."""
    sources = _sources(evaluation)
    made = {
        **evaluation.made.columns(),
        "labels": "; ".join(f"{each.name} {each.checksum}".strip() for each in sources),
        "start": _start(evaluation),
        "user": describe_user(evaluation.user),
        "seed": _seed(evaluation),
        "depth": evaluation.depth,
        "find": evaluation.find or "half",
    }
    return with_columns(_score_rows(evaluation), made)


def _score_rows(evaluation: Evaluation) -> Iterator[list[object]]:
    header = ["method", "query", "label", "round", "k", *Scores._fields, "rounds_to_find"]
    yield [*header, "scorer", "label_size", "parts", "marks", "found_f1"]
    names = _query_names(evaluation)
    for method, trials in evaluation.trials.items():
        for name, query, trial in zip(names, evaluation.queries, trials, strict=True):
            for round_, scores in enumerate(trial.scores):
                start = [method, name, query.label.name, round_, evaluation.k]
                played, parts = trial.rounds[round_], evaluation.setups[method].parts
                f1 = played.stopping and played.stopping.f1
                end = [played.scorer, query.label.size, parts, played.marks, f1]
                yield [*start, *scores, trial.rounds_to_find, *end]


def as_json(evaluation: Evaluation, collection: Collection) -> dict[str, Any]:
    name_of = collection.relative_name
    queries = {
        name: {
            "label": query.label.name,
            "like": list(map(name_of, query.like)),
            "unlike": list(map(name_of, query.unlike)),
            "text": query.text,
            "boxes": query.boxes,
        }
        for name, query in zip(_query_names(evaluation), evaluation.queries, strict=True)
    }
    stems, rounds = file_names(evaluation.trials), range(evaluation.user.rounds + 1)
    methods: dict[str, dict[str, Any]] = {
        method: {
            **{s: [e._asdict() for e in evaluation.by_round(method, s)] for s in Scores._fields},
            "rounds_to_find": [trial.rounds_to_find for trial in trials],
            "parts": evaluation.setups[method].parts,
            "features": _features_of(evaluation, method),
            "scorers": [evaluation.scorers(method, round_) for round_ in rounds],
            "file_name": stems[method],
            "found_f1": [{"marks": m, **f1._asdict()} for m, f1 in evaluation.found_f1(method)],
            "reliability": [point._asdict() for point in evaluation.reliability(method)],
        }
        for method, trials in evaluation.trials.items()
    }
    for method, gap in _differences(evaluation).items():
        methods[method]["against_first"] = gap._asdict() | {"lead": gap.lead._asdict()}
    settings = {name: getattr(evaluation, name) for name in ("k", "find", "depth", "copies")}
    settings |= {
        **asdict(evaluation.made),
        "labels": list(map(asdict, _sources(evaluation))),
        "seed": _seed(evaluation),
        "user": asdict(evaluation.user),
    }
    return {"version": VERSION, **settings, "queries": queries, "methods": methods}


def _plots(evaluation: Evaluation) -> dict[str, list[Lines]]:
    rounds, titles = range(evaluation.user.rounds + 1), _titles(evaluation)

    def chart(score: str) -> Lines:
        series = [
            Series.of_estimates(method, rounds, evaluation.by_round(method, score))
            for method in evaluation.trials
        ]
        return Lines("Round", titles[score], series, rounds)

    def curves(round_: int) -> Lines:
        series = [
            Series.of_estimates(method, RECALLS, evaluation.precision_by_recall(method, round_))
            for method in evaluation.trials
        ]
        return Lines("Recall", f"Precision in round {round_}", series, markers=True)

    return {
        "by-round": [chart("average_precision"), chart("page_precision")],
        "at-k": [chart("precision"), chart("recall"), chart("f")],
        "precision-recall": list(map(curves, dict.fromkeys((0, rounds[-1])))),
        "found": stopping_charts(evaluation),
    }


def stopping_charts(evaluation: Evaluation) -> list[Lines]:
    """The F1 of `found` against the marks spent, and a reliability diagram."""
    f1s, shares = [], []
    for style, method in enumerate(evaluation.trials):
        if by_round := evaluation.found_f1(method):
            f1s.append(
                Series.of_estimates(method, *zip(*by_round, strict=True))._replace(style=style)
            )
            points = evaluation.reliability(method)
            shares.append(
                Series(method, [p.chance for p in points], [p.belong for p in points], style=style)
            )
    spent = Lines("Marks spent", "F1 of found", f1s, markers=True)
    diagram = Lines(
        "Chance given", "Share that belong", shares, unit_range=True, markers=True, diagonal=True
    )
    return [spent, diagram] if f1s else []


def write_all(evaluation: Evaluation, collection: Collection, folder: Path) -> None:
    write_text(folder / "scores.md", as_text(evaluation) + "\n")
    write_text(folder / "scores.json", json.dumps(as_json(evaluation, collection), indent=1))
    write_csv(folder / "scores.csv", csv_rows(evaluation))
    write_text(folder / "scores.tex", as_latex(tables(evaluation), facts(evaluation)))
    for name, charts in _plots(evaluation).items():
        if charts:
            write_plots(folder / name, charts)
    write_trec(evaluation, collection, folder)


def write_trec(evaluation: Evaluation, collection: Collection, folder: Path) -> None:
    """Write the qrels, and `METHOD.roundN.run` for each method and round."""
    name_of = cache(collection.relative_name)
    write_qrels(folder / QRELS, _judgements(evaluation, name_of))
    names, stems = _query_names(evaluation), file_names(evaluation.trials)
    for method, trials in evaluation.trials.items():
        for round_ in range(evaluation.user.rounds + 1):
            lists = (list(map(name_of, trial.rounds[round_].listed)) for trial in trials)
            file = folder / f"{stems[method]}.round{round_}.run"
            write_run(file, method, zip(names, lists, strict=True))


def _judgements(
    evaluation: Evaluation, name_of: Callable[[Path], str]
) -> Iterator[tuple[str, str, bool]]:
    """Every relevant photo but the first examples, and the other judged ones that were listed."""
    for at, name in enumerate(_query_names(evaluation)):
        query = evaluation.queries[at]
        rounds = (round_ for trials in evaluation.trials.values() for round_ in trials[at].rounds)
        photos = set(query.label.relevant()).union(*(round_.listed for round_ in rounds))
        for path in sorted(photos - query.examples, key=str):
            if (verdict := query.label.verdict(path)) is not None:
                yield name, name_of(path), verdict
