"""Studies: queries and methods whose best results are pooled, for a person to judge blind."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from xxhash import xxh3_64_intdigest

from ...features.errors import MorelikeError
from ..photos import Photo, PhotoRef, Picture
from ..work.search import Search
from ..work.settings import from_settings, to_settings
from ..work.store import checked_name
from .provenance import Provenance
from .setups import Setup, by_name

if TYPE_CHECKING:
    from ..collection import Collection

MAX_DEPTH = 1000

# A photo in a pool is known by its reference as it was when first pooled, written as JSON.
Runs = dict[str, list[str]]


class RunRecord(NamedTuple):
    """How one method's results for one query were made."""

    scorer: str
    made: Provenance


@dataclass(frozen=True)
class StudyQuery:
    """`runs` has each method's results as they were when the query or the method was added.

    Morelike 0.1.0 kept no `records`. `waiting` counts the pooled photos that are still to be
    judged, which those that have left the collection are not.
    """

    id: int
    name: str
    runs: Runs
    verdicts: dict[str, bool]
    records: dict[str, RunRecord] = field(default_factory=dict)
    waiting: int = 0
    origin: str = field(default="", compare=False)  # the collection in which `id` holds

    @property
    def pool(self) -> list[str]:
        """Each photo once, in an order that tells nothing of methods or ranks."""
        keys = {key for run in self.runs.values() for key in run}
        return sorted(keys, key=lambda key: xxh3_64_intdigest(key.encode(), self.id))


@dataclass(frozen=True)
class Study:
    id: int
    name: str
    depth: int
    methods: dict[str, Setup]
    queries: list[StudyQuery]

    @property
    def waiting(self) -> int:
        return sum(query.waiting for query in self.queries)


