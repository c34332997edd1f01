"""Shows a changed collection as soon as that moves no tile that the user is working with."""

import time

from PySide6.QtCore import QObject, QTimer

from ..grid.interactive_grid import InteractiveGrid
from ..state.current_photos import CurrentPhotos
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.session import Session
from ..state.view_content import View

POINTER_AT_REST = 4.0  # Seconds.
GROWTH = 4  # While indexing goes on, the view is renewed only when it would be this much longer.


class AutoRefresh(QObject):
    """Until then, the header offers the change as a button."""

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
        self._later.timeout.connect(self._refresh_if_unused)
        indexer.contents_changed.connect(self._note_change)

    def _note_change(self, settled: bool) -> None:
        self._settled, before = settled, self._photos
        self._photos = self._indexer.status.photos if self._indexer.status else 0
        if not (settled or self._photos != before or self._session.state.shown_round):
            return  # Only features were added, which browsing does not show.
        self._navigation.mark_outdated()
        if settled:
            self._session.look_up_examples()
        self._refresh_if_unused()

    def _refresh_if_unused(self) -> None:
        navigation, status = self._navigation, self._indexer.status
        if not navigation.outdated or status is None:
            return
        shown = len(self._current.tiles)
        filling = not self._grid.verticalScrollBar().maximum()
        due = self._settled or (
            navigation.view is not View.DUPLICATES and (filling or status.photos >= GROWTH * shown)
        )
        if due and not navigation.loading and not (shown and self._in_use()):
            self._navigation.refresh()
        else:
            self._later.start()

    def _in_use(self) -> bool:
        grid = self._grid
        pointing = grid.underMouse() and (
            self._navigation.view is not View.EXPLORE
            or time.monotonic() - grid.pointer_moved < POINTER_AT_REST
        )
        working = self._current.viewing or grid.offset > 0 or self._current.cursor is not None
        return pointing or working or self._session.state.pending > 0
