"""The middle of the window: the grid of the current view, and the viewer that opens from it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from ...core import Photo
from .actions import Actions
from .empty import EmptyState, advise
from .header import Header
from .indexer import Indexer
from .navigation import Navigation
from .outline import Outline
from .pages import Pages, Shown, read_photos
from .picking import PickingGrid
from .selection import Selection
from .services import Services
from .session import Session
from .tiles import TileButton
from .viewer import Viewer
from .views import Content, View
from .widgets import column, row

SMALLEST_TILE, LARGEST_TILE = 100, 640
BUTTONS = (
    TileButton("like", "Like  (L)", 0),
    TileButton("unlike", "Unlike  (U)", 1),
    TileButton("more", "More like this: start a new search  (M)", -1),
)
FOUND_BUTTONS = (*BUTTONS[:2], TileButton("cut", "Cut off after this photo  (C)", -1))
TILE_MENU = (
    *("view", "open_stack", None, "like", "unlike", "more_like", "region", "cut", None),
    *("open", "reveal", "copy", "copy_to", "export"),
)


class Stage(QFrame):
    changed = Signal()  # Something that commands depend on.
    current_changed = Signal()
    viewing_changed = Signal()
    ready = Signal()  # A page is painted, or it is known that there is none.
    tiles_resized = Signal(int)

    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        indexer: Indexer,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._services, self._session = services, session
        self._navigation, self._indexer = navigation, indexer
        self._places: dict[View, tuple[Content, int, int | None]] = {}
        self._on_show: tuple[View, Content] = (navigation.view, navigation.content)
        self._last_current: Shown | None = None
        self.grid = grid = PickingGrid(services, "Photos", services.settings["tile_size"])
        grid.mark_of, grid.margin, grid.backdrop = session.mark_of, 12, "surface"
        grid.whole_photos = services.settings["whole_photos"]
        self.viewer = Viewer(services, actions)
        self.header = Header(session, navigation, actions)
        self.outline = Outline(services.tasks)
        self.empty = EmptyState(services, actions)
        self.menu = actions.menu_of(TILE_MENU, self)
        self._middle = QStackedWidget()
        for page in (grid, self.empty):
            self._middle.addWidget(page)
        self.setProperty("role", "page")
        self.setLayout(column(self.header, row(self.outline, self._middle, spacing=0), spacing=0))
        for widget in (self._middle, self.viewer.canvas):
            actions.attach_to_photos(widget)
        self._connect()

    def _connect(self) -> None:
        grid, viewer = self.grid, self.viewer
        self._navigation.content_changed.connect(self._show_content)
        for signal in (self._navigation.changed, self._session.changed, self._indexer.changed):
            signal.connect(self._present)
        self._services.theme.changed.connect(self._present)
        self._session.round_changed.connect(self.close_viewer)
        self._session.collection_changed.connect(self._reset)
        self.outline.chosen.connect(self._navigation.narrow)
        for signal in (grid.picked, grid.page_arrived, viewer.moved, viewer.canvas.box_changed):
            signal.connect(self._announce)
        grid.page_arrived.connect(viewer.present)
        grid.activated.connect(lambda rank: self.open_viewer(grid.pages, rank))
        grid.zoomed.connect(lambda delta: self.zoom(1.1 ** (delta / 120)))
        grid.painted.connect(self.ready, Qt.ConnectionType.QueuedConnection)
        grid.menu_wanted.connect(self.menu.popup)
        grid.verticalScrollBar().valueChanged.connect(self._announce)
        grid.verticalScrollBar().rangeChanged.connect(self.changed)
        viewer.moved.connect(self._follow_viewer)
        viewer.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        viewer.canvas.customContextMenuRequested.connect(self._viewer_menu)

    @property
    def viewing(self) -> bool:
        return self.viewer.pages is not None

    @property
    def _page(self) -> PickingGrid | EmptyState:
        return self.grid if len(self.grid.pages) else self.empty

    @property
    def current(self) -> Shown | None:
        if self.viewing:
            return self.viewer.example
        return tile.example if (tile := self.grid.current_tile) else None

    @property
    def chosen_count(self) -> int:
        """How many photos the commands would act on."""
        if self.viewing or not self.grid.selection:
            return int(isinstance(self.current, Photo))
        return len(self.grid.selection)

    def chosen(self) -> Callable[[], list[Photo]]:
        """A function that reads those photos, to be called off the GUI thread."""
        source, selection, current = self.grid.pages.source, self.grid.selection, self.current
        if self.viewing or not selection:
            return lambda: [current] if isinstance(current, Photo) else []
        return lambda: read_photos(source, selection)

    def focus(self) -> None:
        (self.viewer if self.viewing else self._page).setFocus()

    def go(self, view: View) -> None:
        self.close_viewer()
        self._navigation.go(view)
        self.focus()

    def select_all(self) -> None:
        found, count = self._navigation.found, len(self.grid.pages)
        if found is None:
            self.grid.select(Selection.span(0, count - 1) if count else Selection())
            return

        def select(selection: Selection) -> None:
            if found is self.grid.pages.source:
                self.grid.select(selection)

        self._services.tasks.run("tiles", partial(found.selection, self._session.search), select)

    def zoom(self, factor: float) -> None:
        if self.viewing:
            self.viewer.canvas.zoom_by(factor**2)
            return
        settings = self._services.settings
        size = min(max(round(settings["tile_size"] * factor), SMALLEST_TILE), LARGEST_TILE)
        self.set_tile_size(size)

    def set_tile_size(self, size: int) -> None:
        self._services.settings["tile_size"] = size
        self.grid.set_tile_size(size)
        self.tiles_resized.emit(size)
        self.changed.emit()

    def toggle_whole_photos(self) -> None:
        self._services.settings["whole_photos"] = (
            self.grid.whole_photos
        ) = not self.grid.whole_photos
        self.grid.refresh()

    def open_stack(self, rank: int | None = None) -> None:
        tile = self.grid.current_tile if rank is None else self.grid.pages.get(rank)
        if tile and isinstance(tile.example, Photo):
            self.close_viewer()
            self._navigation.open_stack([tile.example, *tile.stack])

    def toggle_viewer(self) -> None:
        if self.viewing:
            self.close_viewer()
        else:
            grid = self.grid
            first = next(iter(grid.visible_ranks()), 0)
            self.open_viewer(grid.pages, first if grid.current is None else grid.current)

    def open_viewer(self, pages: Pages, rank: int) -> None:
        self.viewer.open(pages, rank)
        self.viewing_changed.emit()
        self._announce()

    def close_viewer(self) -> None:
        if self.viewing:
            self.viewer.release()
            self.viewing_changed.emit()
            self._announce()

    def back(self) -> None:
        """Leave the innermost thing: a box, the viewer, a selection, a stack."""
        if self.viewer.canvas.box is not None:
            self.viewer.canvas.set_box(None)
        elif self.viewing:
            self.close_viewer()
        elif self._navigation.view is View.STACK:
            self._navigation.close_stack()
        else:
            self.grid.current = None
            self.grid.select(Selection())

    def _reset(self) -> None:
        self.close_viewer()
        self._places.clear()
        self.outline.outdate()

    def _show_content(self) -> None:
        grid, (left, before) = self.grid, self._on_show
        self._places[left] = (before, grid.offset, grid.current)
        view, content = self._on_show = self._navigation.view, self._navigation.content
        grid.buttons = FOUND_BUTTONS if view is View.FOUND else BUTTONS
        grid.name_tips = content.captions
        grid.show_photos(content.source, content.sections, content.captions)
        self._present()
        known, offset, current = self._places.pop(view, (None, 0, None))
        if known is content:
            grid.verticalScrollBar().setValue(offset)
            grid.current = current
            self._announce()

    def _present(self) -> None:
        navigation, session = self._navigation, self._session
        view = navigation.view
        if (found := navigation.found) is not None:
            self.grid.divide(found.sections(session.search))
        outlined = view in (View.DATES, View.FOLDERS)
        self.outline.setVisible(outlined)
        if outlined and session.collection:
            self.outline.show_for(session.collection, view, navigation.scope(view))
        focused = self.grid.hasFocus() or self.empty.hasFocus()
        self._middle.setCurrentWidget(self._page)
        if focused:
            self.focus()
        if not len(self.grid.pages):
            self.empty.present(advise(session, navigation, self._indexer))
            if not navigation.loading:
                self.ready.emit()
        self.grid.refresh()
        self.grid.describe()
        self._announce()

    def _announce(self) -> None:
        grid = self.grid
        tile = grid.pages.get(grid.arrangement.row_at(grid.offset).start)
        top = tile.example if tile and isinstance(tile.example, Photo) else None
        self.header.present(len(grid.selection), top)
        self.changed.emit()
        if self.current != self._last_current:
            self._last_current = self.current
            self.current_changed.emit()

    def _follow_viewer(self, rank: int) -> None:
        if self.viewer.pages is self.grid.pages:
            self.grid.current = rank
            self.grid.reveal(rank)
            if self._navigation.found is None:  # There, a selection would narrow what is sent.
                self.grid.pick(rank)

    def _viewer_menu(self, point: QPoint) -> None:
        self.menu.popup(self.viewer.canvas.mapToGlobal(point))

    def refresh(self) -> None:
        self.outline.outdate()
        self._services.thumbnails.retry_failures()
        self._navigation.refresh()
