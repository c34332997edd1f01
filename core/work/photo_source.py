"""What saved work needs of its collection. `Collection` provides it."""

from pathlib import Path
from typing import Any, Protocol

from ..library.reading.whereabouts import Whereabouts
from ..photos import Photo
from ..search.results import Results


class PhotoSource(Protocol):
    @property
    def index_folder(self) -> Path: ...

    @property
    def roots(self) -> tuple[Path, ...]: ...

    def photo(self, path: Path) -> Photo | None: ...

    def whereabouts(self) -> Whereabouts: ...

    def thumbnail_bytes(self, photo: Photo) -> bytes: ...

    def search(self, **arguments: Any) -> Results: ...
