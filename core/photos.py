"""The things a search is given: indexed photos, references to them, and loose pictures."""

import os
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Self, TypeAlias

from ..features.errors import MorelikeError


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

    @property
    def ref(self) -> PhotoRef:
        taken = self.taken.isoformat() if self.taken else ""
        return PhotoRef(
            self.collection, self.catalogue, self.id, self.fingerprint, self.relative, taken
        )


@dataclass(frozen=True, slots=True)
class Picture:
    """An example that is no indexed file: pasted, cropped, or from outside the collection."""

    thumbnail: bytes = field(repr=False)
    name: str
    # The photo or file that it was made from. Erasing that from a collection erases this too.
    source: PhotoRef | Path | None = field(default=None, compare=False, repr=False)

    @classmethod
    def read(
        cls,
        source: str | os.PathLike[str] | bytes,
        box: tuple[float, float, float, float] | None = None,
        name: str | None = None,
    ) -> Self:
        """Decode a file or its bytes. `box` is left, top, right, bottom, as fractions."""
        from ..features.decoding import decode
        from ..features.thumbnail import encode_thumbnail

        source = source if isinstance(source, bytes) else Path(source)
        name = name or (source.name if isinstance(source, Path) else "Pasted picture")
        file = source.absolute() if isinstance(source, Path) else None
        try:
            return cls(encode_thumbnail(decode(source, box=box).image), name, file)
        except OSError as error:
            raise MorelikeError(f"Cannot read {source}: {error.strerror or error}") from error
        except MorelikeError as error:
            raise type(error)(f"Cannot use {name}: {error}") from error


Example: TypeAlias = str | os.PathLike[str] | Photo | Picture
