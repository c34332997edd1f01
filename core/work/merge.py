"""Copies one collection's saved work into another's. What is there already is not copied twice."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import astuple
from datetime import datetime
from functools import cache
from itertools import count
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from ..photos import PhotoRef
from ..rows import Row, insert, select
from ..text import readable, unused_name
from . import members
from .codec import SIDES, as_text, rewrite_search, stored_marks, stored_searches
from .database import work_file
from .filter_folders import place_of
from .refs import decode_ref, encode_ref
from .under_way import latest_searches


class Translation(NamedTuple):
    """From the source's photos to the target's."""

    ref: Callable[[PhotoRef], PhotoRef]
    origin: str  # the source's id
    catalogues: tuple[str, str]  # the source's and the target's
    file_ids: dict[int, int]


def copy_work(
    source: sqlite3.Connection, target: sqlite3.Connection, translation: Translation, name: str
) -> list[str]:
    """Return a sentence for each piece that has another name or place. `name` is the source's."""
    copy = _Copy(source, target, translation, readable(name))
    copy.albums()
    copy.history(copy.search_under_way())
    copy.studies()
    copy.erasures()
    copy.note_new_names()
    return copy.changes


def move_filters(index: Path, old: Path, new: Path) -> None:
    """Point the stored searches' folder filters at a root's new place."""
    with closing(work_file(index)) as file, file.transaction() as db:
        for table, row, search in stored_searches(db):
            folder = place_of(search)["folder"]
            if folder and Path(folder).is_relative_to(old):
                search["where"]["folder"] = (new / Path(folder).relative_to(old)).as_posix()
                rewrite_search(db, table, row, search)


def move_damaged_files(source: Path, target: Path) -> None:
    """They may hold work that a repair could not read."""
    for path in source.glob("work.damaged-*"):
        names = (target / f"work.damaged-{number}" for number in count(1))
        path.rename(next(name for name in names if not name.exists()))


