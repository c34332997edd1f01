"""A study as one file that travels between assessors, and other systems' runs as TREC files."""

import json
import sqlite3
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...features.errors import MorelikeError
from ..collection import Collection
from ..migrations import migrated
from ..output_files import write_text
from ..rows import insert
from ..text import counted, readable, unused_name
from ..work import Search, checked_name
from ..work.refs import decode_ref, pool_of
from .label_files.rows import LabelError
from .photo_names import PhotoFinder, folded
from .portable import as_written, from_written
from .setups import Setup
from .studies import Studies, read_methods, read_records, written_methods, written_records
from .study import GRADES, MAX_DEPTH, SETTLED, UNNAMED, Study, StudyQuery, assessors_of

FORMAT, SUFFIX = "morelike-study", ".morelike-study"
MAX_BYTES = 256 * 2**20


@dataclass(frozen=True)
class StudyFile:
    uid: str
    name: str
    depth: int
    methods: dict[str, Setup]
    outside: list[str]
    queries: list[tuple[StudyQuery, Search]]

    @property
    def assessors(self) -> list[str]:
        return assessors_of(query for query, _ in self.queries)


def write_study(collection: Collection, name: str, file: Path) -> None:
    """It names photos by relative path and fingerprint, and has no path of this computer."""
    studies = Studies(collection)
    study, queries = studies.load(name), []
    if UNNAMED in study.assessors:
        raise MorelikeError("Give your name as the assessor, which your judgements will carry.")
    for query in study.queries:
        records = {
            method: [record.scorer, asdict(replace(record.made, folders=[]))]
            for method, record in query.records.items()
        }
        search = as_written(collection, studies.search_of(query))
        about = {"name": query.name, "description": query.description, "search": search}
        queries.append(
            about | {"runs": query.runs, "records": records, "grades": query.by_assessor}
        )
    methods = json.loads(written_methods(study.methods, study.outside))
    about = {"format": FORMAT, "version": 1, "uid": study.uid, "name": name, "depth": study.depth}
    write_text(file, json.dumps(about | {"methods": methods, "queries": queries}))


def read_study(collection: Collection, file: Path) -> StudyFile:
    try:
        content = migrated(json.loads(_contents(file)), {}, file.name)
        if content["format"] != FORMAT or not 1 <= int(content["depth"]) <= MAX_DEPTH:
            raise ValueError(content["format"])
        queries = [
            (_query(each), from_written(collection, each["search"], []))
            for each in content["queries"]
        ]
        about = str(content["uid"]), checked_name(content["name"]), int(content["depth"])
        return StudyFile(*about, *read_methods(json.dumps(content["methods"])), queries)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise MorelikeError(f"{file.name} is not a study that Morelike exported.") from error


def known_as(collection: Collection, sent: StudyFile) -> str | None:
    """The name of the study here, if this collection has it."""
    with collection.work.reading() as db:
        row = db.execute("SELECT name FROM studies WHERE uid = ?", (sent.uid,)).fetchone()
    return row and row[0]


def take_study(collection: Collection, sent: StudyFile, assessor: str = "") -> tuple[str, str]:
    """Add it, to be judged as `assessor`, or add what is new in it to the study that is here.

    Return its name here, and what to tell the user. No judgement made here is replaced.
    """
    studies, work = Studies(collection), collection.work
    keys = {key for query, _ in sent.queries for key in query.pool}
    absent = sum(collection.find(decode_ref(key)) is None for key in keys)
    with work.transaction() as db:
        if (name := known_as(collection, sent)) is None:
            if keys and absent == len(keys):
                raise MorelikeError("None of this study's photos is in this collection.")
            if not assessor.strip():
                raise MorelikeError("This study is new here. Give the name under which you judge.")
            name = unused_name(sent.name, studies.names())
            about = {"name": name, "uid": sent.uid, "assessor": checked_name(assessor)}
            insert(db, "studies", about | {"depth": sent.depth, "methods": "[]"})
        study = studies.load(name)
        outside = [*dict.fromkeys([*study.outside, *sent.outside])]
        methods = written_methods(study.methods | sent.methods, outside)
        db.execute("UPDATE studies SET methods = ? WHERE id = ?", (methods, study.id))
        taken = sum(
            _take_query(db, study, query, work.encode(search)) for query, search in sent.queries
        )
        work.drop_unused()
    lacking = f" Not in this collection: {counted(absent, 'pooled photo')}." * bool(absent)
    return name, f"“{name}” got {counted(taken, 'judgement')}.{lacking}"


