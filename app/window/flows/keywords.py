"""Writes the albums' names into XMP sidecars, for other programs."""

import threading
from functools import partial

from ....core.keywords import Written, write_sidecars
from ....core.text import counted
from ..state.jobs import ReportProgress
from ..state.session import Session
from ..support.text import listed_reasons, progress_text
from ..widgets import dialogs
from ..widgets.controls import label
from ..widgets.services import Services

ABOUT_KEYWORDS = (
    "Each album’s name is added to a small file beside each of its photos, such as IMG_1.jpg.xmp, "
    "where digiKam and darktable find it. All else in those files is kept. No photo changes. "
    "A name stays there when its album is renamed or deleted."
)


def write_keywords(services: Services, session: Session) -> None:
    if not (collection := session.collection):
        return

    def write(report: ReportProgress, cancel: threading.Event) -> Written:
        return write_sidecars(collection.work.albums.keywords(), report, cancel)

    def begin() -> None:
        session.flush()
        services.jobs.run(
            partial(progress_text, "Writing keywords"),
            write,
            partial(_report, services),
            if_stopped="Keywords are still being written. The finished sidecars stay.",
        )

    text = label(ABOUT_KEYWORDS, wrap=True)
    dialogs.Dialog(services.window, "Write keywords?", text, verb="Write", then=begin).open()


def _report(services: Services, written: Written) -> None:
    message = "Cancelled. " if written.cancelled else ""
    message += f"Wrote {counted(len(written.sidecars), 'sidecar')}."
    if written.unchanged:
        message += f" {counted(written.unchanged, 'sidecar')} had the keywords already."
    if left := written.left_alone:
        title = f"{counted(len(left), 'file was', 'files were')} left alone"
        dialogs.tell(services.window, title, f"{message}\n\n{listed_reasons(left)}")
    else:
        services.notify(message)
