"""Which view is shown, and its content, kept in step with the search and the collection."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from ....core import Collection, Filter, Photo
from ..support.tasks import Tasks
from ..support.text import progress_text
from . import view_content
from .found import FoundPhotos, Line
from .jobs import Jobs
from .session import Session
from .view_content import View, ViewContent

KEEP_OLD_TILES_MS = 400  # How long the old tiles stay while the new ones load.


class Navigation(QObject):
    changed = Signal()
    content_changed = Signal()
    line_moved = Signal()
    scope_changed = Signal()  # By a command, so the browse tree must follow.
    refreshing = Signal()  # Whatever was read from the collection should be read again.

    def __init__(self, tasks: Tasks, jobs: Jobs, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks, self._jobs = tasks, jobs
        self._duplicates_job: threading.Event | None = None
        self._session = session
        self.view = self._before_stack = View.EXPLORE
        self.content = ViewContent()
        self.loading = False
        self.error = ""
        self._contents: dict[View, ViewContent] = {}
        self._outdated: set[View] = set()
        self._round_outdated = False  # The collection changed while a round was running.
        self._scopes: dict[View, Filter] = {}
        self._named = ""  # The title of View.NAMED.
        self._came_from: View | None = None
        self._to_choose: Photo | None = None
        self.keeps_place = False  # The next content is the same view's, after the user's own edit.
        self._where = Filter()
        self._seed = 0
        self._show_liked: bool | None = None  # None until the user says.
        self._old_tiles_timer = QTimer(self, singleShot=True, interval=KEEP_OLD_TILES_MS)
        self._old_tiles_timer.timeout.connect(self._clear)
        session.collection_changed.connect(self._reset)
        session.changed.connect(self._follow_filter)
        session.changed.connect(self._follow_line)
        session.round_changed.connect(self._follow_round)
        session.restarted.connect(self._go_to_start)
        session.results_changed.connect(self._follow_results)

    @property
    def outdated(self) -> bool:
        """Whether the collection has changed since this view's content was read."""
        return self._base_view in self._outdated

    @property
    def found(self) -> FoundPhotos | None:
        source = self.content.source
        return source if self.view is View.RESULTS and isinstance(source, FoundPhotos) else None

    @property
    def album(self) -> str | None:
        return self.scope(View.ALBUM).album if self.view is View.ALBUM else None

    @property
    def title(self) -> str:
        return self.album or (self._named if self.view is View.NAMED else self.view.value)

    @property
    def can_go_back(self) -> bool:
        return self.view is View.STACK or self._came_from is not None

    def go(self, view: View, came_from: View | None = None) -> None:
        if View.STACK not in (view, self.view):
            self._came_from = came_from
        self.view, self.keeps_place = view, False
        self._load()

    def visit(self, view: View, scope: Filter, title: str = "", at: Photo | None = None) -> None:
        """Show an album, a folder or whatever else `scope` names, with a way back."""
        left = self._base_view
        self._scopes[view], self._named, self._to_choose = scope, title or self._named, at
        self._forget(view)
        self.view = left
        self.go(view, None if view is View.ALBUM else self._came_from if left is view else left)
        self.scope_changed.emit()

    def go_back(self) -> None:
        if self.view is View.STACK:
            self.close_stack()
        elif self._came_from:
            self.go(self._came_from)

    def follow_albums(self, old_name: str = "", new_name: str | None = None) -> None:
        """After albums changed. One may have been renamed or, with no new name, deleted."""
        if self.scope(View.ALBUM).album == old_name:
            self._scopes[View.ALBUM] = Filter(album=new_name)
        self._forget(View.ALBUM)
        if self._where.album or self._where.not_album:
            self.mark_outdated()
        if self.view is View.ALBUM:
            self.keeps_place = True
            self._load() if self.album else self._go_to_start()

    def open_stack(self, photos: Sequence[Photo]) -> None:
        if self.view is not View.STACK:
            self._before_stack = self.view
        self._contents[View.STACK] = view_content.stack(photos)
        self.go(View.STACK)

    def close_stack(self) -> None:
        self.go(self._before_stack)

    def move_line(self, rank: int) -> None:
        """Put it before this tile. The tiles keep their order."""
        if (found := self.found) is not None:
            self._session.set_line(found.move_line(rank))
            self.line_moved.emit()

    def toggle_liked(self) -> None:
        self._show_liked = not (self.found is not None and self.found.liked)
        self._forget(View.RESULTS)
        self.go(View.RESULTS)

    def shuffle(self) -> None:
        self._seed += 1
        self._forget(View.EXPLORE)
        self.go(View.EXPLORE)

    def scope(self, view: View) -> Filter:
        return self._scopes.get(view, Filter())

    def narrow(self, scope: Filter) -> None:
        """Show only one month or folder of this view."""
        if scope != self.scope(self.view):
            self._scopes[self.view] = scope
            self._contents.pop(self.view, None)
            self._load()

    def mark_outdated(self) -> None:
        """Note a change in the collection, and leave the tiles where they are."""
        self._tasks.cancel((self, "extend"))
        kept = {self._base_view, View.RESULTS}
        self._forget(*(view for view in View if view not in kept))
        self._outdated, self._round_outdated = kept, self._session.running
        self.changed.emit()

    def refresh(self, in_place: bool = False) -> None:
        self.keeps_place = in_place
        self._drop_duplicates_job()
        self._outdated.clear()
        self._round_outdated = False
        self.refreshing.emit()
        self._forget(*(view for view in View if view is not View.RESULTS))
        self._session.look_up_examples(rerun=True)
        if self.view is View.STACK:  # Its files may have changed, so it is opened anew.
            self.close_stack()
        elif self.view is not View.RESULTS:
            self._load()
        self.changed.emit()

    def extend(self, allowed: Callable[[], bool]) -> None:
        """Put new photos behind Explore's tiles, if that is still `allowed` once they are read."""

        def show(content: ViewContent | None) -> None:
            if content is not None and allowed():
                self._outdated.discard(View.EXPLORE)
                self._show(content)

        if (collection := self._session.collection) and allowed():
            read = partial(view_content.extended, collection, self._where, self._seed, self.content)
            self._tasks.run("search", read, show, lambda error: None, key=(self, "extend"))

    @property
    def _base_view(self) -> View:
        """The view shown, or the one that its stack was opened from."""
        return self._before_stack if self.view is View.STACK else self.view

    def _reset(self) -> None:
        self._drop_duplicates_job()
        self._contents.clear()
        self._scopes.clear()
        self._outdated.clear()
        self._where, self._seed, self._round_outdated = self._session.where, 0, False
        self._clear()
        self._go_to_start()

    def _go_to_start(self) -> None:
        self._show_liked = None
        self.go(View.RESULTS if self._session.state.shown_round else View.EXPLORE)

    def _clear(self) -> None:
        self.content = ViewContent()
        self.content_changed.emit()

    def _forget(self, *stale: View) -> None:
        for view in stale:
            if view is not View.STACK:
                self._contents.pop(view, None)

    def _follow_filter(self) -> None:
        if self._where != self._session.where:
            self._where = self._session.where
            browsing = (View.EXPLORE, View.DATES, View.FOLDERS, View.ALBUM, View.NAMED)
            self._forget(*browsing)
            if self.view is View.STACK:
                self.close_stack()
            elif self.view in browsing:
                self._load()

    def _follow_line(self) -> None:
        """An undo may bring back another line, which may need another order."""
        found = self._contents.get(View.RESULTS, ViewContent()).source
        if isinstance(found, FoundPhotos) and found.line != Line.of(self._session.search):
            self._forget(View.RESULTS)
            if self.view is View.RESULTS:
                self._load()

    def _follow_round(self) -> None:
        if self._session.state.shown_round:
            self.go(View.RESULTS)
        elif self.view in (View.RESULTS, View.STACK, View.EXAMPLES):
            self.go(View.EXPLORE)

    def _follow_results(self) -> None:
        self._forget(View.RESULTS)
        if not self._round_outdated:
            self._outdated.discard(View.RESULTS)
        self._round_outdated = False
        if self.view is View.RESULTS:
            self._load()

    def _load(self) -> None:
        session, view = self._session, self.view
        for key in (self, (self, "extend")):
            self._tasks.cancel(key)
        self.loading = True
        self._old_tiles_timer.start()
        if view is View.RESULTS and session.running:
            self.changed.emit()
        elif view is View.DUPLICATES and session.collection:
            self._find_duplicates(session.collection)
            self.changed.emit()
        elif view is View.EXAMPLES:
            self._show(view_content.examples(session.search))
        elif view in self._contents:
            self._show(self._contents[view])
        elif reader := self._reader(view):
            if view is not View.RESULTS:  # It is as old as its round.
                self._outdated.discard(view)
            self._tasks.run("search", reader, self._show, self._fail, key=self)
            self.changed.emit()
        else:
            self._show(ViewContent(), session.error)

    def _find_duplicates(self, collection: Collection) -> None:
        """Anew for each visit, because files may have been deleted since the last."""
        self._clear()  # Another view's tiles must not pass for duplicates meanwhile.
        if self._duplicates_job:
            return
        self._outdated.discard(View.DUPLICATES)

        def end(content: ViewContent, error: str = "") -> None:
            if self._duplicates_job is job:
                self._duplicates_job = None
                if self.view is View.DUPLICATES:
                    self._show(content, error)

        job = self._duplicates_job = self._jobs.run(
            partial(progress_text, "Checking for copies"),
            partial(view_content.duplicates, collection),
            end,
            lambda error: end(ViewContent(), str(error)),
        )

    def _drop_duplicates_job(self) -> None:
        if self._duplicates_job:
            self._duplicates_job.set()
        self._duplicates_job = None

    def _reader(self, view: View) -> Callable[[], ViewContent] | None:
        session = self._session
        collection, results, shown = session.collection, session.results, session.state.shown_round
        if view is View.RESULTS and results is not None and shown:
            line, liked = Line.of(session.search), self._show_liked
            return lambda: ViewContent(FoundPhotos(results, shown, line, liked))
        if collection is None or view is View.RESULTS:
            return None
        if view is View.EXPLORE:
            return partial(view_content.explore, collection, self._where, self._seed)
        chosen, self._to_choose = self._to_choose, None
        return partial(view_content.browse, collection, self._where, self.scope(view), view, chosen)

    def _show(self, content: ViewContent, error: str = "") -> None:
        self.loading, self.error = False, error
        self._old_tiles_timer.stop()
        if len(content.source):
            self._contents[self.view] = content
        if content is not self.content:
            self.content = content
            self.content_changed.emit()
        self.keeps_place = False
        self.changed.emit()

    def _fail(self, error: BaseException) -> None:
        self._show(ViewContent(), str(error))
