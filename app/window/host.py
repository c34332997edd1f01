"""All that the side panel may know of the window. Use it on the GUI thread only."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ...core import Collection, Photo, Results
from ...core.work import Search
from .grid import PhotoGrid
from .services import Services
from .session import Session
from .stage import Stage
from .theme import Colours

T = TypeVar("T")


class PanelHost(QObject):
    """The open collection, the search under way, and the window's shared services."""

    collection_changed = Signal()
    search_changed = Signal()  # Marks, method or round; the results may not have followed yet.
    results_changed = Signal()
    current_photo_changed = Signal()
    theme_changed = Signal()

    def __init__(self, services: Services, session: Session, stage: Stage, parent: QObject) -> None:
        super().__init__(parent)
        self._services = services
        self._session = session
        self._stage = stage
        self.thumbnails = services.thumbnails
        session.collection_changed.connect(self.collection_changed)
        session.changed.connect(self.search_changed)
        session.results_changed.connect(self.results_changed)
        stage.current_changed.connect(self.current_photo_changed)
        services.theme.changed.connect(self.theme_changed)

    @property
    def collection(self) -> Collection | None:
        return self._session.collection

    @property
    def search(self) -> Search:
        """The search with its pending marks. `rounds[round_index]` is what gave `results`."""
        return self._session.search

    @property
    def results(self) -> Results | None:
        """None before the first round. Reading hits touches the disk, so do it inside `run`."""
        return self._session.results

    @property
    def rounds(self) -> tuple[Search, ...]:
        return self._session.state.rounds

    @property
    def round_index(self) -> int:
        """Which of `rounds` is shown; -1 when there is none."""
        return self._session.state.index

    @property
    def current_photo(self) -> Photo | None:
        example = self._stage.current
        return example if isinstance(example, Photo) else None

    @property
    def colours(self) -> Colours:
        return self._services.theme.colours

    def visible_photos(self) -> list[Photo]:
        """The fully visible tiles of the main grid, in order."""
        return self._stage.grid.visible_photos()

    def go_to_round(self, index: int) -> None:
        self._session.go_to_round(index)

    def set_marks(self, marks: Mapping[Photo, bool | None]) -> None:
        """Add pending marks as one step that can be undone."""
        self._session.mark(marks.items())

    def refine(self) -> None:
        """Run the next round on the pending marks."""
        self._session.refine()

    def set_method(self, **fields: Any) -> None:
        """Change fields of the search, and rerun the round that is shown."""
        self._session.adjust(**fields)

    def load_rounds(self, rounds: Sequence[Search]) -> None:
        """Replace the search by these rounds and show the last. It can be undone."""
        self._session.load_rounds(rounds)

    def run(
        self,
        work: Callable[[], T],
        done: Callable[[T], object] | None = None,
        *,
        key: Hashable = None,
        failed: Callable[[BaseException], object] | None = None,
    ) -> None:
        """Call `work` on another thread, then `done` with its result on the GUI thread.

        A newer request with the same key replaces this one. Without `failed`, an error is shown
        to the user. Closing the window waits for work that has begun.
        """
        self._services.tasks.run("long", work, done, failed, key)

    def save(self, work: Callable[[], T], done: Callable[[T], object] | None = None) -> None:
        """Like `run`, for writing the user's work: in order, and finished even on closing."""
        self._services.tasks.run("save", work, done)

    def notify(self, message: str) -> None:
        """Show a short message that fades by itself."""
        self._services.notify(message)

    def photo_grid(
        self, name: str, tile_size: int = 96, parent: QWidget | None = None
    ) -> PhotoGrid:
        """A read-only grid; `name` is for screen readers.

        Fill it with `grid.show_photos(hits_or_photos)`, which reads a lazy sequence off the GUI
        thread. Set `grid.mark_of` to a function from photo to True, False or None to badge tiles.
        """
        return PhotoGrid(self._services, name, tile_size, parent)
