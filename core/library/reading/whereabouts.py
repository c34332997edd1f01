"""Where the photos and folders that were noted earlier are now."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ....features.errors import MorelikeError
from ...photos import Photo, PhotoRef
from .index_view import IndexView
from .passing import folders_under

_LANDMARKS = 15
_PHOTOS_IN = (
    "SELECT id FROM files WHERE folder IN (SELECT value FROM json_each(?)) "
    "AND gone IS NULL AND row IS NOT NULL"
)


class Landmarks(NamedTuple):
    """A few of a folder's photos. Folders keep no id through a renaming, but photos do."""

    catalogue: str = ""
    photos: tuple[tuple[int, int], ...] = ()  # each one's id, and how far below the folder it lies


class Whereabouts:
    def __init__(self, view: IndexView) -> None:
        self.view = view

    def find_all(self, refs: Iterable[PhotoRef]) -> dict[PhotoRef, Photo | None]:
        """As `Collection.find`, with one query for all those that have not changed."""
        view, refs = self.view, set(refs)
        ids = [ref.id for ref in refs if ref.catalogue == view.epoch and view.holds(ref.id)]
        unchanged = {photo.ref: photo for photo in view.photos(ids)}
        return {ref: unchanged.get(ref) or view.find(ref) for ref in refs}

    def folder_ids(self, folder: Path) -> list[int] | None:
        """Of the folder and those below it. None if it is outside the collection."""
        try:
            return folders_under(self.view, folder)
        except MorelikeError as error:
            if type(error) is not MorelikeError:  # the index could not be read
                raise
            return None

    def has_photos(self, folder: Path) -> bool:
        ids = self.folder_ids(folder)
        return bool(ids and self.view.query(f"{_PHOTOS_IN} LIMIT 1", json.dumps(ids)))

    def landmarks(self, folder: Path) -> Landmarks:
        view = self.view
        scattered = f"{_PHOTOS_IN} ORDER BY id * 2654435761 % 4294967296 LIMIT {_LANDMARKS}"
        ids = [id for (id,) in view.query(scattered, json.dumps(self.folder_ids(folder) or []))]
        top = folder if folder.is_absolute() else view.manifest.absolute(folder) or folder
        depths = [
            (photo.id, len(photo.path.parts) - len(top.parts))
            for photo in view.photos(ids)
            if photo.path.is_relative_to(top)
        ]
        return Landmarks(view.epoch, tuple(depths))

    def moved_to(self, landmarks: Landmarks) -> Path | None:
        """The folder that most of the landmarks are in now, if there is one."""
        view = self.view
        if landmarks.catalogue != view.epoch:
            return None
        depths = {id: depth for id, depth in landmarks.photos if view.holds(id)}
        places = Counter(
            Path(*photo.path.parts[: -depths[photo.id]]) for photo in view.photos(list(depths))
        )
        for place, count in places.most_common(1):
            if 2 * count > len(depths) and place.is_absolute() and self.has_photos(place):
                return place
        return None
