"""Adds, moves and removes a collection's folders, and reports offline ones and skipped files."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QListWidget, QTableView, QWidget

from ....core import Collection, CollectionInfo, Filter, Report
from ....core.text import counted, readable
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.session import Session, read_info
from ..support.text import byte_size, dotted, listed
from ..widgets import dialogs
from ..widgets.controls import STRETCH, button, label, named, row, tooltip
from ..widgets.services import Services

Index = QModelIndex | QPersistentModelIndex
PHOTOS_SOUGHT = 200  # in the place that a folder is said to have moved to


class FolderManager:
    def __init__(
        self, services: Services, session: Session, indexer: Indexer, navigation: Navigation
    ) -> None:
        self._navigation = navigation
        self._services, self._session, self._indexer = services, session, indexer
        self._banners, self._window = services.banners, services.window
        self._offline_at_rescan: list[Path] | None = None  # None unless the user asked for one.
        indexer.changed.connect(self._show_problems)
        indexer.updated.connect(self._report)
        for signal in (session.collection_changed, indexer.contents_changed):
            signal.connect(lambda *_: self._follow_roots())

    def rescan(self) -> None:
        self._offline_at_rescan = self._indexer.status.offline if self._indexer.status else []
        self._indexer.start()

    def add(self) -> None:
        dialogs.choose_folder(
            self._window, "Add a folder", lambda folder: self._change(Collection.add_root, folder)
        )

    def manage(self) -> None:
        if (status := self._indexer.status) is None:
            return
        roots = self._session.info.roots
        folders = named(QListWidget(), "Folders")
        folders.addItems([dotted(readable(r), r in status.offline and "offline") for r in roots])
        folders.setCurrentRow(0)
        folders.setFixedHeight(150)

        def after_closing(act: Callable[[Path], object]) -> Callable[[], None]:
            def leave() -> None:
                dialog.reject()
                act(roots[folders.currentRow()])

            return leave

        remove = button("Remove…", after_closing(self._remove))
        remove.setEnabled(len(roots) > 1)
        choices = row(
            button("Add…", after_closing(lambda root: self.add())),
            button("It has moved…", after_closing(self._relocate)),
            remove,
            STRETCH,
        )
        facts = f"{counted(status.photos)}. The index takes {byte_size(status.disk_bytes)}."
        title = f"Folders of {self._session.info.name}"
        dialog = dialogs.Dialog(
            self._window, title, folders, choices, label(facts, "muted"), width=560
        )
        dialog.open()

    def show_skipped(self) -> None:
        def show(rows: list[tuple[str, str]]) -> None:
            table = named(QTableView(showGrid=False, wordWrap=False), "Skipped files")
            table.setModel(SkippedFiles(rows, table))
            table.setTabKeyNavigation(False)
            table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
            table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
            table.verticalHeader().hide()
            table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
            table.setMinimumHeight(280)
            advice = label(
                "A file is tried again when it changes, or when its drive can be read.", "muted"
            )
            title = f"{counted(len(rows), 'file')} skipped"
            dialogs.Dialog(self._window, title, table, advice, width=860).open()

        if collection := self._session.collection:
            self._services.tasks.run("background", lambda: _rows(collection.skipped()), show)

    def _change(self, method: Callable[..., object], *folders: Path) -> None:
        if collection := self._session.collection:
            change = partial(method, collection, *folders)
            self._indexer.interrupt(change, self._follow_roots)

    def _follow_roots(self) -> None:
        """Follow a change of folders or a merge, whichever process made it."""
        if (collection := self._session.collection) is None:
            return

        def show(found: tuple[CollectionInfo, list[str]]) -> None:
            (info, notices), before = found, self._session.info
            if collection is not self._session.collection:
                return
            if info != before:
                self._session.set_info(info)
            if notices or info.id != before.id or not set(before.roots) <= set(info.roots):
                self._navigation.refresh()  # The tiles were read before the change.
            if info.id != before.id and not notices:
                notices = [f'"{before.name}" is now part of "{info.name}", with its saved work.']
            if notices:
                self._banners.put("merged", "picture", " ".join(notices), {})

        def read() -> tuple[CollectionInfo, list[str]]:
            return read_info(collection), collection.take_notices()

        # An error here is one that indexing meets too, and reports.
        self._services.tasks.run("saved_work", read, show, lambda _: None)

    def _relocate(self, root: Path) -> None:
        dialogs.choose_folder(self._window, f"Where is {root.name} now?", partial(self._move, root))

    def _move(self, root: Path, new: Path) -> None:
        move = partial(self._change, Collection.move_root, root, new)

        def decide(is_there: bool) -> None:
            if is_there:
                move()
                return
            text = (
                f"The photos of {root} do not seem to be in {new}. Any that are not there will "
                "count as gone, in albums too, until you add the folder that has them."
            )
            dialogs.confirm(self._window, f"Is this really {root.name}?", text, "Use it", move)

        if collection := self._session.collection:
            check = partial(_seems_moved, collection, root, new)
            self._services.tasks.run("saved_work", check, decide)

    def _remove(self, root: Path) -> None:
        text = f"The photos in {root} leave this collection. The files are not touched."
        remove = partial(self._change, Collection.remove_root, root)
        self._confirm_erasing(root, False, f"Remove {root.name}?", text, "Remove", remove)

    def _confirm_deleted(self, folder: Path) -> None:
        text = f"The photos of {folder} leave the results, and their thumbnails are erased."
        erase = partial(self._change, Collection.confirm_deleted, folder)
        title = f"Erase {folder.name} from the index?"
        self._confirm_erasing(folder, True, title, text, "Erase", erase)

    def _confirm_erasing(
        self,
        folder: Path,
        only_missing: bool,
        title: str,
        text: str,
        verb: str,
        then: Callable[[], object],
    ) -> None:
        def ask(losses: list[str]) -> None:
            loss = f"\n\nThis saved work is erased with them:\n{listed(losses)}" if losses else ""
            dialogs.confirm(self._window, title, text + loss, verb, then)

        if collection := self._session.collection:
            read = partial(collection.work.lost_with, folder, only_missing)
            self._services.tasks.run("saved_work", read, ask)

    def _show_problems(self) -> None:
        indexer = self._indexer
        if indexer.error:
            text = f"Indexing stopped, and what it finished is kept. {indexer.error}"
            self._banners.put("indexing", "warning", text, {"Try again": self.rescan})
        else:
            self._banners.remove("indexing")
        if not (indexer.status and indexer.status.offline):
            self._banners.remove("offline")
            return
        folder, *others = indexer.status.offline
        choices: dict[str, Callable[[], object]] = {"Look again": self.rescan}
        if folder in self._session.info.roots:
            choices["It has moved…"] = partial(self._relocate, folder)
        choices["I deleted this"] = partial(self._confirm_deleted, folder)
        more = f" (and {counted(len(others), 'other folder')})" if others else ""
        text = f"{folder} is offline{more}. Its photos can still be searched."
        self._banners.put("offline", "offline", text, choices)

    def _report(self, report: Report) -> None:
        before, self._offline_at_rescan = self._offline_at_rescan, None
        if before is None or (collection := self._session.collection) is None:
            return
        counts = {what: getattr(report, what) for what in ("added", "edited", "moved", "removed")}
        changes = [f"{counted(count)} {what}" for what, count in counts.items() if count]

        def tell(offline: list[Path]) -> None:
            if back := [f"{folder.name} is back" for folder in before if folder not in offline]:
                self._navigation.refresh()  # Its tiles still say that they are offline.
            news = (
                ", ".join(back + changes)
                or "Nothing has changed in the folders that can be reached"
            )
            self._services.notify(f"{news}.")

        self._services.tasks.run("saved_work", lambda: before and collection.status().offline, tell)


def _seems_moved(collection: Collection, root: Path, new: Path) -> bool:
    paths = [hit.path for hit in collection.browse(Filter(folder=root))[:PHOTOS_SOUGHT]]
    return not paths or any(os.path.exists(new / path.relative_to(root)) for path in paths)


def _rows(skipped: Mapping[Path, str]) -> list[tuple[str, str]]:
    return sorted((readable(path), readable(reason)) for path, reason in skipped.items())


class SkippedFiles(QAbstractTableModel):
    def __init__(self, rows: list[tuple[str, str]], parent: QWidget) -> None:
        super().__init__(parent)
        self._rows = rows

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return 2

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        text = self._rows[index.row()][index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(text)
        return text if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return ("File", "Reason")[section % 2] if role == Qt.ItemDataRole.DisplayRole else None
