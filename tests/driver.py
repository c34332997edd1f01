"""Drives the real window as a user does: by keys, clicks, menus and dialogs."""

import threading
import time
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
)

from morelike.app.window.launch import open_window
from morelike.app.window.state.saver import SLOW

TINTS = {"red": (230, 30, 30), "green": (30, 200, 60), "blue": (30, 60, 230)}
LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self):
        self.window = None

    def launch(self, *folders, demo=False, settle=True):
        self._threads = set(threading.enumerate())
        self.window = open_window([Path(folder) for folder in folders], demo)
        self.window.resize(1280, 720)
        self.activate(self.window)
        if settle:
            self.settle()

    def quit(self):
        """Close the window. A bug that it caught, or a thread that it left, fails the test."""
        window, self.window = self.window, None
        if window is None:
            return
        saver = window.session.saver
        self.wait(lambda: window.session.flush() or saver.problem not in ("", SLOW))
        assert window.close(), saver.problem
        traces = window.services.tasks.traces
        window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert not traces, traces[0]
        left = {thread.name for thread in set(threading.enumerate()) - self._threads}
        # The ranker's threads belong to the process, not to a window.
        assert not [name for name in left if not name.startswith("morelike-numeric")]

    def restart(self):
        self.quit()
        self.launch()

    def wait(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "the window never got there"
            self.breathe()

    def breathe(self):
        QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.001)

    def settle(self):
        """Wait until nothing is under way, also after the repaints that results cause."""
        calm = 0
        while calm < 3:
            self.breathe()
            calm = calm + 1 if self.window.services.tasks.idle else 0
            self.wait(lambda: self.window.services.tasks.idle)
        if not QApplication.activePopupWidget():
            self.activate(self.dialog or self.window)

    def activate(self, widget):
        if QApplication.activeWindow() is not widget:
            widget.activateWindow()
            QTest.qWaitForWindowActive(widget)

    @property
    def grid(self):
        return self.window.photo_area.grid

    @property
    def current(self):
        return self.window.current

    @property
    def search(self):
        return self.window.session.search

    @property
    def view(self):
        return self.window.navigation.view.value

    @property
    def title(self):
        return self.window.photo_area.header.title.text()

    @property
    def toast(self):
        return self.window.services.toast.text()

    @property
    def dialog(self):
        shown = [each for each in self.window.findChildren(QDialog) if each.isVisible()]
        return shown[-1] if shown else None

    def photos(self, count=None):
        """What the grid holds, in order."""
        return [
            getattr(each, "photo", each) for each in self.current.tiles.source[0 : count or 9999]
        ]

    def asked(self):
        """The photo that awaits an answer in “Do these belong?”."""
        return self.window.questions.tile_at_cursor.example

    def names(self, count=None):
        return [photo.relative for photo in self.photos(count)]

    def text(self, within=None):
        """Everything that can be read in a widget: the dialog if there is one, or the window."""
        within = within or self.dialog or self.window
        parts = within.findChildren(QLabel) + within.findChildren(QAbstractButton)
        return "\n".join(part.text() for part in parts if part.isVisible())

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            target = QApplication.activePopupWidget() or self.dialog or self.window
            QTest.keyClick(
                target.windowHandle(), combination.key(), combination.keyboardModifiers()
            )
            self.settle()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def look_up(self, text):
        """Type in the search field, and wait for what it offers."""
        self.press("Ctrl+F")
        self.type(text)
        offers = self.window.toolbar.words.offers
        self.wait(offers.isVisible)
        return [offers.item(row).text() for row in range(offers.count())]

    def trigger(self, command):
        """Choose a command from its menu."""
        assert self.window.commands[command].isEnabled(), f"{command} is disabled"
        self.window.commands[command].trigger()
        self.settle()

    def click(self, text, within=None):
        """Click the visible button whose text starts so."""
        within = within or QApplication.activePopupWidget() or self.dialog or self.window
        buttons = [b for b in within.findChildren(QAbstractButton) if b.isVisible()]
        button = next((b for b in buttons if b.text().strip().startswith(text)), None)
        assert button and button.isEnabled(), f"no {text!r} in {[b.text() for b in buttons]}"
        QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))
        self.settle()

    def click_tile(self, rank, button=None, keys=NO_KEYS, grid=None):
        """Click a tile, or the button on it with that name."""
        grid = grid or self.grid
        grid.reveal(rank)
        self.settle()
        rect = grid.tile_rect(rank)
        if button:
            rect = next(each for each in grid.buttons if each.name == button).rect(rect)
        QTest.mouseClick(grid.viewport(), LEFT, keys, rect.center())
        self.settle()

    def double_click_tile(self, rank):
        QTest.mouseDClick(self.grid.viewport(), LEFT, NO_KEYS, self.grid.tile_rect(rank).center())
        self.settle()

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, NO_KEYS, start)
        QTest.mouseMove(widget, end)
        QTest.mouseRelease(widget, LEFT, NO_KEYS, end)
        self.settle()

    def drop(self, what, on=None):
        """Drop a path, a URL or MIME data on a widget, and return what the source is told."""
        data = what if isinstance(what, QMimeData) else QMimeData()
        if data is not what:
            data.setUrls([QUrl.fromLocalFile(what) if isinstance(what, Path) else QUrl(what)])
        on = on or self.window
        point = on.mapTo(self.window, on.rect().center()).toPointF()
        offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(point, offered, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
            QApplication.sendEvent(self.window, event)
        self.settle()
        return event.dropAction()

    def choose(self, path):
        """Answer the open file dialog."""
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()
