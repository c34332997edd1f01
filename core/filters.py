"""Which photos a search or a listing may return."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal, get_args

from ..features.errors import MorelikeError

Orientation = Literal["landscape", "portrait", "square"]
ORIENTATIONS: tuple[Orientation, ...] = get_args(Orientation)
_FORMAT_SPELLINGS = {"jpg": "jpeg", "tif": "tiff", "heif": "heic"}


@dataclass(frozen=True)
class Filter:
    """Every condition that is set must hold.

    `folder` includes its subfolders; it is absolute, or relative as in `Photo.relative`.
    Both dates are inclusive. A photo with no date taken goes by its file's modification date.
    `rating` is the fewest stars, and `name` a part of the file's name, in any letter case.
    """

    folder: Path | None = None
    after: date | None = None
    before: date | None = None
    orientation: Orientation | None = None
    formats: frozenset[str] = frozenset()
    album: str | None = None
    not_album: str | None = None
    keyword: str | None = None
    rating: int | None = None
    name: str | None = None

    def __post_init__(self) -> None:
        if self.orientation not in (None, *ORIENTATIONS):
            choices = ", ".join(ORIENTATIONS)
            raise MorelikeError(f"Unknown orientation {self.orientation!r}: choose from {choices}")
        if self.rating not in (None, 1, 2, 3, 4, 5):
            raise MorelikeError(f"A rating is from 1 to 5 stars, not {self.rating!r}")
        if self.folder is not None:
            object.__setattr__(self, "folder", Path(self.folder).expanduser())
        given = [self.formats] if isinstance(self.formats, str) else self.formats or ()
        names = [name.lower().lstrip(".") for name in given]
        object.__setattr__(self, "formats", frozenset(_FORMAT_SPELLINGS.get(n, n) for n in names))

    def __bool__(self) -> bool:
        return any(vars(self).values())


@dataclass(frozen=True)
class FilterWithFiles(Filter):
    """A filter with its albums looked up, as the ids of their files. The index knows no albums."""

    only: bytes | None = None
    without: bytes = b""
