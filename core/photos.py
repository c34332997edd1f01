"""The things a search is given: indexed photos, references to them, and loose pictures."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeAlias

from ..features.errors import MorelikeError
from ..features.sets import Box


@dataclass(frozen=True, slots=True)
class PhotoRef:
    """What to store to find a photo again with `Collection.find`. Its fields suit JSON."""

    collection: str
    catalogue: str  # ids hold only within one catalogue, and a rebuild starts another
    id: int
    fingerprint: str
    relative: str
    taken: str  # ISO format, or empty


@dataclass(frozen=True, slots=True)
class Photo:
    """An indexed file. Two are equal when they are the same photo, even if it moved in between."""

    id: int
    path: Path = field(compare=False)
    relative: str = field(compare=False)  # starts with the root's name if there are several roots
    fingerprint: str = field(compare=False, repr=False)
    row: int = field(compare=False, repr=False)  # in the snapshot it was looked up in
    width: int = field(compare=False, repr=False)
    height: int = field(compare=False, repr=False)
    format: str = field(compare=False, repr=False)
    taken: datetime | None = field(compare=False, repr=False)
    camera: str | None = field(compare=False, repr=False)
    size: int = field(compare=False, repr=False)
    offline: bool = field(compare=False, repr=False)
    collection: str = field(repr=False)
    catalogue: str = field(repr=False)
    # When the file itself says it was taken. `taken` may instead come from a sidecar, the name or
    # the time of an edit, and so may differ between copies of one picture.
    camera_time: datetime | None = field(default=None, compare=False, repr=False)
    rating: int | None = field(default=None, compare=False, repr=False)  # stars; -1 if rejected
    keywords: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def ref(self) -> PhotoRef:
        taken = self.taken.isoformat() if self.taken else ""
        return PhotoRef(
            self.collection, self.catalogue, self.id, self.fingerprint, self.relative, taken
        )


@dataclass(frozen=True, slots=True)
class Picture:
    """An example that is no indexed file: pasted, from outside, or a box on any picture.

    With a `box`, `thumbnail` is what lies in the box, and `whole` the picture that it is on.
    """

    thumbnail: bytes = field(repr=False)
    name: str
    # The photo or file that it was made from. Erasing that from a collection erases this too.
    source: PhotoRef | Path | None = field(default=None, compare=False, repr=False)
    box: Box | None = None
    whole: bytes = field(default=b"", repr=False)

    @classmethod
    def read(
        cls, source: str | os.PathLike[str] | bytes, box: Box | None = None, name: str | None = None
    ) -> Self:
        """Decode a file or its bytes. `box` is left, top, right, bottom, as fractions."""
        from ..features.decoding import decode
        from ..features.thumbnail import encode_thumbnail

        source = source if isinstance(source, bytes) else Path(source)
        name = name or (source.name if isinstance(source, Path) else "Pasted picture")
        file = source.absolute() if isinstance(source, Path) else None
        try:
            box = None if box is None else checked_box(box)
            whole = encode_thumbnail(decode(source).image)
            if box is None:
                return cls(whole, name, file)
            return cls(encode_thumbnail(decode(source, box=box).image), name, file, box, whole)
        except OSError as error:
            raise MorelikeError(f"Cannot read {source}: {error.strerror or error}") from error
        except MorelikeError as error:
            raise type(error)(f"Cannot use {name}: {error}") from error


def checked_box(box: Iterable[Any]) -> Box:
    try:
        left, top, right, bottom = sides = [float(side) for side in box]
    except (TypeError, ValueError):
        raise MorelikeError("a box is four numbers: left, top, right and bottom") from None
    if not all(-0.001 <= side <= 1.001 for side in sides):  # rounding may take one just over
        raise MorelikeError("a box's sides are fractions of the picture's, from 0 to 1")
    left, top, right, bottom = (min(max(side, 0.0), 1.0) for side in sides)
    if left >= right or top >= bottom:
        raise MorelikeError("the box is empty: left must be less than right, and top than bottom")
    return left, top, right, bottom


Example: TypeAlias = str | os.PathLike[str] | Photo | Picture
