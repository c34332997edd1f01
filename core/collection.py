"""The public face of the engine: open a collection, update it, search it."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, Self

from ..features.errors import MorelikeError
from . import merging
from .browsing import AnyPath, Browsing
from .library import home, manifest, own_sets, roots
from .library.reading.reader import Reader
from .library.reports import CollectionInfo, Progress, Report
from .library.store.writer import LOCK_FILE, write_lock, writing
from .options import as_texts
from .text import one_line

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from .work import Work

log = logging.getLogger(__name__)


class Collection(Browsing):
    """The photos under some folders. Every method is safe from any thread, also during `update`.

    If it is merged into another collection, by any process, it goes on as that one.
    """

    def __init__(self, index_folder: Path) -> None:
        known = manifest.load(index_folder)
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
            home.require_closed(index)
            merged = home.merged_indexes(index)
            home.delete_index(index, index / LOCK_FILE)
        for folder in (index, *merged):
            home.delete_remains(folder)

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
        """Marks, albums and judgements."""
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

    def add_features(self, name: str, paths: Iterable[AnyPath], vectors: "ArrayLike") -> None:
        """Store a row of `vectors` for each indexed photo, to search with `features=name`.

        It replaces any set of that name. On any error nothing is stored.
        """
        paths = list(paths)
        vectors = own_sets.checked_vectors(name, len(paths), vectors)
        self._reader.view()  # which repairs or upgrades, if need be
        with self._writing, writing(self.index_folder) as writer:
            own_sets.store_set(writer, name, own_sets.rows_at(self._reader.view(), paths), vectors)

    def remove_features(self, name: str) -> None:
        with self._writing, writing(self.index_folder) as writer:
            own_sets.remove_set(writer, name)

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
            from .search.warm_up import load_kernels

            load_kernels()
        return report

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
