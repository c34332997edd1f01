"""The half of `Collection` that only reads: searches, listings, counts and photos."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from ..features.errors import MorelikeError
from .filters import Filter, FilterWithFiles
from .library.companions import Companion, companions_of
from .library.reading import stack_counts, summary
from .library.reading.index_view import IndexView
from .library.reading.reader import Reader
from .library.reading.subset import subset_of
from .library.reading.whereabouts import Whereabouts
from .library.reports import Status
from .library.snapshot import Snapshot
from .library.store.records import from_seconds
from .options import SearchOptions, as_texts
from .photos import Box, Example, Photo, PhotoRef, Picture
from .search.listings import FileListing, Listing, RowListing
from .search.results import Results

if TYPE_CHECKING:
    from PIL import Image

    from .clearing import Clearing
    from .duplicates.groups import Duplicates
    from .starting_points import StartingPoints
    from .values.statistics import FeatureTable
    from .work import Work

AnyPath: TypeAlias = str | os.PathLike[str]


class Browsing(ABC):
    # If it was opened by a folder below a root: searches and listings keep to that folder.
    subfolder: Path | None = None

    @property
    @abstractmethod
    def work(self) -> "Work": ...

    @property
    @abstractmethod
    def _reader(self) -> Reader: ...

    def search(
        self,
        like: Iterable[Example] | Example = (),
        unlike: Iterable[Example] | Example = (),
        *,
        stacked: bool = False,
        limit: int | None = None,
        **options: Any,
    ) -> Results:
        """Rank the collection, best first: a hit for each file, or stack, less the examples'.

        `options` are the fields of `SearchOptions`.
        """
        from .search.query import run_search

        view = self._reader.view()
        options["where"] = self._narrowed(view, options.get("where"))
        return run_search(view, like, unlike, SearchOptions(**options), stacked, limit)

    def browse(
        self,
        where: Filter | None = None,
        *,
        order: Literal["date", "folder"] = "date",
        stacked: bool = False,
    ) -> FileListing:
        """The photos newest first, or by folder and name."""
        if order not in ("date", "folder"):
            raise MorelikeError(f"Unknown order {order!r}: choose date or folder")
        view = self._reader.view()
        subset = subset_of(view, self._narrowed(view, where), stacked)
        ids = subset.newest_first if order == "date" else subset.listed(view.ids_by_path)
        return FileListing(view, subset, ids)

    def overview(
        self, seed: int = 0, where: Filter | None = None, *, stacked: bool = False
    ) -> Listing:
        """The photos shuffled, with the first few hundred chosen to differ."""
        from .overview import varied_order

        view = self._reader.view()
        subset = subset_of(view, self._narrowed(view, where), stacked)
        rows = varied_order(view.snapshot, subset.allowed, seed)
        return RowListing(view, subset, lambda k: (rows[:k], np.zeros(k)), subset.hits)

    def starting_points(self, seed: int = 0, where: Filter | None = None) -> "StartingPoints":
        """Groups of similar photos, and colours, each with the photos to start a search from."""
        from .starting_points import starting_points

        view, where = self._filtered(where)
        return starting_points(view, subset_of(view, where, stacked=True), seed)

    def duplicates(
        self,
        progress: Callable[[int, int], object] | None = None,
        cancel: threading.Event | None = None,
    ) -> "Duplicates":
        """Groups of files that exist now and show one picture, each with its best file first.

        `progress` gets the files checked, and all that need checking.
        """
        from .duplicates.groups import duplicate_groups

        view = self._reader.view().with_exact_codes("look")
        where = self._narrowed(view, None)
        return duplicate_groups(view, progress, cancel or threading.Event(), where)

    def feature_table(
        self, features: str | Sequence[str] | None = None, examples: Iterable[Example] | None = None
    ) -> "FeatureTable":
        """The values that selectors see, for these examples or for a sample of the collection."""
        from .search.query import as_list, codes_of, identify, sets_needed
        from .values.statistics import feature_table

        view, names, codes = self._reader.view(), as_texts(features) or None, None
        if examples is not None:
            sets = sets_needed(view.snapshot, "auto", names)
            codes = codes_of(view, identify(view, as_list(examples)), sets)
        return feature_table(view.snapshot, names, codes)

    def own_features(self) -> list[str]:
        """The sets that `add_features` made."""
        return [name for name, each in self.snapshot().sets.items() if each.is_own]

    def export_features(self, file: AnyPath, features: str | Sequence[str] | None = None) -> int:
        """Write the values that selectors see as .npz or .csv. Return how many rows."""
        from .feature_files import export_matrix

        view, where = self._filtered(None)
        ids = subset_of(view, where, stacked=False).listed(view.ids_by_path)
        return export_matrix(view, ids, as_texts(features) or None, Path(file).expanduser())

    def snapshot(self) -> Snapshot:
        return self._reader.view().snapshot

    def whereabouts(self) -> Whereabouts:
        return Whereabouts(self._reader.view())

    def status(self) -> Status:
        return summary.status(self._reader.view())

    def paths(self) -> list[Path]:
        """Every searchable photo, by folder and name."""
        return list(filter(self._shows, summary.paths(self._reader.view())))

    def skipped(self) -> dict[Path, str]:
        """Files that look like photos, and folders, that could not be read; with the reasons."""
        return summary.skipped(self._reader.view())

    def folders(self) -> dict[Path, int]:
        """How many photos lie directly in each folder that has any."""
        counts = summary.folders(self._reader.view())
        return {folder: count for folder, count in counts.items() if self._shows(folder)}

    def months(self) -> dict[tuple[int, int], int]:
        """How many photos each (year, month) has, oldest first, dated as `Filter` dates them."""
        return summary.months(self._reader.view())

    def formats(self) -> dict[str, int]:
        return summary.formats(self._reader.view())

    def keywords(self) -> dict[str, int]:
        """How many photos have each keyword, in the files or their sidecars."""
        return {word: len(ids) for word, ids in self._reader.view().ids_by_keyword.items()}

    def day_of(self, photo: Photo) -> date | None:
        """As `Filter` dates it."""
        view = self._reader.view()
        now = view.find(photo.ref)
        return from_seconds(view.files.date.item(now.id)).date() if now and now.row >= 0 else None

    def count(self, where: Filter | None = None, *, stacked: bool = False) -> int:
        """How many hits `browse` would give."""
        return subset_of(*self._filtered(where), stacked).hits

    def stacks_by_folder(self, where: Filter | None = None) -> dict[Path | None, int]:
        """How many stacks lie in or below each folder that has any. None stands for all folders."""
        return stack_counts.by_folder(*self._filtered(where))

    def stacks_by_date(self, where: Filter | None = None) -> dict[tuple[int, ...], int]:
        """How many stacks each (year, month) and each (year,) has. () stands for all dates."""
        return stack_counts.by_date(*self._filtered(where))

    def photo(self, path: AnyPath) -> Photo | None:
        return self._reader.view().photos_at([path])[0]

    def shot(self, photo: Photo) -> list[Photo]:
        """The other indexed files of the same shot: its twins and edits, but not mere copies."""
        return self._reader.view().shot(photo)

    def companions(self, photo: Photo) -> list[Companion]:
        """The files beside a photo that belong to it: sidecars, and a Live Photo's video."""
        return companions_of(photo.path)

    def plan_clearing(self, photos: Iterable[Photo], whole_shots: bool = True) -> "Clearing":
        """The files that would go to the trash with these photos. Nothing is moved."""
        from .clearing import plan_clearing

        return plan_clearing(self._reader.view(), photos, whole_shots)

    def relative_name(self, path: Path) -> str:
        """As `Photo.relative`, for any file or folder within the roots."""
        known = self._reader.view().manifest
        return (
            known.relative(*min(known.places(path), key=lambda at: len(at[1]))).rstrip("/") or "."
        )

    def path_of(self, relative_name: str) -> Path | None:
        """The reverse of `relative_name`."""
        return self._reader.view().manifest.absolute(relative_name)

    def find(self, ref: PhotoRef) -> Photo | None:
        """Follow a photo through moves, edits in place, and rebuilds of the catalogue."""
        return self._reader.view().find(ref)

    def boxed(self, photo: Photo | AnyPath, box: Box, name: str | None = None) -> Picture:
        """As `Picture.read` with a box. An indexed photo need not be online."""
        if not isinstance(photo, Photo):
            return Picture.read(photo, box, name)
        whole, name = self.thumbnail_bytes(photo), name or photo.path.name
        try:
            part = Picture.read(photo.path, box, name)
        except MorelikeError:
            part = Picture.read(whole, box, name)
        return replace(part, whole=whole, source=photo.ref)

    def thumbnail_bytes(self, photo: Photo | AnyPath) -> bytes:
        """The stored JPEG."""
        view = self._reader.view()
        found = photo if isinstance(photo, Photo) else view.photos_at([photo])[0]
        if found is None:
            raise MorelikeError(f"{photo} is not in the collection")
        return view.thumbnail(found)

    def thumbnails_bytes(self, photos: Sequence[Photo]) -> list[bytes | None]:
        """The stored JPEGs in one read, with None for a photo that is gone."""
        return self._reader.view().thumbnails(photos)

    def thumbnail(self, photo: Photo | AnyPath) -> "Image.Image":
        """Upright, in sRGB, with transparency over white."""
        from ..features.thumbnail import open_thumbnail

        return open_thumbnail(self.thumbnail_bytes(photo))

    def _shows(self, path: Path) -> bool:
        return self.subfolder is None or path.is_relative_to(self.subfolder)

    def _filtered(self, where: Filter | None) -> tuple[IndexView, Filter | None]:
        view = self._reader.view()
        return view, self._narrowed(view, where)

    def _narrowed(self, view: IndexView, where: Filter | None) -> Filter | None:
        if self.subfolder and not (where and where.folder):
            where = replace(where or Filter(), folder=self.subfolder)
        if where and (where.album or where.not_album):
            only, without = (
                self.work.albums.file_ids(name, view).tobytes() if name else None
                for name in (where.album, where.not_album)
            )
            return FilterWithFiles(**vars(where), only=only, without=without or b"")
        return where
