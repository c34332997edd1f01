"""Studies: queries and methods whose best results are pooled, for a person to judge blind."""

import json
import secrets
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from ...features.errors import MorelikeError
from ..photos import Photo, Picture
from ..rows import select
from ..text import readable
from ..work import Search, checked_name
from ..work.refs import decode_ref, encode_ref, pool_of
from ..work.settings import from_settings, to_settings
from .provenance import Provenance
from .setups import Setup, by_name
from .study import GRADES, MAX_DEPTH, SETTLED, UNNAMED, Case, RunRecord, Study, StudyQuery

if TYPE_CHECKING:
    from ..collection import Collection


class Studies:
    """A collection's studies. Each call is on disk when it returns.

    Rankings are kept for good, so none is made while a set that it uses is partial or outdated.
    """

    def __init__(self, collection: "Collection") -> None:
        self._collection, self._work = collection, collection.work

    def names(self) -> list[str]:
        with self._work.reading() as connection:
            return [name for (name,) in connection.execute("SELECT name FROM studies ORDER BY id")]

    def create(self, name: str, methods: Sequence[str | Setup], depth: int = 20) -> Study:
        name = checked_name(name)
        if not methods or not 1 <= depth <= MAX_DEPTH:
            raise MorelikeError(f"A study needs a method, and a depth from 1 to {MAX_DEPTH:,}.")
        with self._work.transaction() as connection:
            if name in self.names():
                raise MorelikeError(f'There is already a study called "{name}".')
            row = name, depth, written_methods(by_name(methods), []), secrets.token_hex(8)
            insert = "INSERT INTO studies (name, depth, methods, uid) VALUES (?, ?, ?, ?)"
            connection.execute(insert, row)
            return self.load(name)

    def load(self, name: str) -> Study:
        name = readable(name)
        with self._work.reading() as connection:
            if not (study := next(select(connection, "studies WHERE name = ?", name), None)):
                raise MorelikeError(f'There is no study called "{name}".')
            queries = [
                StudyQuery(
                    row["id"],
                    row["name"],
                    json.loads(row["runs"]),
                    _grades(connection, row["id"]),
                    read_records(row["records"]),
                    origin=self._work.origin,
                    description=row["description"],
                )
                for row in select(
                    connection, "study_queries WHERE study = ? ORDER BY id", study["id"]
                )
            ]
        assessor, (methods, outside) = study["assessor"], read_methods(study["methods"])
        queries = [replace(each, waiting=self._waiting(each, assessor)) for each in queries]
        return Study(
            study["id"], name, study["depth"], methods, queries, outside, assessor, study["uid"]
        )

    def add_query(self, study_name: str, name: str, search: Search, description: str = "") -> None:
        """Run every method of the study on the search's examples, words and filter."""
        study, name = self.load(study_name), checked_name(name)
        # Label files take no heed of letter case, so the export would merge such queries.
        if any(query.name.casefold() == name.casefold() for query in study.queries):
            raise MorelikeError(f'This study already has a query called "{name}".')
        pooled = self._pooled(StudyQuery(0, name, {}, {}), search, study.methods, study.depth)
        with self._work.transaction() as connection:
            _require_unchanged(connection, study)
            connection.execute(
                "INSERT INTO study_queries (study, name, search, runs, records, description) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (study.id, name, self._work.encode(search), *pooled, readable(description).strip()),
            )

    def describe(self, query: StudyQuery, description: str) -> None:
        """Tell assessors what counts as relevant."""
        with self._work.transaction() as connection:
            row = readable(description).strip(), self._id_now(query)
            connection.execute("UPDATE study_queries SET description = ? WHERE id = ?", row)

    def set_assessor(self, study_name: str, name: str, rename: bool = False) -> None:
        """Judge under this name from now on. With `rename`, the judgements so far take it too."""
        name = checked_name(name)
        with self._work.transaction() as connection:
            study = self.load(study_name)
            if rename and study.assessor not in (name, UNNAMED):
                # Under two names, whoever has an earlier file would count them twice.
                raise MorelikeError(f'Your judgements already carry the name "{study.assessor}".')
            if rename and name != study.assessor and name in study.assessors:
                raise MorelikeError(f'"{name}" is another assessor of this study.')
            connection.execute("UPDATE studies SET assessor = ? WHERE id = ?", (name, study.id))
            rows = [(name, study.assessor, query.id) for query in study.queries if rename]
            update = "UPDATE judgements SET assessor = ? WHERE (assessor, query) = (?, ?)"
            connection.executemany(update, rows)

    def add_run(self, study_name: str, name: str, rankings: Mapping[int, Sequence[Photo]]) -> None:
        """Pool another system's results, given by the queries' ids."""
        study, name = self.load(study_name), checked_name(name)
        if name in study.systems:
            raise MorelikeError(f'This study already has a run called "{name}".')
        rows = []
        for query in study.queries:
            run = self._keys(query, rankings.get(query.id, ())[: study.depth])
            rows.append((json.dumps(query.runs | {name: run}), query.id))
        with self._work.transaction() as connection:
            _require_unchanged(connection, study)
            connection.executemany("UPDATE study_queries SET runs = ? WHERE id = ?", rows)
            written = written_methods(study.methods, [*study.outside, name])
            connection.execute("UPDATE studies SET methods = ? WHERE id = ?", (written, study.id))

    def add_method(self, study_name: str, method: str | Setup) -> None:
        """Run one more method on every query. Only photos new to a pool need judging."""
        study, setup = self.load(study_name), Setup.read(method)
        if setup in study.methods.values() or str(setup) in study.outside:
            raise MorelikeError(f"This study already has the method {setup}.")
        methods = by_name([*study.methods.values(), setup])
        added = {name: each for name, each in methods.items() if name not in study.methods}
        written = written_methods(methods, study.outside)
        rows = [
            (*self._pooled(query, self.search_of(query), added, study.depth), query.id)
            for query in study.queries
        ]
        with self._work.transaction() as connection:
            _require_unchanged(connection, study)
            connection.executemany(
                "UPDATE study_queries SET runs = ?, records = ? WHERE id = ?", rows
            )
            connection.execute("UPDATE studies SET methods = ? WHERE id = ?", (written, study.id))

    def cases(self, study: Study, to_settle: bool = False) -> list[Case]:
        """The pools, or the disputed photos, less those that have left the collection."""
        cases, assessor = [], SETTLED if to_settle else study.assessor
        for query in study.queries:
            search = self.search_of(query)
            for key in query.disputed if to_settle else query.pool:
                if photo := self._find(key):
                    cases.append(Case(query, search, key, photo, assessor))
        return cases

    def judge(self, case: Case, grade: int) -> None:
        if grade not in range(len(GRADES)):
            raise MorelikeError(f"A grade is 0, 1 or 2, not {grade!r}.")
        with self._work.transaction() as connection:
            if key := self._key_now(connection, case):
                row = self._id_now(case.query), key, grade, case.assessor
                connection.execute("INSERT OR REPLACE INTO judgements VALUES (?, ?, ?, ?)", row)

    def photo_name(self, key: str) -> str:
        """Where a pooled photo is now or, if it is gone, where it was."""
        return (self._find(key) or decode_ref(key)).relative

    def search_of(self, query: StudyQuery) -> Search:
        with self._work.reading() as connection:
            statement = "SELECT search FROM study_queries WHERE id = ?"
            (text,) = connection.execute(statement, (self._id_now(query),)).fetchone()
        return self._work.decode(text)

    def remove_queries(self, queries: Sequence[StudyQuery]) -> None:
        with self._work.deleting() as connection:
            ids = [(self._id_now(query),) for query in queries]
            connection.executemany("DELETE FROM judgements WHERE query = ?", ids)
            connection.executemany("DELETE FROM study_queries WHERE id = ?", ids)

    def delete(self, name: str) -> None:
        with self._work.deleting() as connection:
            self.remove_queries(self.load(name).queries)
            connection.execute("DELETE FROM studies WHERE name = ?", (name,))

    def _key_now(self, connection: sqlite3.Connection, case: Case) -> str | None:
        """Removing a folder since the case was read may have erased its photo, or renamed it."""
        id = self._id_now(case.query)
        row = connection.execute("SELECT runs FROM study_queries WHERE id = ?", (id,))
        pool = {key for (runs,) in row for key in pool_of(json.loads(runs))}
        if case.key in pool:
            return case.key
        photo = self._find(case.key)
        return next((key for key in pool if photo and self._find(key) == photo), None)

    def _id_now(self, query: StudyQuery) -> int | None:
        return self._work.after_merge(query.origin, "query", query.id)

    def _find(self, key: str) -> Photo | None:
        return self._collection.find(decode_ref(key))

    def _waiting(self, query: StudyQuery, assessor: str) -> int:
        judged = query.by_assessor.get(assessor, ())
        return sum(key not in judged and bool(self._find(key)) for key in query.pool)

    def _keys(self, query: StudyQuery, photos: Iterable[Photo]) -> list[str]:
        """A photo that has moved since it was pooled keeps its key, and so its judgements."""
        keys = {self._find(key): key for key in query.pool}
        return [keys.get(photo) or encode_ref(photo.ref) for photo in photos]

    def _pooled(
        self, query: StudyQuery, search: Search, methods: Mapping[str, Setup], depth: int
    ) -> tuple[str, str]:
        """The query's runs and records with these methods' added, as they are stored."""
        collection, runs, records = self._collection, dict(query.runs), dict(query.records)
        words = bool(search.text or search.unlike_text)
        pictures = any(isinstance(each, Picture) for each in (*search.like, *search.unlike))
        before = Provenance.of(collection, methods.values(), words, pictures)
        for name, setup in methods.items():
            hits = replace(search, **setup.ranking_options).run(collection, limit=depth)
            runs[name] = self._keys(query, (hit.photo for hit in hits))
            made = Provenance.of(collection, [setup], words, pictures)
            records[name] = RunRecord(hits.explanation.selector, made)
        before.require_same(Provenance.of(collection, methods.values(), words, pictures))
        return json.dumps(runs), written_records(records)


