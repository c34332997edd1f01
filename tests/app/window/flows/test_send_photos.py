import csv
import json
import threading
from datetime import datetime
from pathlib import Path

import pytest
from driver import NO_KEYS
from pictures import photo
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QGuiApplication

from morelike.app.window.flows import send_photos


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
    user = browsing
    user.press("Right", "M", "Ctrl+6", *["Right"] * 5, "C")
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


def test_a_list_has_the_scores_of_results_and_none_for_browsing(browsing, tmp_path):
    def exported(name):
        user.press("Ctrl+A", "Ctrl+E")
        user.choose(tmp_path / name)
        with open(tmp_path / name, encoding="utf-8-sig") as file:
            return [row["score"] for row in csv.DictReader(file)]

    user = browsing
    assert set(exported("explore.csv")) == {""}
    user.press("Esc", "Right", "M")
    scores = [hit.score for hit in user.window.session.results]
    assert list(map(float, exported("results.csv"))) == scores


def test_a_tile_is_copied_with_all_its_files_and_the_window_counts_them(
    browsing, pictures, tmp_path
):
    user, out = browsing, tmp_path / "out"
    out.mkdir()
    for name in ("shot.jpg", "shot.png"):
        photo(pictures / name, 777, taken=datetime(2019, 1, 1))
    (pictures / "shot.jpg.xmp").write_text("<x/>")
    user.press("Ctrl+R", "F5")
    user.click_tile(user.names().index("shot.jpg"))
    user.press("Ctrl+Shift+C")
    user.choose(out)
    assert sorted(each.name for each in out.iterdir()) == ["shot.jpg", "shot.jpg.xmp", "shot.png"]
    assert user.toast == f"Copied 1 photo to {out}, with 2 related files."


@pytest.mark.parametrize(("command", "name"), [("copy_to", ""), ("export", "list.csv")])
def test_quitting_while_files_are_written_asks_and_then_stops(
    browsing, tmp_path, monkeypatch, command, name
):
    user, out, reached = browsing, tmp_path / "out", threading.Event()
    out.mkdir()

    def held(work):
        def run(items, place, progress, cancel, *more):
            reached.set()
            assert cancel.wait(120)
            return work(items, place, progress, cancel, *more)

        return run

    for work in (send_photos.copy_photos, send_photos.write_list):
        monkeypatch.setattr(send_photos, work.__name__, held(work))
    user.press("Ctrl+A")
    user.trigger(command)
    monkeypatch.setattr(user, "settle", user.breathe)
    user.choose(out / name)
    user.wait(reached.is_set)
    for answer in ("Cancel", "Stop and quit"):
        assert not user.window.close()
        assert "Quit before this is finished?" in user.text()
        user.click(answer)
    user.wait(user.window.isHidden)
    assert not list(out.iterdir())
