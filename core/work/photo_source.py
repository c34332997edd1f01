"""What saved work needs of its collection. `Collection` provides it."""

from pathlib import Path
from typing import Any, Protocol

from ..photos import Photo, PhotoRef
from ..search.results import Results


class PhotoSource(Protocol):
    @property
    def index_folder(self) -> Path: ...

    @property
    def roots(self) -> tuple[Path, ...]: ...

    def find(self, ref: PhotoRef) -> Photo | None: ...

    def thumbnail_bytes(self, photo: Photo) -> bytes: ...

    def search(self, **arguments: Any) -> Results: ...
