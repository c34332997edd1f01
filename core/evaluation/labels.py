"""Which photos of a collection are relevant to what: from folder names or from a label file."""

import os
import unicodedata
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from random import Random

from xxhash import xxh3_64

from ...features.errors import MorelikeError
from ...features.sets import Box
from ..collection import Collection
from ..filters import Filter
from ..search.listings import Listing
from ..text import counted
from .label_files import read_file
from .label_files.rows import LabelError, LabelFile, Row, first_few
from .photo_names import PhotoFinder, folded, measured_folders


@dataclass(frozen=True)
class Source:
    """Where a set of labels came from, for reports."""

    name: str
    sizes: Mapping[str, int] = field(default_factory=dict)  # of every label in the set
    photos: int | None = None  # in the collection
    notes: Sequence[str] = ()
    checksum: str = ""  # of a file's labels as read, so that its layout does not count

    def describe(self, most: int | None = None) -> str:
        """How the labels were read, and the sizes of the first `most`."""
        sizes = [f"{name} ({size:,})" for name, size in self.sizes.items()]
        sized = f"{counted(len(sizes), 'label')}: {first_few(sizes, most or len(sizes))}."
        return " ".join([*self.notes, sized])


class Label(ABC):
    """One thing to search for, and how many photos are relevant to it."""

    name: str
    size: int
    source: Source
    boxes: Mapping[Path, Box] = {}  # the largest box of the thing, in the photos that have one

    @abstractmethod
    def verdict(self, path: Path) -> bool | None:
        """Whether the photo is relevant; None if nobody judged it."""

    @abstractmethod
    def relevant(self) -> list[Path]:
        """Sorted, so that a seed always picks the same ones."""

    @abstractmethod
    def irrelevant(self) -> list[Path]:
        """The photos judged not to be relevant, sorted."""

    def sample(self, rng: Random, count: int) -> list[Path]:
        """Up to `count` different relevant photos."""
        return rng.sample(self.relevant(), min(count, self.size))

    def counted_as(self, path: Path) -> Path:
        """The file that stands for this one and its copies."""
        return path


Labels = Mapping[str, Label]


class ListedLabel(Label):
    """`judged` may be shared between labels; `unjudged` are this label's exceptions to it."""

    def __init__(
        self,
        name: str,
        relevant: Set[Path],
        judged: Set[Path],
        unjudged: Set[Path] = frozenset(),
        boxes: Mapping[Path, Box] | None = None,
    ) -> None:
        self.name, self.size, self.boxes = name, len(relevant), boxes or {}
        self.source = Source("Given in Python", {name: self.size})
        self._relevant, self._judged, self._unjudged = relevant, judged, unjudged

    def verdict(self, path: Path) -> bool | None:
        judged = path in self._judged and path not in self._unjudged
        return path in self._relevant if judged else None

    def relevant(self) -> list[Path]:
        return sorted(self._relevant, key=str)

    def irrelevant(self) -> list[Path]:
        return sorted(self._judged - self._relevant - self._unjudged, key=str)

    def fingerprint(self, names: Mapping[Path, str]) -> bytes:
        relevant = sorted(names[path] for path in self._relevant)
        return ascii([self.name, relevant, len(self._judged) - len(self._unjudged)]).encode()


class FolderLabel(Label):
    """The photos directly in some folders. Nothing is listed until asked for."""

    def __init__(
        self, collection: Collection, name: str, sizes: Mapping[Path, int], labelled: Set[str]
    ) -> None:
        self.name, self.size = name, sum(sizes.values())
        self._collection, self._sizes, self._labelled = collection, sizes, labelled
        self._folders = set(map(str, sizes))

    def verdict(self, path: Path) -> bool | None:
        folder = str(path).rpartition(os.sep)[0]
        return folder in self._folders if folder in self._labelled else None

    def relevant(self) -> list[Path]:
        return [hit.path for listing, size in self._listings() for hit in listing[:size]]

    def sample(self, rng: Random, count: int) -> list[Path]:
        if len(self._sizes) > 1:
            return super().sample(rng, count)
        ((listing, size),) = self._listings()
        places = range(min(size, len(listing)))
        return [listing[at].path for at in rng.sample(places, min(count, len(places)))]

    def irrelevant(self) -> list[Path]:
        return sorted((p for p in self._collection.paths() if self.verdict(p) is False), key=str)

    def _listings(self) -> list[tuple[Listing, int]]:
        """A folder's own photos come before those of its subfolders."""
        return [
            (self._collection.browse(Filter(folder=folder), order="folder"), size)
            for folder, size in self._sizes.items()
        ]


def read_labels(collection: Collection, file: str | os.PathLike[str] | None = None) -> Labels:
    """Read a table, qrels or COCO's JSON or, without a file, take each photo's folder."""
    if file is None:
        return _folder_labels(collection)
    return _file_labels(collection, Path(file).expanduser())


