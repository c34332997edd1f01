import json
from pathlib import Path

import pytest
from driver import NO_KEYS
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QGuiApplication


class Desktop(QObject):
    def __init__(self):
        super().__init__()
        self.opened = []

    @Slot(QUrl)
    def open(self, url):
        self.opened.append(Path(url.toLocalFile()))


@pytest.fixture
def desktop():
    desktop = Desktop()
    QDesktopServices.setUrlHandler("file", desktop, "open")
    yield desktop
    QDesktopServices.unsetUrlHandler("file")


def copied():
    paths = [Path(url.toLocalFile()) for url in QGuiApplication.clipboard().mimeData().urls()]
    QGuiApplication.clipboard().clear()
    return paths


def test_the_usual_keys_select_and_the_selection_is_copied_or_opened(browsing, desktop):
    user, paths = browsing, [each.path for each in browsing.photos()]
    user.click_tile(1, keys=NO_KEYS)
    user.click_tile(4, keys=Qt.KeyboardModifier.ShiftModifier)
    user.click_tile(2, keys=Qt.KeyboardModifier.ControlModifier)
    user.press("Ctrl+Left", "Ctrl+Left", "Ctrl+Space", "Ctrl+C")
    chosen = [paths[rank] for rank in (0, 1, 3, 4)]
    assert copied() == chosen
    assert user.toast.startswith("Copied 4 photos")
    user.press("Ctrl+Return")
    assert desktop.opened == chosen
    user.press("Ctrl+A", "Ctrl+Return")
    assert "36 photos selected" in user.text()
    assert "at most 20" in user.toast
    assert desktop.opened == chosen


def test_found_follows_its_cut_off_and_later_marks(browsing, tmp_path):
    user, header = browsing, browsing.window.photo_area.header
    user.press("Right", "M", "Ctrl+6")
    header.count.setValue(4)
    shown = user.photos()
    user.click_tile(2, "unlike")
    user.click_tile(9, "like")
    user.click_tile(10, "like")
    assert user.photos() == shown
    assert "Copy 6 photos to…" in user.text()
    user.press("Ctrl+E")
    user.choose(tmp_path / "found.json")
    listed = [
        each["relative"] for each in json.loads((tmp_path / "found.json").read_text())["photos"]
    ]
    assert listed == [shown[rank].relative for rank in (0, 1, 3, 4, 9, 10)]
    assert user.toast == "Listed 6 photos in found.json."
    user.press("Ctrl+A", "Ctrl+C")
    assert copied() == [shown[rank].path for rank in (0, 1, 3, 4, 9, 10)]
    user.press("M")
    assert user.view == "Results"


def test_originals_that_are_not_there_are_named(browsing, tmp_path):
    user = browsing
    there, gone = user.photos(2)
    gone.path.unlink()
    user.press("Right", "Shift+Right", "Ctrl+C")
    assert copied() == [there.path]
    assert "1 original is offline" in user.text()
    assert str(gone.path) in user.text()
    user.click("Close")
    user.press("Ctrl+Shift+C")
    user.choose(tmp_path)
    assert "1 photo could not be copied" in user.text()
    assert gone.relative in user.text()
