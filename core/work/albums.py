"""Albums: saved searches that also hold photos, and suggest new ones."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...features.errors import MorelikeError
from ..library.reading.index_view import IndexView
from ..library.reading.passing import with_their_shots
from ..library.reading.subset import subset_of
from ..options import RankingOptions
from ..photos import Photo, PhotoRef, Picture
from ..text import readable
from . import members
from .database import checked_name
from .erased import Erased
from .photo_source import PhotoSource
from .search import Mark, Search

if TYPE_CHECKING:
    from .store import Work

MAX_LEARNED_AT_ONCE, MAX_MARKS = 200, 2000  # each mark keeps a thumbnail
STAND_IN_LIKES = 24  # photos of an album that serve as likes while it has hardly any


class NoSuchAlbum(MorelikeError):
    def __init__(self, name: str) -> None:
        super().__init__(f'There is no album called "{name}"')


@dataclass(frozen=True)
class Album:
    name: str
    count: int  # of stacks, as the window shows them
    cover: Photo | None
    missing: int  # photos that are gone from the collection. They rejoin if they return


class _Contents(NamedTuple):
    search: Search
    ids: NDArray[np.int64]
    turned_down: NDArray[np.int64]
    missing: int
    first_new: int  # files from this id on came after the album


class Albums:
    """`work.save`, `rename` and `delete` act on albums too."""

    def __init__(self, work: "Work", collection: PhotoSource) -> None:
        self._work, self._collection = work, collection

    def names(self) -> list[str]:
        return sorted(self._work.saved_names(), key=str.casefold)

    def get(self, name: str) -> Album:
        view = self._view()
        contents = self._contents(name, view)
        ids, liked = contents.ids, [each.id for each in _photos(contents.search.like)]
        count = len(np.unique(subset_of(view, None, stacked=True).groups_of(ids)))
        first = [*(id for id in liked if id in ids), *ids[:1].tolist()][:1]
        return Album(name, count, next(iter(view.photos(first)), None), contents.missing)

    def photos(self, name: str) -> list[Photo]:
        """Newest first. Offline photos are among them."""
        view = self._view()
        ids = self.file_ids(name, view)
        return view.photos(ids[np.argsort(-view.files.date[ids], kind="stable")].tolist())

    def search(self, name: str) -> Search:
        """Its marks. If it was made without any, some of its photos stand in as likes."""
        view = self._view()
        contents = self._contents(name, view)
        return _with_likes(contents, view) if contents.search.is_empty else contents.search

    def file_ids(self, name: str, view: IndexView) -> NDArray[np.int64]:
        return self._contents(name, view).ids

    def keywords(self, among: Iterable[Photo] | None = None) -> dict[Photo, list[str]]:
        """The albums' names for each of their photos, with its copies and its shot's versions."""
        view, names = self._view(), {}
        wanted = (
            view.files.live if among is None else with_their_shots(view, self._ids_now(among, view))
        )
        for name in self.names():
            ids = np.flatnonzero(with_their_shots(view, self.file_ids(name, view)) & wanted)
            for photo in view.photos(ids.tolist()):
                names.setdefault(photo, []).append(name)
        return names

    def add(self, name: str, photos: Iterable[Photo], learn: bool = False) -> None:
        """The album is made if need be. With `learn`, the photos also become likes."""
        name, photos = checked_name(name), list(photos)
        with self._work.transaction() as db:
            if name not in self._work.saved_names():
                self._work.save(name, Search())
            search = self._work.saved_search(name)
            self._put(db, name, photos, True)
            marks: dict[Photo, Mark] = dict.fromkeys(set(_photos(search.unlike)) & set(photos))
            self._mark(name, marks | dict.fromkeys(_learned(photos, search) if learn else (), True))

    def remove(self, name: str, photos: Iterable[Photo], learn: bool = False) -> None:
        """They are not suggested again. With `learn`, they also become unlikes."""
        view, photos = self._view(), list(photos)
        same = with_their_shots(view, self._ids_now(photos, view))
        with self._work.transaction() as db:
            contents = self._contents(name, view)
            members.change(db, self._followed(db, name, view))
            held = view.photos(contents.ids[same[contents.ids]].tolist())
            self._put(db, name, [*photos, *held], False)
            marks: dict[Photo, Mark] = dict.fromkeys(set(_photos(contents.search.like)) & set(held))
            learned = _learned(photos, contents.search) if learn else ()
            self._mark(name, marks | dict.fromkeys(learned, False))

    def pass_on(self, replacements: Mapping[Photo, Photo]) -> None:
        """In every album, each of these photos gives its place to its replacement."""
        view, albums = self._view(), self.keywords(replacements)
        with self._work.transaction() as db:
            for name in self.names():
                members.change(db, self._followed(db, name, view))
                held = (photo for photo in replacements if name in albums.get(photo, ()))
                self._put(db, name, [replacements[photo] for photo in held], True)
            members.change(db, {photo.ref: other.ref for photo, other in replacements.items()})

    def suggestions(self, name: str) -> list[Photo]:
        """The photos that came after the album and probably belong to it, best first."""
        view = self._view()
        contents = self._contents(name, view)
        settled = with_their_shots(view, np.append(contents.ids, contents.turned_down))
        is_new = view.files.live & ~settled
        is_new[: contents.first_new] = False
        search = replace(_with_likes(contents, view), **RankingOptions().ranking_options)
        if not (is_new.any() and (search.like or search.text)):
            return []
        if contents.search.is_empty and not self._is_coherent(search):
            return []
        results = search.run(self._collection, stacked=True)
        if results.verdict not in ("more", "all"):
            return []
        places = results.places_of_files(results.found_count)[: len(is_new)]
        found = (places >= 0) & (places < results.found_count)
        new = np.setdiff1d(places[found & is_new], places[found & ~is_new])
        return [results[place].photo for place in new.tolist()]

    def _is_coherent(self, search: Search) -> bool:
        """Whether half of the likes find most of the others. Photos picked by hand may not."""
        if not (others := _photos(search.like[1::2])):
            return False
        results = replace(search, like=search.like[::2]).run(self._collection, stacked=True)
        places = results.places_of_files(results.found_count)[[photo.id for photo in others]]
        return bool(np.mean((places >= 0) & (places < results.found_count)) >= 0.5)

    def _view(self) -> IndexView:
        return self._collection.whereabouts().view

    def _contents(self, name: str, view: IndexView) -> _Contents:
        with self._work.reading() as db:
            query = "SELECT iif(catalogue = ?, first_new, 0) FROM saved WHERE name = ?"
            if not (row := db.execute(query, (view.epoch, readable(name))).fetchone()):
                raise NoSuchAlbum(name)
            (held, held_changed), (refused, refused_changed) = (
                members.read(db, view, "album = ? AND belongs = ?", name, belongs)
                for belongs in (True, False)
            )
        search = self._work.saved_search(name)
        held_found = self._ids_now(map(view.find, held_changed), view)
        refused_found = self._ids_now(map(view.find, refused_changed), view)
        liked = self._ids_now(_photos(search.like), view)
        unliked = self._ids_now(_photos(search.unlike), view)
        return _Contents(
            search,
            ids=np.setdiff1d(np.concatenate([held, held_found, liked]), unliked),
            turned_down=np.concatenate([refused, refused_found, unliked]),
            missing=len(held_changed) - len(held_found),
            first_new=row[0],
        )

    def _followed(
        self, db: sqlite3.Connection, name: str, view: IndexView
    ) -> dict[PhotoRef, PhotoRef]:
        """The new references of the album's photos that are not as they were noted."""
        others = members.read(db, view, "album = ?", name)[1]
        return {ref: photo.ref for ref in others if (photo := view.find(ref))}

    def _put(self, db: sqlite3.Connection, name: str, photos: list[Photo], belongs: bool) -> None:
        erased = Erased(db)
        refs = (photo.ref for photo in photos if not erased.has(photo.catalogue, photo.id))
        members.put(db, name, refs, belongs)

    def _mark(self, name: str, marks: dict[Photo, Mark]) -> None:
        if marks:
            self._work.mark_saved(name, {**marks})

    @staticmethod
    def _ids_now(photos: Iterable[Photo | None], view: IndexView) -> NDArray[np.int64]:
        now = (p if p is None or p.catalogue == view.epoch else view.find(p.ref) for p in photos)
        return np.array([photo.id for photo in now if photo and view.holds(photo.id)], np.int64)


def _with_likes(contents: _Contents, view: IndexView) -> Search:
    """The album's search, with some of its photos as likes if it has fewer than three."""
    by_content = contents.ids[np.argsort(view.files.key[contents.ids])]
    standing_in = view.photos(by_content[:STAND_IN_LIKES].tolist())
    few = len(contents.search.like) < 3
    return contents.search.with_marks((photo, True) for photo in standing_in if few)


def _photos(examples: Iterable[Photo | Picture]) -> list[Photo]:
    return [each for each in examples if isinstance(each, Photo)]


def _learned(photos: Sequence[Photo], search: Search) -> Sequence[Photo]:
    room = max(0, MAX_MARKS - len(search.like) - len(search.unlike))
    return photos[: min(room, MAX_LEARNED_AT_ONCE)]
