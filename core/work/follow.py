"""Keeps the saved work in step with the index: moved photos are noted, removed ones erased."""

import json
import sqlite3
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...features.errors import MorelikeError
from ..library.reading.removal import Removal
from ..migrations import Fields
from ..photos import Photo, PhotoRef
from ..text import counted
from . import members
from .codec import MARK_FIELDS, SIDES, SearchCodec, as_text, rewrite_search, stored_searches
from .database import WorkFile
from .erased import EXAMPLE_ROWS, Erased, note_erased
from .examples import Identity
from .filter_folders import NO_PLACE, place_of, with_place
from .photo_source import PhotoSource
from .refs import decode_ref, encode_ref, pool_of
from .schema import SEARCH_TABLES

PART_PREFIX = "Part of "  # starts the name of a picture that was cut from a photo


class Changes:
    """What must change in the saved work. Finding that out writes nothing and holds no lock.

    Without a `removal`, it erases only what an earlier one missed by being killed.
    """

    def __init__(
        self, collection: PhotoSource, file: WorkFile, codec: SearchCodec, removal: Removal | None
    ) -> None:
        self._collection, self._file, self._codec = collection, file, codec
        self._removal = removal
        with file.reading() as connection:
            self._path, self._erased = file.path, Erased(connection)
            examples = connection.execute("SELECT id, identity FROM examples").fetchall()
            self._searches = list(stored_searches(connection))
            runs = connection.execute("SELECT runs FROM study_queries").fetchall()
        self._erased_refs: set[PhotoRef] = set()
        self._erased_ids: set[int] = set()
        self._moved: dict[int, tuple[str, bytes | None]] = {}  # a new identity, and thumbnail
        self._keys: dict[str, str | None] = {}  # pooled photos' new keys; None if erased
        self._places: dict[str, Fields] = {}
        self._follow_examples({id: Identity.read(text) for id, text in examples})
        self._follow_pools({key for (text,) in runs for key in pool_of(json.loads(text))})
        self._follow_folders()
        self._members = self._follow_members()

    @property
    def erases(self) -> bool:
        return bool(self._removal or self._erased_ids or self._keys or self._lost_members)

    @property
    def _lost_members(self) -> set[PhotoRef]:
        return {ref for ref, new in self._members.items() if new is None}

    def losses(self) -> list[str]:
        """As in "2 marks in the search under way"."""
        marks: dict[str, set[int]] = {table: set() for table in SEARCH_TABLES}
        saved, filters = [], Counter()
        with self._file.reading() as connection:
            names = dict(connection.execute("SELECT rowid, name FROM saved").fetchall())
            judged = connection.execute("SELECT query, photo FROM judgements").fetchall()
            photos = members.holding(connection, self._lost_members)
        emptied_queries = set()
        for table, row, stored in self._searches:
            lost = {id for side in SIDES for id in stored[side]} & self._erased_ids
            emptied = bool(lost) and _is_empty(self._changed(stored, {}))
            marks[table] |= lost
            if table == "saved" and lost and row in names:
                saved.append(f"{_marks(lost)} in the album “{names[row]}”")
            if table == "study_queries" and emptied:
                emptied_queries.add(row)
            filters[table] += not emptied and self._new_place(stored) is NO_PLACE
        verdicts = sum(q in emptied_queries or not self._keys.get(key, key) for q, key in judged)
        filtered = filters["saved"] + filters["history"] + bool(filters["rounds"])
        losses = [
            marks["rounds"] and f"{_marks(marks['rounds'])} in the search under way",
            *(f"{counted(count)} in the album “{name}”" for name, count in photos.items()),
            *saved,
            marks["history"] and f"{_marks(marks['history'])} in the history",
            marks["study_queries"] and f"{_marks(marks['study_queries'])} in studies' queries",
            verdicts and counted(verdicts, "judgement"),
            filtered and f"the folder filter of {counted(filtered, 'search', 'searches')}",
        ]
        return [loss for loss in losses if isinstance(loss, str)]

    def apply(self) -> None:
        if not (self.erases or self._moved or self._places or self._members):
            return
        with self._file.transaction() as connection:
            if self._file.path != self._path:  # the ids that we read mean other rows there
                raise MorelikeError("This collection has just been merged with another: try again")
            self._file.epoch += 1
            if removal := self._removal:
                note_erased(connection, ((removal.catalogue, *run) for run in removal.id_runs()))
                note_erased(connection, ((r.catalogue, r.id, r.id) for r in self._erased_refs))
                note_erased(connection, ((EXAMPLE_ROWS, id, id) for id in self._erased_ids))
            merged = self._update_examples(connection)
            members.change(connection, self._members)
            self._update_searches(connection, merged)
            if self._keys:
                self._update_pools(connection)
            if removal and removal.root:
                self._update_records(connection, removal.root)
            for tidy in (
                "DELETE FROM judgements WHERE query NOT IN (SELECT id FROM study_queries)",
                "DELETE FROM album_photos WHERE album NOT IN (SELECT name FROM saved)",
                "UPDATE under_way SET saved = NULL WHERE saved NOT IN (SELECT name FROM saved)",
            ):
                connection.execute(tidy)
            self._codec.examples.drop_unused()

    def _follow_examples(self, identities: dict[int, Identity]) -> None:
        for id, identity in identities.items():
            if isinstance(path := identity.source, Path):
                if photo := self._collection.photo(path):  # it has been indexed since
                    identities[id] = identity = replace(identity, source=photo.ref)
                    self._moved[id] = identity.text, None
                elif self._removal and self._removal.takes_path(path):
                    self._erased_ids.add(id)
        photos = self._follow_refs({each.ref for each in identities.values() if each.ref})
        erased_names = {ref.relative.rpartition("/")[2] for ref in self._erased_refs}
        for id, identity in identities.items():
            if (ref := identity.ref) in self._erased_refs:
                self._erased_ids.add(id)
            elif ref and (photo := photos[ref]) and photo.ref != ref:
                edited = identity.is_photo and photo.fingerprint != ref.fingerprint
                thumbnail = self._codec.examples.thumbnail(photo) if edited else None
                self._moved[id] = replace(identity, source=photo.ref).text, thumbnail
            elif self._removal and identity.source is None:  # only its name tells its photo
                name = identity.name.removeprefix(PART_PREFIX)
                if name in erased_names or self._removal.takes_name(name):
                    self._erased_ids.add(id)

    def _follow_pools(self, keys: set[str]) -> None:
        """A judgement hangs on its key, so keys change only when they must."""
        refs = {key: decode_ref(key) for key in keys}
        if not self._removal:
            refs = {key: r for key, r in refs.items() if self._erased.has(r.catalogue, r.id)}
        photos = self._follow_refs(set(refs.values()))
        for key, ref in refs.items():
            if ref in self._erased_refs:
                self._keys[key] = None
            elif (photo := photos[ref]) and photo.ref != ref:
                self._keys[key] = encode_ref(photo.ref)

    def _follow_members(self) -> dict[PhotoRef, PhotoRef | None]:
        """An album may be large, so only photos that are edited, gone or going are looked up."""
        view = self._collection.whereabouts().view
        with self._file.reading() as connection:
            ids, refs = members.read(connection, view)
            if self._removal and len(ids):  # an id within a run has an odd number of edges below
                edges = np.array([(first, last + 1) for first, last in self._removal.id_runs()])
                going = ids[np.sort(edges.ravel()).searchsorted(ids, "right") % 2 == 1]
                refs += members.refs_of(connection, view.epoch, going.tolist())
        return {
            ref: photo and photo.ref
            for ref, photo in self._follow_refs(set(refs)).items()
            if (photo and photo.ref != ref) or ref in self._erased_refs
        }

    def _follow_refs(self, refs: set[PhotoRef]) -> dict[PhotoRef, Photo | None]:
        """The photo that each is to name from now on. Those to erase are noted."""
        photos = self._collection.whereabouts().find_all(refs) if refs else {}
        for ref, photo in photos.items():
            if self._removal and self._removal.takes(ref, photo):
                photos[ref] = photo and self._removal.copy_that_stays(photo)
            elif photo or not self._erased.has(ref.catalogue, ref.id):
                continue
            if not photos[ref]:
                self._erased_refs.add(ref)
        return photos

    def _follow_folders(self) -> None:
        places = (place_of(stored) for _, _, stored in self._searches)
        for text, place in {as_text(each): each for each in places if each["folder"]}.items():
            new = self._codec.folders.place(Path(place["folder"]), place, renew=True)
            if self._removal and new["folder"] and self._removal.empties(Path(new["folder"])):
                new = NO_PLACE
            if new != place:
                self._places[text] = new

    def _new_place(self, stored: Fields) -> Fields | None:
        return self._places.get(as_text(place_of(stored)))

    def _changed(self, stored: Fields, merged: dict[int, int]) -> Fields:
        like, unlike = (
            dict.fromkeys(merged.get(id, id) for id in stored[side] if id not in self._erased_ids)
            for side in SIDES
        )
        stored = stored | {"like": [id for id in like if id not in unlike], "unlike": list(unlike)}
        return with_place(stored, place) if (place := self._new_place(stored)) else stored

    def _update_examples(self, connection: sqlite3.Connection) -> dict[int, int]:
        """Return the rows that give way to another, which has their new identity already."""
        merged = {}
        for id, (identity, thumbnail) in self._moved.items():
            select = "SELECT id FROM examples WHERE identity = ?"
            if twin := connection.execute(select, (identity,)).fetchone():
                merged[id] = twin[0]
            else:
                connection.execute(
                    "UPDATE examples SET identity = ?, thumbnail = coalesce(?, thumbnail) "
                    "WHERE id = ?",
                    (identity, thumbnail, id),
                )
        return merged

    def _update_searches(self, connection: sqlite3.Connection, merged: dict[int, int]) -> None:
        """One that loses its last mark is deleted, unless it is a round or an album with photos."""
        filled = "SELECT album FROM album_photos WHERE belongs"
        query = f"SELECT rowid FROM saved WHERE name IN ({filled})"
        kept = {("saved", row) for (row,) in connection.execute(query)}
        for table, row, stored in stored_searches(connection):
            changed = self._changed(stored, merged)
            is_emptied = _is_empty(changed) and not _is_empty(stored)
            if is_emptied and table != "rounds" and (table, row) not in kept:
                connection.execute(f"DELETE FROM {table} WHERE rowid = ?", (row,))
            elif changed != stored:
                rewrite_search(connection, table, row, changed)

    def _update_pools(self, connection: sqlite3.Connection) -> None:
        for id, text in connection.execute("SELECT id, runs FROM study_queries").fetchall():
            runs = json.loads(text)
            for key in pool_of(runs) & self._keys.keys():
                if new := self._keys[key]:
                    move = "UPDATE OR IGNORE judgements SET photo = ? WHERE (query, photo) = (?, ?)"
                    connection.execute(move, (new, id, key))
                delete = "DELETE FROM judgements WHERE (query, photo) = (?, ?)"
                connection.execute(delete, (id, key))
            for method, run in runs.items():
                runs[method] = [*dict.fromkeys(filter(None, (self._keys.get(k, k) for k in run)))]
            update = "UPDATE study_queries SET runs = ? WHERE id = ?"
            connection.execute(update, (json.dumps(runs), id))

    def _update_records(self, connection: sqlite3.Connection, removed: Path) -> None:
        """A study's records name the collection's folders. Only those that it keeps may stay."""
        kept = {str(root) for root in self._collection.roots if root != removed}
        query = "SELECT id, iif(json_valid(records), records, '{}') FROM study_queries"
        for id, text in connection.execute(query).fetchall():
            records = json.loads(text)
            for _, made in records.values():
                if not kept.issuperset(made["folders"]):
                    made["folders"] = [folder for folder in made["folders"] if folder in kept]
                    names = [Path(folder).name for folder in made["folders"]]
                    made["collection"] = " + ".join([*names, "a former folder"])
            update = "UPDATE study_queries SET records = ? WHERE id = ?"
            connection.execute(update, (json.dumps(records), id))


def _is_empty(stored: Fields) -> bool:
    return not any(stored.get(name) for name in MARK_FIELDS)


def _marks(ids: set[int]) -> str:
    return counted(len(ids), "mark")