class Case(NamedTuple):
    """One photo to judge for one query."""

    query: StudyQuery
    search: Search
    key: str
    photo: Photo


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
            row = name, depth, _written(by_name(methods))
            connection.execute("INSERT INTO studies (name, depth, methods) VALUES (?, ?, ?)", row)
            return self.load(name)

    def load(self, name: str) -> Study:
        with self._work.reading() as connection:
            statement = "SELECT id, depth, methods FROM studies WHERE name = ?"
            if not (row := connection.execute(statement, (name,)).fetchone()):
                raise MorelikeError(f'There is no study called "{name}".')
            statement = (
                "SELECT id, name, runs, records FROM study_queries WHERE study = ? ORDER BY id"
            )
            queries = [
                StudyQuery(id, title, json.loads(runs), _verdicts(connection, id), _records(made))
                for id, title, runs, made in connection.execute(statement, (row[0],)).fetchall()
            ]
            origin = self._work.origin
        queries = [replace(each, waiting=self._waiting(each), origin=origin) for each in queries]
        return Study(row[0], name, row[1], _setups(row[2]), queries)

    def add_query(self, study_name: str, name: str, search: Search) -> None:
        """Run every method of the study on the search's examples, words and filter."""
        study, name = self.load(study_name), checked_name(name)
        # Label files take no heed of letter case, so the export would merge such queries.
        if any(query.name.casefold() == name.casefold() for query in study.queries):
            raise MorelikeError(f'This study already has a query called "{name}".')
        pooled = self._pooled(StudyQuery(0, name, {}, {}), search, study.methods, study.depth)
        with self._work.transaction() as connection:
            _require_unchanged(connection, study)
            connection.execute(
                "INSERT INTO study_queries (study, name, search, runs, records) "
                "VALUES (?, ?, ?, ?, ?)",
                (study.id, name, self._work.encode(search), *pooled),
            )

    def add_method(self, study_name: str, method: str | Setup) -> None:
        """Run one more method on every query. Only photos new to a pool need judging."""
        study, setup = self.load(study_name), Setup.read(method)
        if setup in study.methods.values():
            raise MorelikeError(f"This study already has the method {setup}.")
        methods = by_name([*study.methods.values(), setup])
        added = {name: each for name, each in methods.items() if name not in study.methods}
        written = _written(methods)
        rows = [
            (*self._pooled(query, self._search(query), added, study.depth), query.id)
            for query in study.queries
        ]
        with self._work.transaction() as connection:
            _require_unchanged(connection, study)
            connection.executemany(
                "UPDATE study_queries SET runs = ?, records = ? WHERE id = ?", rows
            )
            connection.execute("UPDATE studies SET methods = ? WHERE id = ?", (written, study.id))

    def cases(self, study: Study) -> list[Case]:
        """The pools, query by query, less the photos that have left the collection."""
        cases = []
        for query in study.queries:
            search = self._search(query)
            cases += [Case(query, search, k, photo) for k in query.pool if (photo := self._find(k))]
        return cases

    def judge(self, case: Case, relevant: bool) -> None:
        with self._work.transaction() as connection:
            if key := self._key_now(connection, case):
                row = self._id_now(case.query), key, relevant
                connection.execute("INSERT OR REPLACE INTO judgements VALUES (?, ?, ?)", row)

    def photo_name(self, key: str) -> str:
        """Where a pooled photo is now or, if it is gone, where it was."""
        return (self._find(key) or PhotoRef(*json.loads(key))).relative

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
        pool = {key for (runs,) in row for run in json.loads(runs).values() for key in run}
        if case.key in pool:
            return case.key
        photo = self._find(case.key)
        return next((key for key in pool if photo and self._find(key) == photo), None)

    def _id_now(self, query: StudyQuery) -> int | None:
        return self._work.after_merge(query.origin, "query", query.id)

    def _find(self, key: str) -> Photo | None:
        return self._collection.find(PhotoRef(*json.loads(key)))

    def _search(self, query: StudyQuery) -> Search:
        with self._work.reading() as connection:
            statement = "SELECT search FROM study_queries WHERE id = ?"
            (text,) = connection.execute(statement, (self._id_now(query),)).fetchone()
        return self._work.decode(text)

    def _waiting(self, query: StudyQuery) -> int:
        return sum(key not in query.verdicts and bool(self._find(key)) for key in query.pool)

    def _pooled(
        self, query: StudyQuery, search: Search, methods: Mapping[str, Setup], depth: int
    ) -> tuple[str, str]:
        """The query's runs and records with these methods' added, as they are stored."""
        collection, runs, records = self._collection, dict(query.runs), dict(query.records)
        words = bool(search.text or search.unlike_text)
        pictures = any(isinstance(each, Picture) for each in (*search.like, *search.unlike))
        before = Provenance.of(collection, methods.values(), words, pictures)
        # A photo that has moved since it was pooled keeps its key, and so its judgement.
        keys = {self._find(key): key for key in query.pool}
        for name, setup in methods.items():
            hits = replace(search, **setup.ranking_options).run(collection, limit=depth)
            runs[name] = [keys.get(hit.photo) or json.dumps(astuple(hit.photo.ref)) for hit in hits]
            made = Provenance.of(collection, [setup], words, pictures)
            records[name] = RunRecord(hits.explanation.selector, made)
        before.require_same(Provenance.of(collection, methods.values(), words, pictures))
        stored = {name: [record.scorer, asdict(record.made)] for name, record in records.items()}
        return json.dumps(runs), json.dumps(stored)


def _written(methods: Mapping[str, Setup]) -> str:
    return json.dumps(
        [
            to_settings(Search(**setup.ranking_options)) | {"title": setup.name}
            for setup in methods.values()
        ]
    )


def _setups(written: str) -> dict[str, Setup]:
    setups = (
        replace(Setup.of(from_settings(each)), name=each.get("title"))
        for each in json.loads(written)
    )
    return by_name(dict.fromkeys(setups))


def _records(written: str) -> dict[str, RunRecord]:
    try:
        records = json.loads(written).items()
        return {name: RunRecord(scorer, Provenance(**made)) for name, (scorer, made) in records}
    except (ValueError, TypeError):  # damage here must not cost the judgements
        return {}


def _require_unchanged(connection: sqlite3.Connection, study: Study) -> None:
    """Another window may have added a method or a query, which would then lack a run."""
    row = connection.execute("SELECT methods FROM studies WHERE id = ?", (study.id,)).fetchone()
    ids = connection.execute("SELECT id FROM study_queries WHERE study = ?", (study.id,))
    known = {query.id for query in study.queries}
    if not row or _setups(row[0]) != study.methods or {id for (id,) in ids} - known:
        raise MorelikeError("The study was changed in the meantime. Try again.")


def _verdicts(connection: sqlite3.Connection, query: int) -> dict[str, bool]:
    rows = connection.execute("SELECT photo, relevant FROM judgements WHERE query = ?", (query,))
    return {key: bool(relevant) for key, relevant in rows}
