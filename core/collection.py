"""The public face of the engine: open a collection, update it, search it."""

import logging
import os
import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias

import numpy as np

from ..features.errors import MorelikeError
from . import merging
from .filters import Filter
from .library import home, manifest, roots
from .library.companions import Companion, companions_of
from .library.reading import stack_counts, summary
from .library.reading.reader import Reader
from .library.reading.subset import subset_of
from .library.reading.whereabouts import Whereabouts
from .library.reports import CollectionInfo, Progress, Report, Status
from .library.snapshot import Snapshot
from .library.store.writer import LOCK_FILE, write_lock
from .options import SearchOptions, as_texts
from .photos import Box, Example, Photo, PhotoRef, Picture
from .search.listings import FileListing, Listing, RowListing
from .search.results import Results
from .text import one_line

if TYPE_CHECKING:
    from PIL import Image

    from .duplicates.groups import Duplicates
    from .values.statistics import FeatureTable
    from .work import Work

AnyPath: TypeAlias = str | os.PathLike[str]

log = logging.getLogger(__name__)


class Collection:
    """The photos under some folders. Every method is safe from any thread, also during `update`.

    If it is merged into another collection, by any process, it goes on as that one.
    """

    def __init__(self, index_folder: Path) -> None:
        known = manifest.load(index_folder)
        # If it was opened by a folder below a root: searches and listings keep to that folder.
        self.subfolder: Path | None = None
        self._known_roots = tuple(known.roots.values())  # what `forget` may take
        self._notices: SimpleQueue[str] = SimpleQueue()
        self._writing = threading.RLock()
        self._cancels: set[threading.Event] = set()
        self._current = (index_folder, known.id, Reader(index_folder, self._writing))
        self._work: Work | None = None
        self._work_lock = threading.Lock()

    @classmethod
    def open(
        cls, folder: AnyPath, *more_folders: AnyPath, private_home: Path | None = None
    ) -> Self:
        """Give the collection that holds this folder, or make one. It takes in those below it.

        Further folders become roots of it too. An index in a `private_home` stays out of `recent`.
        """
        folders = list(dict.fromkeys(map(home.resolved, (folder, *more_folders))))
        base = home.resolved(private_home) if private_home else home.home_folder()
        collection = cls(roots.open_index(base, folders))
        collection._reader.check()
        merging.settle_if_possible(collection.index_folder, collection._tell)
        collection._known_roots = collection.roots
        collection._keep_to(folders)
        home.note_opened(collection.index_folder)
        return collection

    @classmethod
    def with_root(cls, folder: AnyPath) -> list[Self]:
        """The collections that have this very folder as a root. Nothing is made or merged."""
        return [cls(index) for index in roots.indexes_with(home.home_folder(), folder)]

    @staticmethod
    def exists(folder: AnyPath) -> bool:
        """Whether some collection holds this folder."""
        return roots.is_held(home.resolved(folder))

    @staticmethod
    def recent() -> list[CollectionInfo]:
        """Every collection, the last opened first."""
        known = home.indexes(home.home_folder()).values()
        return [CollectionInfo(each.id, each.name, tuple(each.roots.values())) for each in known]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Collection {self.id}>"

    def close(self) -> None:
        """Cancel any update and wait for it. Results already returned stay usable."""
        with self._interrupting(), self._work_lock:
            work, self._work = self._work, None
        if work:
            work.close()
        self._reader.release()

    def forget(self, roots: Iterable[Path] | None = None) -> None:
        """Delete the index and the saved work (see `work.at_stake()`). Photos are untouched.

        It is refused if the collection holds more than `roots`, by default those it was opened on.
        """
        index = self.index_folder
        with self._interrupting(), write_lock(index):
            if roots is None and self.subfolder:
                raise MorelikeError(f'{self.subfolder} is only a part of "{self.name}"')
            if more := set(self.roots).difference(self._known_roots if roots is None else roots):
                raise MorelikeError(f"Nothing was deleted: the collection now has {min(more)} too")
            self.close()
            merged = home.merged_indexes(index)
            home.delete_index(index, index / LOCK_FILE)
        for folder in (index, *merged):
            shutil.rmtree(folder)

    def take_notices(self) -> list[str]:
        """What to tell the user about merges since the last call. They are logged as well."""
        notices = []
        with suppress(Empty):
            while True:
                notices.append(self._notices.get_nowait())
        return notices

    @property
    def index_folder(self) -> Path:
        return self._followed()[0]

    @property
    def id(self) -> str:
        return self._followed()[1]

    @property
    def name(self) -> str:
        return manifest.load(self.index_folder).name

    @property
    def roots(self) -> tuple[Path, ...]:
        return tuple(manifest.load(self.index_folder).roots.values())

    @property
    def features(self) -> tuple[str, ...]:
        """The sets that `update` keeps up."""
        return manifest.load(self.index_folder).features

    @property
    def version(self) -> str:
        """Changes whenever anything searchable does, by any process."""
        return self._reader.version()

    @property
    def work(self) -> "Work":
        """Marks, saved searches and judgements."""
        from .work import Work

        with self._work_lock:
            self._work = self._work or Work(self)
            return self._work

    def add_root(self, folder: AnyPath) -> None:
        """Its photos arrive with the next update. A collection that has them is merged in."""
        with self._changing_roots():
            merging.add_root(self.index_folder, home.resolved(folder), self._tell)

    def remove_root(self, folder: AnyPath) -> None:
        """Erase a root's photos from the index and the saved work (see `work.lost_with`)."""
        with self._changing_roots():
            roots.remove(self.index_folder, folder, self.work.erase)
            self._follow_in_work()

    def move_root(self, old: AnyPath, new: AnyPath) -> None:
        """Point a root at the place its photos are now. Nothing is decoded again."""
        with self._changing_roots():
            number = roots.number_of(self.index_folder, old)
            merging.move_root(self.index_folder, number, home.resolved(new), self._tell)

    def confirm_deleted(self, folder: AnyPath) -> None:
        """Erase the photos in and below a folder that the last update found offline or gone."""
        place = Path(folder).expanduser().absolute()
        with self._interrupting():
            erase_work = partial(self.work.erase, place, only_missing=True)
            roots.confirm_deleted(self._reader.view(), place, erase_work)
            self._follow_in_work()

    def update(
        self,
        features: Iterable[str] | None = None,
        *,
        progress: Callable[[Progress], None] | None = None,
        cancel: threading.Event | None = None,
        download: bool = True,
        verify: bool = False,
    ) -> Report:
        """Bring the index up to date: the collection's own sets, or `look` and those named.

        A named set that cannot be had raises ModelUnavailable. One of the collection's own, and
        any with `download=False`, is listed in the report instead. `verify` reads the whole index
        to check it. Raises Busy while another process is updating.
        """
        from .library.indexing.update import Cancel, Update

        names = None if features is None else as_texts(features)
        stop = Cancel(cancel)
        self._cancels.add(stop)
        try:
            with self._writing:
                merging.settle(self.index_folder, self._tell)
                update = Update(self.index_folder, names, progress, stop, download, verify)
                self._follow_in_work()  # a folder must be noted before it can be followed
                report = update.run()
                if update.changed and not report.cancelled:
                    self._follow_in_work()
        finally:
            self._cancels.discard(stop)
        if update.changed and not report.cancelled:
            from .search.warm_up import compile_kernels

            compile_kernels()
        return report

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
        options["where"] = self._narrowed(options.get("where"))
        return run_search(view, like, unlike, SearchOptions(**options), stacked, limit)

    def browse(
        self,
        where: Filter | None = None,
        *,
        order: Literal["date", "folder"] = "date",
        stacked: bool = False,
    ) -> Listing:
        """The photos newest first, or by folder and name."""
        if order not in ("date", "folder"):
            raise MorelikeError(f"Unknown order {order!r}: choose date or folder")
        view = self._reader.view()
        subset = subset_of(view, self._narrowed(where), stacked)
        ids = subset.newest_first if order == "date" else subset.listed(view.ids_by_path)
        return FileListing(view, subset, ids)

    def overview(
        self, seed: int = 0, where: Filter | None = None, *, stacked: bool = False
    ) -> Listing:
        """The photos shuffled, with the first few hundred chosen to differ."""
        from .overview import varied_order

        view = self._reader.view()
        subset = subset_of(view, self._narrowed(where), stacked)
        rows = varied_order(view.snapshot, subset.allowed, seed)
        return RowListing(view, subset, lambda k: (rows[:k], np.zeros(k)), subset.hits)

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
        return duplicate_groups(view, progress, cancel or threading.Event(), self._narrowed(None))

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

    def count(self, where: Filter | None = None, *, stacked: bool = False) -> int:
        """How many hits `browse` would give."""
        return subset_of(self._reader.view(), self._narrowed(where), stacked).hits

    def stacks_by_folder(self, where: Filter | None = None) -> dict[Path | None, int]:
        """How many stacks lie in or below each folder that has any. None stands for all folders."""
        return stack_counts.by_folder(self._reader.view(), self._narrowed(where))

    def stacks_by_date(self, where: Filter | None = None) -> dict[tuple[int, ...], int]:
        """How many stacks each (year, month) and each (year,) has. () stands for all dates."""
        return stack_counts.by_date(self._reader.view(), self._narrowed(where))

    def photo(self, path: AnyPath) -> Photo | None:
        return self._reader.view().photos_at([path])[0]

    def shot(self, photo: Photo) -> list[Photo]:
        """The other indexed files of the same shot: its twins and edits, but not mere copies."""
        return self._reader.view().shot(photo)

    def companions(self, photo: Photo) -> list[Companion]:
        """The files beside a photo that belong to it: sidecars, and a Live Photo's video."""
        return companions_of(photo.path)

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

    def thumbnail(self, photo: Photo | AnyPath) -> "Image.Image":
        """Upright, in sRGB, with transparency over white."""
        from ..features.thumbnail import open_thumbnail

        return open_thumbnail(self.thumbnail_bytes(photo))

    @property
    def _reader(self) -> Reader:
        return self._followed()[2]

    def _followed(self) -> tuple[Path, str, Reader]:
        if (index := manifest.follow(self._current[0])) != self._current[0]:
            self._current = (index, manifest.load(index).id, Reader(index, self._writing))
        return self._current

    def _tell(self, notice: str) -> None:
        log.warning("%s", one_line(notice))
        self._notices.put(notice)

    def _keep_to(self, folders: list[Path]) -> None:
        inner = roots.below_roots(self.index_folder, folders)
        if inner and len(folders) > 1:
            self._tell(f'{inner[0]} is part of "{self.name}", all of which is opened.')
        elif inner:
            self.subfolder = inner[0]
            if not self.subfolder.is_dir() and not self.folders():  # else it is only offline
                home.require_folder(self.subfolder)

    def _shows(self, path: Path) -> bool:
        return self.subfolder is None or path.is_relative_to(self.subfolder)

    def _narrowed(self, where: Filter | None) -> Filter | None:
        if self.subfolder is None or (where and where.folder):
            return where
        return replace(where or Filter(), folder=self.subfolder)

    @contextmanager
    def _changing_roots(self) -> Iterator[None]:
        with self._interrupting():
            yield
            self._known_roots = self.roots
            if self.subfolder and not any(map(self.subfolder.is_relative_to, self.roots)):
                self.subfolder = None

    def _follow_in_work(self) -> None:
        """The next update does it again, so a failure must not stop this one."""
        try:
            self.work.follow()
        except MorelikeError as error:
            log.info("The saved work was not brought up to date: %s", error)

    @contextmanager
    def _interrupting(self) -> Iterator[None]:
        for cancel in list(self._cancels):
            cancel.set()
        with self._writing:
            yield