def labels_from(given: Mapping[Path, str | Iterable[str]]) -> Labels:
    """Labels from a mapping of absolute path to one name, or several."""
    members, judged = defaultdict(set), set(given)
    for path, names in given.items():
        for name in [names] if isinstance(names, str) else names:
            members[name].add(path)
    labels = [ListedLabel(name, members[name], judged) for name in sorted(members)]
    return _with_source(labels, "Given in Python")


def source_of(labels: Labels) -> Source:
    return next(iter(labels.values())).source


def _with_source(
    labels: Sequence[Label],
    name: str,
    photos: int | None = None,
    notes: Sequence[str] = (),
    checksum: str = "",
) -> Labels:
    source = Source(name, {label.name: label.size for label in labels}, photos, notes, checksum)
    for label in labels:
        label.source = source
    return {label.name: label for label in labels}


def _folder_labels(collection: Collection) -> Labels:
    roots, folders = measured_folders(collection), collection.folders()
    named: dict[str, dict[Path, int]] = defaultdict(dict)
    for folder, size in sorted(folders.items()):
        root = next(root for root in roots if folder.is_relative_to(root))
        if len(roots) > 1:
            # Roots of one name share their labels: the cats of one are cats in the other too.
            named[folder.relative_to(root.parent).as_posix()][folder] = size
        elif folder != root:
            named[folder.relative_to(root).as_posix()][folder] = size
    if len(named) < 2:
        raise MorelikeError(
            "Folder names give fewer than two labels here: "
            "put the photos in a folder for each label, or use a label file."
        )
    labelled = {str(folder) for sizes in named.values() for folder in sizes}
    labels = [FolderLabel(collection, name, sizes, labelled) for name, sizes in named.items()]
    photos = sum(folders.values())
    loose = photos - sum(label.size for label in labels)
    notes = [f"Unjudged, since in no subfolder: {counted(loose)}."] if loose else []
    return _with_source(labels, "Folder names", photos, notes)


def _file_labels(collection: Collection, file: Path) -> Labels:
    finder = PhotoFinder(collection)
    parsed = read_file(file, finder.is_photo)
    lines = dict(parsed.listed)
    for row in parsed.rows:
        lines.setdefault(row.photo, row.line)
    paths = finder.find_all(file, lines, may_lack=parsed.sizes is not None)
    lacking = [repr(name) for name in lines if name not in paths]
    rows = _rows_by_label(file, parsed, paths)
    if not rows:
        problem = "the collection has none of the photos that it labels"
        raise LabelError(file, None, f"{problem}, such as {parsed.rows[0].photo!r}")

    listed = {paths[name] for name in parsed.listed if name in paths}
    rotated = _rotated_photos(collection, parsed, paths)
    labels = [
        ListedLabel(
            name,
            {path for path, row in rows[name].items() if row.relevant},
            listed or set(rows[name]),
            {path for path, row in rows[name].items() if row.relevant is None},
            {path: row.box for path, row in rows[name].items() if row.box and path not in rotated},
        )
        for name in sorted(rows, key=folded)
    ]
    names = {path: collection.relative_name(path) for path in paths.values()}
    notes = list(parsed.notes)
    if lacking:
        notes.append(
            f"Not in the collection: {counted(len(lacking), 'image')} ({first_few(lacking, 3)})."
        )
    if unlisted := len(finder) - len(names):
        notes.append(f"Unjudged, since the file does not label them: {counted(unlisted)}.")
    if rotated:
        notes.append(
            f"Left without boxes, since turned from the file's size: {counted(len(rotated))}."
        )
    checksum = xxh3_64(b"".join(label.fingerprint(names) for label in labels)).hexdigest()
    return _with_source(labels, file.name, len(finder), notes, checksum)


def _rows_by_label(
    file: Path, parsed: LabelFile, paths: Mapping[str, Path]
) -> dict[str, dict[Path, Row]]:
    spellings: dict[str, str] = {}
    rows: dict[str, dict[Path, Row]] = defaultdict(dict)
    for row in parsed.rows:
        if path := paths.get(row.photo):
            name = spellings.setdefault(_label_key(row.label), row.label)
            earlier = rows[name].setdefault(path, row)
            if earlier.relevant != row.relevant:
                place = f" on line {earlier.line}" if earlier.line else ""
                problem = f"{row.photo!r} was judged otherwise for {name!r}{place}"
                raise LabelError(file, row.line, problem)
    return rows


@lru_cache(1 << 14)
def _label_key(name: str) -> str:
    """Spellings that differ in case, spacing, letter width or a full stop are one label."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".\0")


def _rotated_photos(
    collection: Collection, parsed: LabelFile, paths: Mapping[str, Path]
) -> set[Path]:
    """The photos that are upright here and on their side in the file, or the reverse."""
    return {
        photo.path
        for name, (width, height) in (parsed.sizes or {}).items()
        if name in paths
        and (photo := collection.photo(paths[name]))
        and (photo.width - photo.height) * (width - height) < 0
    }