class _Copy:
    def __init__(
        self,
        source: sqlite3.Connection,
        target: sqlite3.Connection,
        translation: Translation,
        name: str,
    ) -> None:
        self._source, self._target, self._name = source, target, name
        self._translation, self._translate = translation, cache(translation.ref)
        self._examples = {row["id"]: self._example(row) for row in select(source, "examples")}
        self._saved_as: dict[str, str] = {}
        self._query_ids: dict[int, int] = {}
        self.changes: list[str] = []

    def albums(self) -> None:
        known = {
            row["name"]: (row["search"], _members(self._target, row["name"], lambda ref: ref))
            for row in select(self._target, "saved")
        }
        for row in map(self._with_search, select(self._source, "saved")):
            content = row["search"], _members(self._source, row["name"], self._translate)
            name = self._name_for("album", row["name"], content, known)
            self._saved_as[row["name"]] = name
            if name not in known:
                known[name] = content
                insert(self._target, "saved", row | {"name": name})
                for belongs in (False, True):
                    refs = (ref for ref, its_side in content[1] if its_side == belongs)
                    members.put(self._target, name, refs, belongs)

    def search_under_way(self) -> list[Row]:
        """Only one can be. If the target has its own, return ours as entries for the history."""
        rounds = [self._with_search(row) for row in select(self._source, "rounds ORDER BY 1")]
        about = next(select(self._source, "under_way"), {})
        theirs = list(select(self._target, "rounds ORDER BY 1"))
        if rounds == theirs or not any(map(_has_marks, rounds)):
            return []
        if any(map(_has_marks, theirs)):
            self.changes.append(f'The search under way in "{self._name}" is in the history.')
            now, writer = datetime.now().isoformat(timespec="seconds"), about.get("writer")
            latest = filter(_has_marks, latest_searches(rounds, about.get("shown", len(rounds))))
            return [{"made": now, "search": row["search"], "writer": writer} for row in latest]
        for table in ("rounds", "under_way"):
            self._target.execute(f"DELETE FROM {table}")
        for row in rounds:
            insert(self._target, "rounds", row)
        if about:
            insert(self._target, "under_way", about | {"saved": self._saved_as.get(about["saved"])})
        return []

    def history(self, more: list[Row]) -> None:
        """Both histories as one, by date."""
        ours = map(self._with_search, select(self._source, "history ORDER BY id"))
        entries = [*select(self._target, "history ORDER BY id"), *ours, *more]
        entries.sort(key=itemgetter("made"))
        latest = {(row["search"], row["writer"]): row for row in entries}
        self._target.execute("DELETE FROM history")
        for row in sorted(latest.values(), key=itemgetter("made")):
            insert(self._target, "history", _without(row, "id"))

    def erasures(self) -> None:
        """Of photos only: the ids of the source's examples mean nothing in the target."""
        known = list(select(self._target, "erased"))
        for row in select(self._source, "erased WHERE catalogue != ''"):
            if row not in known:
                insert(self._target, "erased", row)

    def note_new_names(self) -> None:
        """So that a window which read from the source, or from one it took in, can go on."""
        now: dict[str, dict[Any, Any]] = {"saved": self._saved_as, "query": self._query_ids}
        rows = [(self._translation.origin, kind, old, old) for kind in now for old in now[kind]]
        rows += self._source.execute("SELECT origin, kind, old, new FROM merged")
        self._target.executemany(
            "INSERT OR REPLACE INTO merged VALUES (?, ?, ?, ?)",
            [
                (origin, kind, old, now[kind][in_source])
                for origin, kind, old, in_source in rows
                if in_source in now[kind]
            ],
        )

    def studies(self) -> None:
        for study in select(self._source, "studies ORDER BY id"):
            queries = [self._query(*each) for each in _queries(self._source, study["id"])]
            old_ids = _query_ids(self._source, study["name"])
            study = _without(study, "id")
            known = {
                row["name"]: (_without(row, "id", "name", "uid"), _queries(self._target, row["id"]))
                for row in select(self._target, "studies")
            }
            content = (_without(study, "name", "uid"), queries)
            name = self._name_for("study", study["name"], content, known)
            if name not in known:
                id = insert(self._target, "studies", study | {"name": name})
                for query, judgements in queries:
                    query_id = insert(self._target, "study_queries", query | {"study": id})
                    for judgement in judgements:
                        insert(self._target, "judgements", judgement | {"query": query_id})
            self._query_ids.update(zip(old_ids, _query_ids(self._target, name), strict=True))

    def _query(self, query: Row, judgements: list[Row]) -> tuple[Row, list[Row]]:
        """A study's query and judgements, naming the target's photos."""
        runs: dict[str, list[str]] = json.loads(query["runs"])
        pooled = [key for run in runs.values() for key in run]
        keys: dict[str, str] = {}
        used: set[str] = set()
        for key in dict.fromkeys([*pooled, *(row["photo"] for row in judgements)]):
            new = encode_ref(self._translate(decode_ref(key)))
            keys[key] = key if new in used else new  # two judgements must stay two
            used.add(new)
        runs = {method: [keys[key] for key in run] for method, run in runs.items()}
        judgements = [row | {"photo": keys[row["photo"]]} for row in judgements]
        query = self._with_search(query) | {"runs": json.dumps(runs)}
        return query, sorted(judgements, key=itemgetter("photo", "assessor"))

    def _name_for(self, kind: str, name: str, content: object, known: dict[str, Any]) -> str:
        """The first name that is free, or that this very content has."""
        taken = {each for each, its_content in known.items() if its_content != content}
        if name not in taken:
            return name
        new_name = unused_name(f"{name} ({self._name})", taken)
        self.changes.append(f'The {kind} "{name}" of "{self._name}" is now "{new_name}".')
        return new_name

    def _example(self, row: Row) -> int:
        identity = json.loads(row["identity"])
        for field in identity.keys() & {"photo", "source"}:
            identity[field] = astuple(self._translate(PhotoRef(*identity[field])))
        row = _without(row, "id") | {"identity": json.dumps(identity)}
        same = next(select(self._target, "examples WHERE identity = ?", row["identity"]), None)
        return same["id"] if same else insert(self._target, "examples", row)

    def _with_search(self, row: Row) -> Row:
        search = json.loads(row["search"])
        for side in SIDES:
            search[side] = [self._examples[id] for id in search[side] if id in self._examples]
        (old, new), ids = self._translation.catalogues, self._translation.file_ids
        if (landmarks := search.get("landmarks")) and landmarks[0] == old:
            search["landmarks"] = [new, [[ids[id], up] for id, up in landmarks[1] if id in ids]]
        for field in ("album", "not_album"):
            if name := (search.get("where") or {}).get(field):
                search["where"][field] = self._saved_as.get(name, name)
        return row | {"search": as_text(search)}


def _members(
    db: sqlite3.Connection, album: str, translate: Callable[[PhotoRef], PhotoRef]
) -> set[tuple[PhotoRef, bool]]:
    rows = select(db, "album_photos WHERE album = ?", album)
    return {(translate(decode_ref(row["photo"])), bool(row["belongs"])) for row in rows}


def _queries(db: sqlite3.Connection, study: int) -> list[tuple[Row, list[Row]]]:
    """Each query with its judgements, and without the ids that tie them together."""
    judged = "judgements WHERE query = ? ORDER BY photo, assessor"
    return [
        (
            _without(query, "id", "study"),
            [_without(row, "query") for row in select(db, judged, query["id"])],
        )
        for query in select(db, "study_queries WHERE study = ? ORDER BY id", study)
    ]


def _query_ids(db: sqlite3.Connection, study: str) -> list[int]:
    query = "study_queries WHERE study = (SELECT id FROM studies WHERE name = ?) ORDER BY id"
    return [row["id"] for row in select(db, query, study)]


def _has_marks(row: Row) -> bool:
    return bool(stored_marks(row["search"]))


def _without(row: Row, *columns: str) -> Row:
    return {column: value for column, value in row.items() if column not in columns}
