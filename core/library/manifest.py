"""A collection's id, roots and sets. They have a file of their own, which no rebuild touches."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ...features.errors import MorelikeError
from ..disk import replace_contents
from ..text import unused_name
from .errors import Busy, NewerIndex

VERSION = 1
FILE = "collection.json"
# Nothing could rebuild this file, and without it the saved work beside it would never be found.
_SPARE = "collection.spare.json"
# All that stays of a merged collection: the id of the one that took it in, for whoever has it open.
MERGED_INTO = "merged-into"
_MALFORMED = (ValueError, KeyError, TypeError, AttributeError)


@dataclass(frozen=True)
class Manifest:
    id: str
    roots: dict[int, Path]  # the catalogue knows a root by its number, so a root can move
    features: tuple[str, ...]
    version: int = VERSION
    other_fields: dict[str, Any] = field(default_factory=dict)  # a newer Morelike's, kept as read
    stored_labels: dict[int, str] = field(default_factory=dict)
    last_number: int = 0  # a removed root's number is not reused: an open view may still know it

    @property
    def name(self) -> str:
        if len(self.roots) == 1:
            return _name_of(*self.roots.values())
        return " + ".join(self.labels.values())

    @cached_property
    def labels(self) -> dict[int, str]:
        """A different name for each root. It lasts until the root is renamed."""
        labels = dict(self.stored_labels)
        for number, root in self.roots.items():
            if number not in labels:
                labels[number] = unused_name(_name_of(root), labels.values(), number)
        return {number: labels[number] for number in self.roots}

    @property
    def next_number(self) -> int:
        return max([self.last_number, *self.roots]) + 1

    def with_root(self, number: int, root: Path) -> Self:
        """Add a root, or move the one that has this number."""
        labels = dict(self.labels)
        if number in self.roots and self.roots[number].name != root.name:
            del labels[number]
        return replace(self, roots=self.roots | {number: root}, stored_labels=labels)

    def without_root(self, number: int) -> Self:
        roots = {other: root for other, root in self.roots.items() if other != number}
        labels = {other: self.labels[other] for other in roots}
        return replace(self, roots=roots, stored_labels=labels, last_number=self.next_number - 1)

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


def _name_of(root: Path) -> str:
    return root.name or str(root)


def merged_into(folder: Path) -> Path | None:
    with suppress(FileNotFoundError, NotADirectoryError):
        return folder.with_name((folder / MERGED_INTO).read_text("ascii"))
    return None


def follow(folder: Path) -> Path:
    """Where an index is now, after any merges."""
    while successor := merged_into(folder):
        folder = successor
    return folder


def peek(folder: Path) -> Manifest | None:
    """Read a manifest of any version. A later one must keep these four fields."""
    if merged_into(folder):
        return None
    for name in (FILE, _SPARE):
        try:
            fields = json.loads((folder / name).read_bytes())
            roots = {int(number): Path(root) for number, root in fields.pop("roots").items()}
            features = tuple(fields.pop("features"))
            id, version = fields.pop("id"), fields.pop("version")
            labels = {int(number): label for number, label in fields.pop("labels", {}).items()}
            return Manifest(id, roots, features, version, fields, labels, fields.pop("last", 0))
        except (FileNotFoundError, NotADirectoryError, *_MALFORMED):
            continue
    return None


def load(folder: Path) -> Manifest:
    manifest = peek(folder)
    if manifest is None and merged_into(folder):
        raise Busy("This collection has just been merged with another: try again")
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
        "labels": manifest.labels,
        "last": manifest.next_number - 1,
        "features": manifest.features,
        **manifest.other_fields,
    }
    for name in (FILE, _SPARE):
        replace_contents(folder / name, json.dumps(fields, indent=2).encode())


def remove(folder: Path) -> None:
    for name in (_SPARE, FILE):
        (folder / name).unlink(missing_ok=True)
