"""The middle of the window: the header, the browse tree, and the grid of the current view."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QStackedWidget

from ..flows.albums import AlbumEditor
from ..grid.interactive_grid import InteractiveGrid
from ..grid.photo_grid import Place
from ..grid.rows import USUAL_ASPECT
from ..grid.tile_painter import LIKE, UNLIKE, TileButton
from ..state.album_cache import AlbumCache
from ..state.current_photos import CurrentPhotos
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.questions import Questions
from ..state.session import Session
from ..state.view_content import Sections, View, ViewContent, found_sections
from ..widgets.actions import Actions
from ..widgets.controls import column, row
from ..widgets.services import Services
from .browse_tree import BrowseTree
from .empty_state import EmptyState, advise
from .header import GridHeader
from .question_strip import QuestionStrip
from .scrubber import Scrubber
from .start_strip import StartStrip
from .suggestion_strip import SuggestionStrip

SMALLEST_TILE, LARGEST_TILE = 100, 640
BUTTONS = (
    LIKE,
    UNLIKE,
    TileButton("more", "Start a new search from this photo  (M)", -1),
    TileButton("region", "Find a thing in this photo: draw a box on it  (B)", -2),
)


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
        questions: Questions,
        album_cache: AlbumCache,
        albums: AlbumEditor,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._settings, self._session = services.settings, session
        self._navigation, self._indexer, self._current = navigation, indexer, current
        # The place and the cursor of each view that was left, and the content they fit.
        self._positions: dict[View, tuple[ViewContent, Place | None, int | None]] = {}
        self._in_grid: tuple[View, ViewContent] = (navigation.view, navigation.content)
        self._tree_outdated, self._theme = False, services.theme
        self.tile_size = _allowed(self._settings["tile_size"])
        self.grid = grid = InteractiveGrid(services, "Photos", self._row_height, current, "rows")
        grid.mark_of, grid.margin, grid.background = session.mark_of, 12, "surface"
        grid.buttons = BUTTONS
        self._questions = questions
        grid.note_of = lambda rank, tile: current.note_of(tile)
        self.strip = QuestionStrip(services, session, current, questions, actions)
        self.suggestions = SuggestionStrip(
            services, navigation, current, album_cache, albums, actions
        )
        self.starts, self.scrubber = StartStrip(services, session, navigation), Scrubber(grid)
        self.scrubber.hide()
        self.header = GridHeader(services, session, navigation, indexer, current, actions)
        self.tree = BrowseTree(services.tasks)
        self.empty = EmptyState(services, actions)
        self._middle = QStackedWidget()
        for page in (grid, self.empty):
            self._middle.addWidget(page)
        self.setProperty("role", "page")
        below = row(self.tree, self._middle, self.scrubber, spacing=0)
        strips = self.strip, self.suggestions, self.starts
        self.setLayout(column(*strips, self.header, below, spacing=0))
        actions.attach_to_photos(self._middle)
        actions.bind_keys("grid", grid)
        navigation.content_changed.connect(self._show_content)
        navigation.line_moved.connect(lambda: grid.set_sections(self._sections()))
        session.results_changed.connect(self._present)
        navigation.scope_changed.connect(self._show_scope)
        for source in (navigation, session, indexer, services.theme):
            source.changed.connect(self._present)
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

    @property
    def _row_height(self) -> int:
        """At which a usual photo has the area of a square of `tile_size`."""
        return round(self.tile_size / USUAL_ASPECT**0.5)

    def focus(self) -> None:
        self._page.setFocus()

    def zoom_by(self, factor: float) -> None:
        self.set_tile_size(round(self.tile_size * factor))

    def set_tile_size(self, size: int) -> None:
        self.tile_size = _allowed(size)
        self.grid.set_tile_size(self._row_height)
        self.tiles_resized.emit(self.tile_size)

    def toggle_questions(self) -> None:
        self._settings["questions"] = not self._settings["questions"]
        self._present()

    def answer(self, belongs: bool) -> None:
        """To the question of the view that is shown."""
        (self.suggestions if self._navigation.album else self._questions).answer(belongs)

    def _show_scope(self) -> None:
        self.tree.mark_outdated()
        self._present()

    def _sections(self) -> Sections | None:
        found = self._navigation.found
        return self._navigation.content.sections if found is None else found_sections(found)

    def _note_change(self) -> None:
        self._tree_outdated = True

    def _show_content(self) -> None:
        if self._tree_outdated:  # Its counts change when the tiles do, and no sooner.
            self._tree_outdated = False
            self.tree.mark_outdated()
        grid, (left, before) = self.grid, self._in_grid
        self._positions[left] = (before, grid.place, self._current.cursor)
        view, content = self._in_grid = self._navigation.view, self._navigation.content
        searching = view in (View.RESULTS, View.EXAMPLES)
        grid.part_of = self._session.part_of if searching else lambda tile: None
        grid.name_tips = content.captions
        policy = Qt.ScrollBarPolicy
        bar = policy.ScrollBarAlwaysOff if content.days else policy.ScrollBarAsNeeded
        self.scrubber.show_days(())
        grid.setVerticalScrollBarPolicy(bar)
        grid.show_photos(content.source, self._sections(), content.captions)
        self.scrubber.show_days(content.days)
        self._present()
        known, place, cursor = self._positions.pop(view, (None, None, None))
        if known is content or self._navigation.keeps_place:
            grid.go_to(place)
            self._current.set_cursor(cursor if (cursor or 0) < len(content.source) else None)
        elif content.chosen is not None:
            self._current.set_cursor(content.chosen)
            grid.reveal(content.chosen)

    def _present(self) -> None:
        navigation, session = self._navigation, self._session
        view = navigation.view
        asks = view is View.RESULTS and self._settings["questions"] and not self._theme.is_large
        self.strip.setVisible(asks and bool(self._questions.asked))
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
