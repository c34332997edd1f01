"""Takes in a changed collection when that moves no tile that the user is working with."""

import time

from PySide6.QtCore import QObject, QTimer

from .indexer import Indexer
from .navigation import Navigation
from .session import Session
from .stage import Stage
from .views import View

POINTER_AT_REST = 4.0  # Seconds.
GROWTH = 4  # While indexing goes on, the view is renewed only when it would be this much longer.


class Arrivals(QObject):
    """Until such a moment comes, the header offers the change as a button."""

    def __init__(
        self, session: Session, navigation: Navigation, indexer: Indexer, stage: Stage
    ) -> None:
        super().__init__(stage)
        self._session, self._navigation = session, navigation
        self._indexer, self._stage = indexer, stage
        self._settled = False
        self._photos = 0
        self._later = QTimer(self, singleShot=True, interval=1000)
        self._later.timeout.connect(self._consider)
        indexer.contents_changed.connect(self._arrive)

    def _arrive(self, settled: bool) -> None:
        self._settled, before = settled, self._photos
        self._photos = self._indexer.status.photos if self._indexer.status else 0
        if not (settled or self._photos != before or self._session.state.shown):
            return  # Only features were added, which browsing does not show.
        self._navigation.outdate()
        if settled:
            self._session.follow_examples()
        self._consider()

    def _consider(self) -> None:
        navigation, status = self._navigation, self._indexer.status
        if not navigation.outdated or status is None:
            return
        shown = len(self._stage.grid.pages)
        filling = not self._stage.grid.verticalScrollBar().maximum()
        due = self._settled or (
            navigation.view is not View.DUPLICATES and (filling or status.photos >= GROWTH * shown)
        )
        if due and not navigation.loading and not (shown and self._engaged()):
            self._stage.refresh()
        else:
            self._later.start()

    def _engaged(self) -> bool:
        grid = self._stage.grid
        pointing = grid.underMouse() and (
            self._navigation.view is not View.EXPLORE
            or time.monotonic() - grid.pointer_moved < POINTER_AT_REST
        )
        working = self._stage.viewing or grid.offset > 0 or grid.current is not None
        return pointing or working or self._session.state.pending > 0
