"""Studies: queries and methods whose best results are pooled, for a person to judge blind."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from xxhash import xxh3_64_intdigest

from ...features.errors import MorelikeError
from ..photos import Photo, PhotoRef
from ..work.search import Search
from ..work.settings import from_settings, to_settings
from ..work.store import checked_name
from .setups import Setup

if TYPE_CHECKING:
    from ..collection import Collection

MAX_DEPTH = 1000

# A photo in a pool is known by its reference as it was when first pooled, written as JSON.
Runs = dict[str, list[str]]


@dataclass(frozen=True)
class StudyQuery:
    """`runs` has each method's results as they were when the query or the method was added."""

    id: int
    name: str
    runs: Runs
    verdicts: dict[str, bool]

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


class Case(NamedTuple):
    """One photo to judge for one query."""

    query: StudyQuery
    search: Search
    key: str
    photo: Photo


class Studies:
    """A collection's studies. Each call is on disk when it returns."""

    def __init__(self, collection: "Collection") -> None:
        self._collection, self._work = collection, collection.work

    def names(self) -> list[str]:
        with self._work.transaction() as connection:
            return [name for (name,) in connection.execute("SELECT name FROM studies ORDER BY id")]

    def create(self, name: str, methods: Sequence[str | Setup], depth: int = 20) -> Study:
        name = checked_name(name)
        if not methods or not 1 <= depth <= MAX_DEPTH:
            raise MorelikeError(f"A study needs a method, and a depth from 1 to {MAX_DEPTH:,}.")
        with self._work.transaction() as connection:
            if name in self.names():
                raise MorelikeError(f'There is already a study called "{name}".')
            row = name, depth, _written(list(map(Setup.read, methods)))
            connection.execute("INSERT INTO studies (name, depth, methods) VALUES (?, ?, ?)", row)
            return self.load(name)

    def load(self, name: str) -> Study:
        with self._work.transaction() as connection:
            statement = "SELECT id, depth, methods FROM studies WHERE name = ?"
            if not (row := connection.execute(statement, (name,)).fetchone()):
                raise MorelikeError(f'There is no study called "{name}".')
            setups = [Setup.of(from_settings(each)) for each in json.loads(row[2])]
            statement = "SELECT id, name, runs FROM study_queries WHERE study = ? ORDER BY id"
            queries = [
                StudyQuery(id, title, json.loads(runs), _verdicts(connection, id))
                for id, title, runs in connection.execute(statement, (row[0],)).fetchall()
            ]
        return Study(row[0], name, row[1], {str(setup): setup for setup in setups}, queries)

    def add_query(self, study_name: str, name: str, search: Search) -> None:
        """Run every method of the study on the search's examples, words and filter."""
        study, name = self.load(study_name), checked_name(name)
        if any(query.name == name for query in study.queries):
            raise MorelikeError(f'This study already has a query called "{name}".')
        runs = self._pooled({}, search, study.methods, study.depth)
        with self._work.transaction() as connection:
            connection.execute(
                "INSERT INTO study_queries (study, name, search, runs) VALUES (?, ?, ?, ?)",
                (study.id, name, self._work.encode(search), json.dumps(runs)),
            )

    def add_method(self, study_name: str, method: str | Setup) -> None:
        """Run one more method on every query. Only photos new to a pool need judging."""
        study, setup = self.load(study_name), Setup.read(method)
        if str(setup) in study.methods:
            raise MorelikeError(f"This study already has the method {setup}.")
        added = {str(setup): setup}
        rows = [
            (
                json.dumps(self._pooled(query.runs, self._search(query), added, study.depth)),
                query.id,
            )
            for query in study.queries
        ]
        with self._work.transaction() as connection:
            connection.executemany("UPDATE study_queries SET runs = ? WHERE id = ?", rows)
            methods = _written([*study.methods.values(), setup])
            connection.execute("UPDATE studies SET methods = ? WHERE id = ?", (methods, study.id))

    def cases(self, study: Study) -> list[Case]:
        """The pools, query by query, less the photos that have left the collection."""
        cases = []
        for query in study.queries:
            search = self._search(query)
            cases += [Case(query, search, k, photo) for k in query.pool if (photo := self._find(k))]
        return cases

    def judge(self, case: Case, relevant: bool) -> None:
        with self._work.transaction() as connection:
            row = case.query.id, case.key, relevant
            connection.execute("INSERT OR REPLACE INTO judgements VALUES (?, ?, ?)", row)

    def photo_name(self, key: str) -> str:
        """Where a pooled photo is now or, if it is gone, where it was."""
        return (self._find(key) or PhotoRef(*json.loads(key))).relative

    def remove_queries(self, queries: Sequence[StudyQuery]) -> None:
        with self._work.transaction() as connection:
            ids = [(query.id,) for query in queries]
            connection.executemany("DELETE FROM judgements WHERE query = ?", ids)
            connection.executemany("DELETE FROM study_queries WHERE id = ?", ids)
            self._work.drop_unused()

    def delete(self, name: str) -> None:
        with self._work.transaction() as connection:
            self.remove_queries(self.load(name).queries)
            connection.execute("DELETE FROM studies WHERE name = ?", (name,))

    def _find(self, key: str) -> Photo | None:
        return self._collection.find(PhotoRef(*json.loads(key)))

    def _search(self, query: StudyQuery) -> Search:
        with self._work.transaction() as connection:
            statement = "SELECT search FROM study_queries WHERE id = ?"
            return self._work.decode(connection.execute(statement, (query.id,)).fetchone()[0])

    def _pooled(self, runs: Runs, search: Search, methods: Mapping[str, Setup], depth: int) -> Runs:
        # A photo that has moved since it was pooled keeps its key, and so its judgement.
        keys = {self._find(key): key for run in runs.values() for key in run}
        return runs | {
            name: [
                keys.get(hit.photo) or json.dumps(astuple(hit.photo.ref))
                for hit in replace(search, **setup.ranking_options).run(
                    self._collection, limit=depth
                )
            ]
            for name, setup in methods.items()
        }


def _written(setups: Sequence[Setup]) -> str:
    return json.dumps([to_settings(Search(**setup.ranking_options)) for setup in setups])


def _verdicts(connection: sqlite3.Connection, query: int) -> dict[str, bool]:
    rows = connection.execute("SELECT photo, relevant FROM judgements WHERE query = ?", (query,))
    return {key: bool(relevant) for key, relevant in rows}