def written_methods(methods: Mapping[str, Setup], outside: Sequence[str]) -> str:
    ours = [to_settings(Search(**s.ranking_options)) | {"title": s.name} for s in methods.values()]
    return json.dumps([*ours, *({"outside": name} for name in outside)])


def read_methods(written: str) -> tuple[dict[str, Setup], list[str]]:
    entries = json.loads(written)
    setups = (
        replace(Setup.of(from_settings(each)), name=each.get("title"))
        for each in entries
        if "outside" not in each
    )
    outside = [each["outside"] for each in entries if "outside" in each]
    return by_name(dict.fromkeys(setups)), outside


def written_records(records: Mapping[str, RunRecord]) -> str:
    return json.dumps({name: [each.scorer, asdict(each.made)] for name, each in records.items()})


def read_records(written: str) -> dict[str, RunRecord]:
    try:
        records = json.loads(written).items()
        return {name: RunRecord(scorer, Provenance(**made)) for name, (scorer, made) in records}
    except (ValueError, TypeError):  # damage here must not cost the judgements
        return {}


def _require_unchanged(connection: sqlite3.Connection, study: Study) -> None:
    """Another window may have added a method or a query, which would then lack a run."""
    row = connection.execute("SELECT methods FROM studies WHERE id = ?", (study.id,)).fetchone()
    ids = connection.execute("SELECT id FROM study_queries WHERE study = ?", (study.id,))
    known, systems = {query.id for query in study.queries}, (study.methods, study.outside)
    if not row or read_methods(row[0]) != systems or {id for (id,) in ids} - known:
        raise MorelikeError("The study was changed in the meantime. Try again.")


def _grades(connection: sqlite3.Connection, query: int) -> dict[str, dict[str, int]]:
    grades: dict[str, dict[str, int]] = {}
    for row in select(connection, "judgements WHERE query = ?", query):
        grades.setdefault(row["assessor"], {})[row["photo"]] = row["relevant"]
    return grades
