"""The middle of the window: the header, the browse tree, and the grid of the current view."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from ..grid.interactive_grid import InteractiveGrid
from ..grid.tile_painter import TileButton
from ..state.current_photos import CurrentPhotos
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.session import Session
from ..state.view_content import View, ViewContent, found_sections
from ..widgets.actions import Actions
from ..widgets.controls import column, row
from ..widgets.services import Services
from .browse_tree import BrowseTree
from .empty_state import EmptyState, advise
from .header import GridHeader

SMALLEST_TILE, LARGEST_TILE = 100, 640
BUTTONS = (
    TileButton("like", "Like  (L)", 0),
    TileButton("unlike", "Unlike  (U)", 1),
    TileButton("region", "Find a thing in this photo: draw a box on it  (B)", -2),
    TileButton("more", "More like this: start a new search  (M)", -1),
)
FOUND_BUTTONS = (*BUTTONS[:2], TileButton("cut", "Cut off after this photo  (C)", -1))


class PhotoArea(QFrame):
    ready = Signal()  # A page is painted, or it is known that there is none.
    tiles_resized = Signal(int)

    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        indexer: Indexer,
        current: CurrentPhotos,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._settings, self._session = services.settings, session
        self._navigation, self._indexer, self._current = navigation, indexer, current
        # The scroll offset and the cursor of each view that was left, and the content they fit.
        self._positions: dict[View, tuple[ViewContent, int, int | None]] = {}
        self._in_grid: tuple[View, ViewContent] = (navigation.view, navigation.content)
        self._tree_outdated = False
        self.tile_size = _allowed(self._settings["tile_size"])
        self.grid = grid = InteractiveGrid(services, "Photos", self.tile_size, current)
        grid.mark_of, grid.margin, grid.background = session.mark_of, 12, "surface"
        grid.whole_photos, grid.part_of = self._settings["whole_photos"], session.part_of
        self.header = GridHeader(services, session, navigation, indexer, current, actions)
        self.tree = BrowseTree(services.tasks)
        self.empty = EmptyState(services, actions)
        self._middle = QStackedWidget()
        for page in (grid, self.empty):
            self._middle.addWidget(page)
        self.setProperty("role", "page")
        self.setLayout(column(self.header, row(self.tree, self._middle, spacing=0), spacing=0))
        actions.attach_to_photos(self._middle)
        actions.bind_keys("grid", grid)
        navigation.content_changed.connect(self._show_content)
        for signal in (
            navigation.changed,
            session.changed,
            indexer.changed,
            services.theme.changed,
        ):
            signal.connect(self._present)
        session.collection_changed.connect(self._positions.clear)
        for signal in (session.collection_changed, navigation.refreshing):
            signal.connect(self.tree.mark_outdated)
        indexer.contents_changed.connect(self._note_change)
        self.tree.chosen.connect(navigation.narrow)
        grid.activated.connect(lambda rank: current.view(current.tiles, rank))
        grid.zoomed.connect(lambda delta: self.zoom_by(1.1 ** (delta / 120)))
        grid.painted.connect(self.ready, Qt.ConnectionType.QueuedConnection)

    @property
    def _page(self) -> InteractiveGrid | EmptyState:
        return self.grid if len(self._current.tiles) else self.empty

    def focus(self) -> None:
        self._page.setFocus()

    def zoom_by(self, factor: float) -> None:
        self.set_tile_size(round(self.tile_size * factor))

    def set_tile_size(self, size: int) -> None:
        self.tile_size = _allowed(size)
        self.grid.set_tile_size(self.tile_size)
        self.tiles_resized.emit(self.tile_size)

    def toggle_whole_photos(self) -> None:
        self._settings["whole_photos"] = self.grid.whole_photos = not self.grid.whole_photos
        self.grid.refresh()

    def _note_change(self) -> None:
        self._tree_outdated = True

    def _show_content(self) -> None:
        if self._tree_outdated:  # Its counts change when the tiles do, and no sooner.
            self._tree_outdated = False
            self.tree.mark_outdated()
        grid, (left, before) = self.grid, self._in_grid
        self._positions[left] = (before, grid.offset, self._current.cursor)
        view, content = self._in_grid = self._navigation.view, self._navigation.content
        grid.buttons = FOUND_BUTTONS if view is View.FOUND else BUTTONS
        grid.name_tips = content.captions
        grid.show_photos(content.source, content.sections, content.captions)
        self._present()
        known, offset, cursor = self._positions.pop(view, (None, 0, None))
        if known is content:
            grid.verticalScrollBar().setValue(offset)
            self._current.set_cursor(cursor)

    def _present(self) -> None:
        navigation, session = self._navigation, self._session
        view = navigation.view
        if (found := navigation.found) is not None:
            self.grid.set_sections(found_sections(found, session.search))
        has_tree = view in (View.DATES, View.FOLDERS)
        self.tree.setVisible(has_tree)
        if has_tree and session.collection:
            self.tree.show_for(session.collection, view, session.where, navigation.scope(view))
        focused = self.grid.hasFocus() or self.empty.hasFocus()
        self._middle.setCurrentWidget(self._page)
        if focused:
            self.focus()
        if not len(self._current.tiles):
            self.empty.present(advise(session, navigation, self._indexer))
            if not navigation.loading:
                self.ready.emit()
        self.grid.refresh()
        self.grid.describe()
        self.header.present()


def _allowed(tile_size: int) -> int:
    return min(max(tile_size, SMALLEST_TILE), LARGEST_TILE)
