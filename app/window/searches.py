"""Saved searches, and the history of those that were left behind."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from ...core import Collection
from ...core.text import counted, readable
from ...core.work import Search, Work
from . import dialogs
from .pages import name_of
from .services import Services
from .session import Session
from .thumbnails import read_image
from .widgets import label, named
from .wording import dotted, moment

HISTORY_SHOWN = 100
COVER = 56


def describe(search: Search) -> str:
    names = [f"“{phrase}”" for phrase in search.text] + [name_of(e) for e in search.like[:1]]
    return readable(", ".join(names) or "Unliked photos only")


class Searches(QObject):
    changed = Signal()

    def __init__(self, services: Services, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self._services, self._session, self._window = services, session, window
        self.names: list[str] = []
        session.collection_changed.connect(self._reset)

    def save(self) -> None:
        search = self._session.search

        def store(name: str) -> None:
            self._edit(lambda work: work.save(name, search), f"Saved as “{name}”.")

        prompt = "A saved search also finds photos that you add later."
        suggestion = ", ".join(search.text)
        dialogs.ask_text(
            self._window, "Save this search", prompt, suggestion, partial(self._claim, then=store)
        )

    def open(self, name: str) -> None:
        def load(saved: dict[str, Search]) -> None:
            if name in saved and collection is self._session.collection:
                self._session.load_rounds([saved[name]])

        if collection := self._session.collection:
            self._services.tasks.run("save", collection.work.saved, load)

    def rename(self, name: str) -> None:
        def rename(new: str) -> None:
            self._edit(lambda work: work.rename(name, new))

        dialogs.ask_text(self._window, "Rename the search", "Its new name", name, rename)

    def delete(self, name: str) -> None:
        text = "Its marks are lost. No photo is touched."
        delete = partial(self._edit, lambda work: work.delete(name))
        dialogs.confirm(self._window, f"Delete “{name}”?", text, "Delete", delete)

    def show_history(self) -> None:
        if collection := self._session.collection:
            self._services.tasks.run("save", partial(_history, collection), self._show_history)

    def clear_history(self) -> None:
        text = "Earlier searches are erased. Saved searches and the current one stay."
        clear = partial(self._edit, Work.clear_history, "The history is cleared.")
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
            marks = f"{len(search.like):,} liked, {len(search.unlike):,} unliked"
            text = f"{describe(search)}\n{dotted(moment(when), marks)}"
            rows.addItem(QListWidgetItem(QIcon(QPixmap.fromImage(cover)), text))
        rows.setCurrentRow(0)
        rows.setMinimumHeight(330)
        sheet = dialogs.Sheet(
            self._window,
            "Earlier searches",
            rows,
            label(counted(len(entries), "search", "searches") + ", newest first", "muted"),
            verb="Open",
            then=lambda: self._session.load_rounds([entries[rows.currentRow()][1]]),
            width=520,
        )
        sheet.add_choice("Clear history…", self.clear_history)
        rows.itemDoubleClicked.connect(sheet.accept)
        rows.setFocus()
        sheet.open()

    def _claim(self, name: str, then: Callable[[str], object]) -> None:
        if name in self.names:
            text = "A saved search has that name already. Its marks would be replaced by these."
            dialogs.confirm(self._window, f"Replace “{name}”?", text, "Replace", lambda: then(name))
        else:
            then(name)

    def _reset(self) -> None:
        self.names = []
        self.changed.emit()
        self._edit(lambda work: None)

    def _edit(self, change: Callable[[Work], object], message: str = "") -> None:
        if (collection := self._session.collection) is None:
            return

        def edit() -> list[str]:
            change(collection.work)
            return list(collection.work.saved())

        def note(names: list[str]) -> None:
            if collection is self._session.collection:
                self.names = sorted(names, key=str.casefold)
                self.changed.emit()
            if message:
                self._services.notify(message)

        self._services.tasks.run("save", edit, note)


def _history(collection: Collection) -> list[tuple[datetime, Search, QImage]]:
    def cover(search: Search) -> QImage:
        examples = search.like + search.unlike
        image = read_image(collection, examples[0], 4 * COVER) if examples else QImage()
        side = min(image.width(), image.height())
        return image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)

    return [(when, s, cover(s)) for when, s in collection.work.history()[:HISTORY_SHOWN]]