def _take_query(db: sqlite3.Connection, study: Study, sent: StudyQuery, search: str) -> int:
    """Return how many judgements are new or changed."""
    ours = next((each for each in study.queries if folded(each.name) == folded(sent.name)), None)
    if ours is None:
        row = {"study": study.id, "name": sent.name, "search": search, "runs": "{}"}
        ours = StudyQuery(insert(db, "study_queries", row), sent.name, {}, {})
    # A removal or a merge on either side gives a photo another key, but keeps its content.
    by_content = {decode_ref(key).fingerprint: key for key in ours.pool}
    pool = set(ours.pool)
    keys = {k: k if k in pool else by_content.get(decode_ref(k).fingerprint, k) for k in sent.pool}
    runs = {name: [keys[key] for key in run] for name, run in sent.runs.items()} | ours.runs
    records = written_records(sent.records | ours.records)
    db.execute(
        "UPDATE study_queries SET (runs, records, description) = (?, ?, ?) WHERE id = ?",
        (json.dumps(runs), records, ours.description or sent.description, ours.id),
    )
    pool, rows = pool_of(runs), []
    for assessor, grades in sent.by_assessor.items():
        known, is_ours = ours.by_assessor.get(assessor, {}), assessor in (study.assessor, SETTLED)
        for key, grade in ((keys[key], grade) for key, grade in grades.items() if key in keys):
            if key in pool and (key not in known or (not is_ours and known[key] != grade)):
                rows.append((ours.id, key, grade, assessor))
    db.executemany("INSERT OR REPLACE INTO judgements VALUES (?, ?, ?, ?)", rows)
    return len(rows)


def _query(written: dict[str, Any]) -> StudyQuery:
    runs = {readable(name): list(run) for name, run in written["runs"].items()}
    for key in pool_of(runs):
        ref = decode_ref(key)
        if list(map(type, json.loads(key))) != [str, str, int, str, str, str] or ref.id >> 63:
            raise ValueError(key)
        bytes.fromhex(ref.fingerprint)
    grades = {readable(name): dict(each) for name, each in written["grades"].items()}
    if any(grade not in range(len(GRADES)) for each in grades.values() for grade in each.values()):
        raise ValueError(grades)
    records, description = read_records(json.dumps(written["records"])), written["description"]
    name = checked_name(written["name"])
    return StudyQuery(0, name, runs, grades, records, description=readable(description))


def add_trec_run(collection: Collection, study_name: str, file: Path) -> str:
    """Pool each run of a file of `query Q0 photo rank score tag`. Return what to tell the user."""
    studies = Studies(collection)
    study = studies.load(study_name)
    ids = {folded(query.name): query.id for query in study.queries}
    runs: dict[str, dict[int, list[tuple[float, str, int]]]] = defaultdict(dict)
    others = set()
    for number, line in enumerate(_contents(file).splitlines(), 1):
        if not (fields := [unquote(each, errors="surrogateescape") for each in line.split()]):
            continue
        try:
            query, _, photo, _, score, tag = fields
            entry = float(score), photo, number
        except ValueError:
            raise LabelError(file, number, "expected: query Q0 photo rank score tag") from None
        if (id := ids.get(folded(query))) is None:
            others.add(query)
        else:
            runs[tag].setdefault(id, []).append(entry)
    if not runs:
        names = ", ".join(query.name for query in study.queries)
        raise MorelikeError(f"{file.name} has none of this study's queries, which are: {names}")
    finder, rankings = PhotoFinder(collection), {}
    for tag, by_query in runs.items():
        # As trec_eval orders them: by score and then by name, both descending.
        tops = {id: sorted(each, reverse=True)[: study.depth] for id, each in by_query.items()}
        lines = {name: line for top in tops.values() for _, name, line in top}
        paths = finder.find_all(file, lines, may_lack=False)
        rankings[tag] = {}
        for id, top in tops.items():
            photos = (collection.photo(paths[name]) for _, name, _ in top)
            rankings[tag][id] = list(dict.fromkeys(filter(None, photos)))
    with collection.work.transaction():
        for tag, ranking in rankings.items():
            studies.add_run(study_name, tag, ranking)
    passed = f" Passed over: {counted(len(others), 'other query', 'other queries')}." * bool(others)
    return f"Pooled {', '.join(rankings)}.{passed}"


def _contents(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise MorelikeError(f"{file.name} is larger than {MAX_BYTES >> 20} MB.")
        data = file.read_bytes()
    except OSError as error:
        raise MorelikeError(f"Cannot read {file}: {error.strerror}") from error
    return data.decode(json.detect_encoding(data), "replace")
