"""A collection's id, roots and sets. They have a file of their own, which no rebuild touches."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...features.errors import MorelikeError
from ..disk import replace_contents
from .errors import NewerIndex

VERSION = 1
FILE = "collection.json"
# Nothing could rebuild this file, and without it the saved work beside it would never be found.
_SPARE = "collection.spare.json"
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError)


@dataclass(frozen=True)
class Manifest:
    id: str
    roots: dict[int, Path]  # the catalogue knows a root by its number, so a root can move
    features: tuple[str, ...]
    version: int = VERSION
    other_fields: dict[str, Any] = field(default_factory=dict)  # a newer Morelike's, kept as read

    @property
    def name(self) -> str:
        return " + ".join(self.labels.values())

    @cached_property
    def labels(self) -> dict[int, str]:
        """A different name for each root."""
        labels: dict[int, str] = {}
        for number, root in self.roots.items():
            name = root.name or str(root)
            labels[number] = f"{name} ({number})" if name in labels.values() else name
        return labels

    def number_of(self, root: Path) -> int:
        for number, known in self.roots.items():
            if known == root:
                return number
        raise MorelikeError(f"{root} is not one of the collection's folders")

    def relative(self, root: int, path: str) -> str:
        """Turn a path within a root into a path within the collection."""
        return f"{self.labels[root]}/{path}" if len(self.roots) > 1 else path

    def absolute(self, relative: str | Path) -> Path | None:
        """The reverse of `relative`."""
        parts = Path(relative).parts
        for number, root in self.roots.items():
            if len(self.roots) == 1:
                return root.joinpath(*parts)
            if parts[:1] == (self.labels[number],):
                return root.joinpath(*parts[1:])
        return None

    def places(self, path: Path) -> list[tuple[int, str]]:
        """Each root that holds this absolute path, with the path within it."""
        return [
            (number, "/".join(path.parts[len(root.parts) :]))
            for number, root in self.roots.items()
            if path.is_relative_to(root)
        ]


def peek(folder: Path) -> Manifest | None:
    """Read a manifest of any version. A later one must keep these four fields."""
    for name in (FILE, _SPARE):
        try:
            fields = json.loads((folder / name).read_bytes())
            roots = {int(number): Path(root) for number, root in fields.pop("roots").items()}
            features = tuple(fields.pop("features"))
            return Manifest(fields.pop("id"), roots, features, fields.pop("version"), fields)
        except (FileNotFoundError, NotADirectoryError, *_MALFORMED):
            continue
    return None


def load(folder: Path) -> Manifest:
    manifest = peek(folder)
    if manifest is None:
        raise MorelikeError("This collection has been forgotten: open its folder again")
    if manifest.version > VERSION:
        raise NewerIndex(folder)
    return manifest


def save(folder: Path, manifest: Manifest) -> None:
    fields = {
        "version": VERSION,
        "id": manifest.id,
        "roots": {number: str(root) for number, root in manifest.roots.items()},
        "features": manifest.features,
        **manifest.other_fields,
    }
    for name in (FILE, _SPARE):
        replace_contents(folder / name, json.dumps(fields, indent=2).encode())


def remove(folder: Path) -> None:
    for name in (_SPARE, FILE):
        (folder / name).unlink(missing_ok=True)
