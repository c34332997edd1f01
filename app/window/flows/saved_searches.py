"""Saves, opens, renames and deletes searches, and shows the history of earlier ones."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import QObject, QSize, QTimer, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ....core import Collection
from ....core.text import counted, readable
from ....core.work import Search
from ..state.paging import name_of
from ..state.session import Session
from ..state.thumbnail_cache import read_image
from ..support.text import date_and_time, dotted
from ..widgets import dialogs
from ..widgets.controls import label, named
from ..widgets.services import Services

COVER = 56
WATCH_MS = 2000
BACKUPS_GO = "Morelike’s backups of your saved work are deleted too."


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
        session.set_aside.connect(self._tell_set_aside)
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self._look_at_others)
        self._watch.start()

    def save(self) -> None:
        def store(name: str) -> None:
            self._session.save_as(name, partial(self._note_edit, f"Saved as “{name}”."))

        prompt = "A saved search also finds photos that you add later."
        suggestion = ", ".join(self._session.search.text)
        self._read_names()
        dialogs.ask_text(
            self._window,
            "Save this search",
            prompt,
            suggestion,
            partial(self._confirm_name, then=store),
        )

    def open(self, name: str) -> None:
        def load(search: Search) -> None:
            self._session.load_rounds([search], saved_as=name)
            self._services.notify(f"Marks that you add are saved in “{name}”.")

        if collection := self._session.collection:
            read = partial(collection.work.saved_search, name)
            self._services.tasks.run("saved_work", read, load)

    def rename(self, name: str) -> None:
        if keeper := self._session.keeper:

            def rename(new: str) -> None:
                self._edit(partial(keeper.rename, name, new))

            dialogs.ask_text(self._window, "Rename the search", "Its new name", name, rename)

    def delete(self, name: str) -> None:
        if keeper := self._session.keeper:
            text = f"Its marks are lost. {BACKUPS_GO} No photo is touched."
            delete = partial(self._edit, partial(keeper.delete, name))
            dialogs.confirm(self._window, f"Delete “{name}”?", text, "Delete", delete)

    def show_history(self) -> None:
        if collection := self._session.collection:
            self._services.tasks.run(
                "saved_work", partial(_history, collection), self._show_history
            )

    def clear_history(self) -> None:
        if collection := self._session.collection:
            text = f"Earlier searches are erased. {BACKUPS_GO} Saved and open searches stay."
            clear = partial(self._edit, collection.work.clear_history, "The history is cleared.")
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
            text = "A saved search has that name already. It would move to Earlier searches."
            dialogs.confirm(self._window, f"Replace “{name}”?", text, "Replace", lambda: then(name))
        else:
            then(name)

    def _tell_set_aside(self) -> None:
        self._services.notify("The marks that this leaves behind are kept in Earlier searches.")

    def _reset(self) -> None:
        self._show_names([])
        self._read_names()

    def _edit(self, change: Callable[[], object], message: str = "") -> None:
        self._session.saver.write(change, partial(self._note_edit, message))

    def _note_edit(self, message: str) -> None:
        self._read_names()
        if message:
            self._services.notify(message)

    def _look_at_others(self) -> None:
        """Another window may have changed the saved work."""
        tasks, keeper = self._services.tasks, self._session.keeper
        if keeper and not (tasks.is_pending(self) or self._session.saver.problem):
            tasks.run("saved_work", keeper.is_dropped, lambda dropped: dropped and keeper.check())
            self._read_names()

    def _read_names(self) -> None:
        if collection := self._session.collection:
            read = collection.work.saved_names
            self._services.tasks.run("saved_work", read, self._show_names, lambda _: None, key=self)

    def _show_names(self, names: list[str]) -> None:
        if (names := sorted(names, key=str.casefold)) != self.names:
            self.names = names
            self.changed.emit()


def _history(collection: Collection) -> list[tuple[datetime, Search, QImage]]:
    def cover(search: Search) -> QImage:
        examples = search.like + search.unlike
        image = read_image(collection, examples[0], 4 * COVER) if examples else QImage()
        side = min(image.width(), image.height())
        return image.copy((image.width() - side) // 2, (image.height() - side) // 2, side, side)

    return [(when, s, cover(s)) for when, s in collection.work.history()]
