"""Shows and clears the history of earlier searches."""

from datetime import datetime
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ....core import Collection
from ....core.text import counted, readable
from ....core.work import Search
from ..state.paging import name_of
from ..state.session import Session
from ..state.thumbnail_cache import read_images
from ..support.text import date_and_time, dotted
from ..widgets import dialogs
from ..widgets.controls import label, named
from ..widgets.services import Services

COVER = 56
BACKUPS_GO = "So that no trace is left, the copies that Morelike made before upgrades go too."


def describe(search: Search) -> str:
    names = [f"“{phrase}”" for phrase in search.text] + [name_of(e) for e in search.like[:1]]
    return readable(", ".join(names) or "Only photos to see less of")


class History:
    def __init__(self, services: Services, session: Session) -> None:
        self._services, self._session, self._window = services, session, services.window
        session.set_aside.connect(self._tell_set_aside)

    def show(self) -> None:
        if collection := self._session.collection:
            self._services.tasks.run(
                "saved_work", partial(_history, collection), self._show_history
            )

    def clear(self) -> None:
        if collection := self._session.collection:
            text = f"Earlier searches are erased. {BACKUPS_GO} Albums and the open search stay."
            done = partial(self._services.notify, "The history is cleared.")
            clear = partial(self._session.saver.write, collection.work.clear_history, done)
            dialogs.confirm(self._window, "Clear the history?", text, "Clear", clear)

    def _show_history(self, entries: list[tuple[datetime, Search, QImage]]) -> None:
        if not entries:
            self._services.notify(
                "No earlier searches yet. Starting a new one keeps the last here."
            )
            return
        rows = named(QListWidget(), "Earlier searches")
        rows.setIconSize(QSize(COVER, COVER))
        for when, search, cover in entries:
            marks = f"+ {len(search.like):,}, − {len(search.unlike):,}"
            text = f"{describe(search)}\n{dotted(date_and_time(when), marks)}"
            rows.addItem(QListWidgetItem(QIcon(QPixmap.fromImage(cover)), text))
        rows.setCurrentRow(0)
        rows.setMinimumHeight(330)
        dialog = dialogs.Dialog(
            self._window,
            "Earlier searches",
            rows,
            label(counted(len(entries), "search", "searches") + ", newest first", "muted"),
            verb="Open",
            then=lambda: self._session.load_rounds([entries[rows.currentRow()][1]]),
            width=520,
        )
        dialog.add_choice("Clear history…", self.clear)
        rows.itemDoubleClicked.connect(dialog.accept)
        rows.setFocus()
        dialog.open()

    def _tell_set_aside(self) -> None:
        self._services.notify("The marks that this leaves behind are kept in Earlier searches.")


def _history(collection: Collection) -> list[tuple[datetime, Search, QImage]]:
    def cover(search: Search) -> QImage:
        examples = search.like + search.unlike
        image = read_images(collection, [(examples[0], 4 * COVER)])[0] if examples else QImage()
        side = min(image.width(), image.height())
        return image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)

    return [(when, s, cover(s)) for when, s in collection.work.history()]
