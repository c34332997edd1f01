"""Shows a changed collection where that moves no tile. Otherwise the header offers a button."""

from PySide6.QtCore import QObject, QTimer

from ..grid.interactive_grid import InteractiveGrid
from ..state.current_photos import CurrentPhotos
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.session import Session
from ..state.view_content import View

GROWTH = 4  # While indexing goes on, the view is renewed only when it would be this much longer.


class AutoRefresh(QObject):
    """An empty view is filled, and Explore gets new photos behind those that it has."""

    def __init__(
        self,
        session: Session,
        navigation: Navigation,
        indexer: Indexer,
        grid: InteractiveGrid,
        current: CurrentPhotos,
    ) -> None:
        super().__init__(grid)
        self._session, self._navigation, self._indexer = session, navigation, indexer
        self._grid, self._current = grid, current
        self._settled = False
        self._photos = 0
        self._later = QTimer(self, singleShot=True, interval=1000)
        self._later.timeout.connect(self._catch_up)
        indexer.contents_changed.connect(self._note_change)
        indexer.edited.connect(navigation.refresh)

    def _note_change(self, settled: bool) -> None:
        self._settled, before = settled, self._photos
        self._photos = self._indexer.status.photos if self._indexer.status else 0
        if not (settled or self._photos != before or self._session.state.shown_round):
            return  # Only features were added, which browsing does not show.
        self._navigation.mark_outdated()
        if settled:
            self._session.look_up_examples()
        self._catch_up()

    def _catch_up(self) -> None:
        navigation, status = self._navigation, self._indexer.status
        if not navigation.outdated or status is None:
            return
        shown = len(self._current.tiles)
        filling = not self._grid.verticalScrollBar().maximum()
        due = self._settled or (
            navigation.view is not View.DUPLICATES and (filling or status.photos >= GROWTH * shown)
        )
        if not due or navigation.loading:
            self._later.start()
        elif not shown:
            navigation.refresh()
        elif navigation.view is View.EXPLORE:
            navigation.extend(self._unused)

    def _unused(self) -> bool:
        """Whether there is no place or selection to lose when the grid gets new content."""
        current = self._current
        chosen = current.viewing or current.cursor is not None or bool(current.selection)
        return not (chosen or self._grid.offset)
