"""Saves, opens, renames and deletes searches, and shows the history of earlier ones."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ....core import Collection
from ....core.text import counted, readable
from ....core.work import Search, Work
from ..state.paging import name_of
from ..state.session import Session
from ..state.thumbnail_cache import read_image
from ..support.text import date_and_time, dotted
from ..widgets import dialogs
from ..widgets.controls import label, named
from ..widgets.services import Services

HISTORY_SHOWN = 100
COVER = 56


def describe(search: Search) -> str:
    names = [f"“{phrase}”" for phrase in search.text] + [name_of(e) for e in search.like[:1]]
    return readable(", ".join(names) or "Unliked photos only")


class SavedSearches(QObject):
    changed = Signal()

    def __init__(self, services: Services, session: Session) -> None:
        super().__init__(services)
        self._services, self._session, self._window = services, session, services.window
        self.names: list[str] = []
        session.collection_changed.connect(self._reset)

    def save(self) -> None:
        search = self._session.search

        def store(name: str) -> None:
            self._edit(lambda work: work.save(name, search), f"Saved as “{name}”.")

        prompt = "A saved search also finds photos that you add later."
        suggestion = ", ".join(search.text)
        dialogs.ask_text(
            self._window,
            "Save this search",
            prompt,
            suggestion,
            partial(self._confirm_name, then=store),
        )

    def open(self, name: str) -> None:
        def load(saved: dict[str, Search]) -> None:
            if name in saved:
                self._session.load_rounds([saved[name]])

        if collection := self._session.collection:
            self._services.tasks.run("saved_work", collection.work.saved, load)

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
            self._services.tasks.run(
                "saved_work", partial(_history, collection), self._show_history
            )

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
        dialog.add_choice("Clear history…", self.clear_history)
        rows.itemDoubleClicked.connect(dialog.accept)
        rows.setFocus()
        dialog.open()

    def _confirm_name(self, name: str, then: Callable[[str], object]) -> None:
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
            self.names = sorted(names, key=str.casefold)
            self.changed.emit()
            if message:
                self._services.notify(message)

        self._services.tasks.run("saved_work", edit, note)


def _history(collection: Collection) -> list[tuple[datetime, Search, QImage]]:
    def cover(search: Search) -> QImage:
        examples = search.like + search.unlike
        image = read_image(collection, examples[0], 4 * COVER) if examples else QImage()
        side = min(image.width(), image.height())
        return image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)

    return [(when, s, cover(s)) for when, s in collection.work.history()[:HISTORY_SHOWN]]
