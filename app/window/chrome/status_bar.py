"""The bottom line: the number of photos, the round, and the progress of indexing and jobs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QSlider

from ....core import STAGE_TITLES, Collection, Filter, MorelikeError, Status
from ....core.text import counted
from ....features.sets import SETS
from ..state.indexer import Indexer
from ..state.jobs import RunningJob
from ..state.session import Session
from ..support.text import dotted, duration
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, ElidedLabel, button, label, named, row
from ..widgets.services import Services
from .photo_area import LARGEST_TILE, SMALLEST_TILE


def describe_count(collection: Collection, where: Filter) -> str:
    """A stack counts as one photo, as it is one tile."""
    photos, files = collection.count(stacked=True), collection.count()
    if where:
        try:
            passing = collection.count(where, stacked=True)
        except MorelikeError:  # Its folder is not in the collection, as the view says.
            passing = 0
        return f"Filter: {passing:,} of {counted(photos)}"
    return counted(photos) if photos == files else f"{counted(photos)} in {counted(files, 'file')}"


class ProgressLine(QFrame):
    """One job under way, with its progress and a button that stops it."""

    def __init__(self, verb: str, act: Callable[[], object]) -> None:
        super().__init__()
        self.text, self._bar = ElidedLabel("muted"), named(QProgressBar(), "Progress")
        self._bar.setFixedWidth(90)
        self.button = button(verb, act, role="link")
        self.setLayout(row(self.text, self._bar, self.button, spacing=8))

    def report(self, text: str, done: int = 0, total: int = 0) -> None:
        self.text.setText(text)
        self._bar.setVisible(total > 0)
        self._bar.setValue(100 * done // max(total, 1))


class StatusBar(QFrame):
    def __init__(
        self, services: Services, session: Session, indexer: Indexer, actions: Actions
    ) -> None:
        super().__init__()
        self._tasks, self._session, self._indexer = services.tasks, session, indexer
        self._count = ""
        self._counted_for: tuple[Filter, Status | None] = (Filter(), None)
        self.photos, self.round = label(role="muted"), label(role="muted")
        self.skipped = button("", actions["skipped"].trigger, role="link")
        self.videos = label(role="muted")
        self._limited = actions.text_button("add_subject", "Colour and texture only", role="link")
        self._limited.setToolTip("Searches do not go by subject yet")
        actions["add_subject"].enabledChanged.connect(self._limited.setVisible)
        self.indexing = ProgressLine("Pause", actions["pause"].trigger)
        self.tile_size = named(QSlider(Qt.Orientation.Horizontal), "Photo size")
        self.tile_size.setRange(SMALLEST_TILE, LARGEST_TILE)
        self.tile_size.setSingleStep(20)
        self.tile_size.setPageStep(60)
        self.tile_size.setFixedWidth(100)
        self.tile_size.setToolTip("Photo size")
        self.tile_size.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._jobs = row(self.indexing, spacing=16)
        parts = (
            self.photos,
            self.skipped,
            self.videos,
            self._limited,
            self.round,
            STRETCH,
            self._jobs,
            row(label("Photo size", "muted"), self.tile_size),
        )
        self.setLayout(row(*parts, margins=(14, 0, 14, 0), spacing=14))
        self.setProperty("role", "status")
        self.setFixedHeight(30)
        for signal in (session.changed, session.results_changed, indexer.changed):
            signal.connect(self._present)
        services.jobs.started.connect(self._show_job)
        indexer.progressed.connect(self._present_indexing)

    def _show_job(self, job: RunningJob, cancel: Callable[[], object]) -> None:
        line = ProgressLine("Cancel", cancel)
        job.progressed.connect(line.report)
        job.ended.connect(line.deleteLater)
        self._jobs.insertWidget(0, line)

    def _present(self) -> None:
        session, status = self._session, self._indexer.status
        skipped, shown = status.skipped if status else 0, session.state.shown_round
        self.skipped.setVisible(skipped > 0)
        self.skipped.setText(f"{skipped:,} skipped")
        videos = status.videos if status else 0
        self.videos.setVisible(videos > 0)
        self.videos.setText(f"{counted(videos, 'video')} not searched")
        if shown is None or session.error:
            self.round.setText("")
        else:
            took = "searching…" if session.running else f"{session.seconds * 1000:,.0f} ms"
            self.round.setText(f"Round {session.state.round_number}, {took}")
        self._recount()
        self._present_indexing()

    def _recount(self) -> None:
        collection, where = self._session.collection, self._session.where
        status, (last_where, last_status) = self._indexer.status, self._counted_for

        def show(text: str) -> None:
            self._count = text
            self._present_indexing()

        if status is not last_status or where != last_where:
            self._counted_for = where, status
            if collection is None or status is None:
                show("")
            else:
                read = partial(describe_count, collection, where)
                self._tasks.run("background", read, show, lambda _: show(""), key=self)

    def _present_indexing(self) -> None:
        indexer, line = self._indexer, self.indexing
        progress, count = indexer.progress, indexer.status.photos if indexer.status else 0
        waiting = progress.total - progress.done if progress and progress.stage == "look" else 0
        self.photos.setText(f"Searches cover {counted(count)} so far" if waiting else self._count)
        line.setVisible(indexer.running or indexer.paused or indexer.busy)
        line.button.setText("Resume" if indexer.paused else "Pause")
        line.button.setVisible(not indexer.busy)
        if indexer.busy:
            line.report("Another Morelike is indexing; its photos appear here")
        elif indexer.paused:
            covered = indexer.status.coverage.get("subject", 0) if indexer.status else 0
            known = 0 < covered < count and f"subjects known for {counted(covered)}"
            line.report(dotted("Indexing paused", known))
        elif progress is None or progress.stage not in (*SETS, *STAGE_TITLES):
            found = progress and progress.done and f"{progress.done:,} found"
            line.report(dotted("Looking for changes", found))
        else:
            left = progress.seconds_left and f"{duration(progress.seconds_left)} left"
            title = STAGE_TITLES.get(progress.stage) or SETS[progress.stage].progress_title
            text = f"{title}: {progress.done:,} of {progress.total:,}"
            line.report(dotted(text, left), progress.done, progress.total)
