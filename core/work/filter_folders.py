"""Keeps the folder of a search's filter on the same photos when it is renamed or moved."""

from contextlib import suppress
from pathlib import Path

from ...features.errors import MorelikeError
from ..library.reading.whereabouts import Landmarks
from ..migrations import Fields
from .database import WorkFile
from .erased import Erased
from .photo_source import PhotoSource

NO_PLACE: Fields = {"folder": None, "subfolder": None, "landmarks": None}


class FilterFolders:
    """A *place* is a stored search's `folder`, with its `subfolder` and `landmarks`."""

    def __init__(self, collection: PhotoSource, file: WorkFile) -> None:
        self._collection, self._file = collection, file
        self._landmarks: dict[Path, Landmarks] = {}  # of each folder seen within the collection

    def now(self, folder: Path, stored: Fields | None = None, renew: bool = False) -> Path | None:
        """Where the folder is now, or None if it was erased. `renew` notes its landmarks again."""
        whereabouts, stored = self._collection.whereabouts(), stored or {}
        if whereabouts.has_photos(folder):
            if renew or not self._landmarks.get(folder, Landmarks()).photos:
                self._landmarks[folder] = whereabouts.landmarks(folder)
            return folder
        if noted := stored.get("landmarks"):
            self._landmarks[folder] = Landmarks(noted[0], tuple(map(tuple, noted[1])))
        landmarks = self._landmarks.get(folder, Landmarks())
        if moved := whereabouts.moved_to(landmarks):
            self._landmarks.setdefault(moved, landmarks)
            return moved
        with self._file.reading() as connection:
            erased = Erased(connection)
        if any(erased.has(landmarks.catalogue, id) for id, _ in landmarks.photos):
            return None
        if whereabouts.folder_ids(folder) is not None:
            self._landmarks[folder] = landmarks
            return folder
        if subfolder := stored.get("subfolder"):  # its root has moved
            places = [root / subfolder for root in self._collection.roots]
            if len(present := [place for place in places if place.is_dir()]) == 1:
                return present[0]
        return None if folder in self._landmarks and not stored else folder

    def place(self, folder: Path, stored: Fields | None = None, renew: bool = False) -> Fields:
        now: Path | None = folder
        with suppress(MorelikeError):  # an index that cannot be read must not cost the search
            now = self.now(folder, stored, renew)
        if now is None:
            return NO_PLACE
        root = next((root for root in self._collection.roots if now.is_relative_to(root)), None)
        catalogue, photos = self._landmarks.get(now, Landmarks())
        return {
            "folder": now.as_posix(),
            "subfolder": now.relative_to(root).as_posix() if root else None,
            "landmarks": [catalogue, [*map(list, photos)]] if photos else None,
        }


def place_of(stored: Fields) -> Fields:
    folder = (stored.get("where") or {}).get("folder")
    return {name: stored.get(name) for name in NO_PLACE} | {"folder": folder}


def with_place(stored: Fields, place: Fields) -> Fields:
    where = stored["where"] | {"folder": place["folder"]}
    return stored | {
        "where": where if any(where.values()) else None,
        "subfolder": place["subfolder"],
        "landmarks": place["landmarks"],
    }
