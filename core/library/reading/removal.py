"""Which photos go when a root is removed, or a folder's missing photos are confirmed deleted."""

import json
import os
from functools import cached_property
from pathlib import Path

from ...photos import Photo, PhotoRef
from .index_view import IndexView
from .passing import folders_under

_FILES = "files JOIN folders ON folder = folders.id"


class Removal:
    """It only answers questions, and must be asked before the index is erased."""

    def __init__(self, view: IndexView, folder: Path, only_missing: bool) -> None:
        self._view, self._only_missing = view, only_missing
        is_root = folder in view.manifest.roots.values()  # a link may be at its place by now
        self._folder = folder if is_root else Path(os.path.realpath(folder))
        self.root = folder if is_root and not only_missing else None  # leaves the collection
        self.catalogue = view.epoch
        self._folders = frozenset(self._folder_ids(folder))
        self._goes = "(offline OR gone IS NOT NULL)" if only_missing else "1"

    def id_runs(self) -> list[tuple[int, int]]:
        """The first and last id of each run of files that go."""
        return self._view.query(
            "SELECT min(id), max(id) FROM ("
            f"SELECT files.id, files.id - row_number() OVER (ORDER BY files.id) AS run {self._all}"
            ") GROUP BY run"
        )

    def takes(self, ref: PhotoRef, photo: Photo | None) -> bool:
        """`photo` is what `ref` finds now."""
        if photo:
            return self._takes_file(photo.id) is True
        if ref.catalogue == self.catalogue and (taken := self._takes_file(ref.id)) is not None:
            return taken
        return self._last_place(ref).is_relative_to(self._folder)

    def copy_that_stays(self, photo: Photo) -> Photo | None:
        copies = self._view.query(
            f"SELECT files.id, folder, {self._goes} FROM {_FILES} JOIN contents USING (row) "
            "WHERE fingerprint = ? AND gone IS NULL ORDER BY offline, root, path, name",
            bytes.fromhex(photo.fingerprint),
        )
        staying = [id for id, folder, goes in copies if not (goes and folder in self._folders)]
        return self._view.photos(staying[:1])[0] if staying else None

    def takes_path(self, path: Path) -> bool:
        """For a file that was never indexed."""
        return self._holds(path) and not (self._only_missing and os.path.exists(path))

    def takes_name(self, name: str) -> bool:
        return os.fsencode(name) in self._names

    def empties(self, folder: Path) -> bool:
        """Whether this is a folder within the removal that keeps no photo."""
        place = folder if folder.is_absolute() else self._view.manifest.absolute(folder)
        if not (place and self._holds(place)):
            return False
        return not self._view.query(
            f"SELECT 1 FROM {_FILES} WHERE folder IN (SELECT value FROM json_each(?)) "
            f"AND NOT {self._goes} LIMIT 1",
            json.dumps(folders_under(self._view, folder)),
        )

    @cached_property
    def _all(self) -> str:
        folders = ",".join(map(str, self._folders))
        return f"FROM {_FILES} WHERE folder IN ({folders}) AND {self._goes}"

    @cached_property
    def _names(self) -> set[bytes]:
        return {name for (name,) in self._view.query(f"SELECT name {self._all}")}

    def _folder_ids(self, folder: Path) -> list[int]:
        if self.root is None:
            return folders_under(self._view, folder)
        number = self._view.manifest.number_of(self.root)
        return [id for (id,) in self._view.query("SELECT id FROM folders WHERE root = ?", number)]

    def _holds(self, path: Path) -> bool:
        spellings = path, Path(os.path.realpath(path))
        return any(each.is_relative_to(self._folder) for each in spellings)

    def _takes_file(self, id: int) -> bool | None:
        """None if the catalogue no longer knows the file."""
        query = f"SELECT folder, {self._goes} FROM {_FILES} WHERE files.id = ?"
        for folder, goes in self._view.query(query, id):
            return bool(goes) and folder in self._folders
        return None

    def _last_place(self, ref: PhotoRef) -> Path:
        """A name without a root's label dates from when the oldest root was the only one."""
        manifest = self._view.manifest
        return manifest.absolute(ref.relative) or manifest.roots[min(manifest.roots)] / ref.relative
