import os
import sys

import pytest
from pictures import photo
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QScrollBar, QWidget


def test_every_control_has_a_name_and_the_window_fits_a_small_screen(browsing):
    user = browsing
    user.press("Right", "M", "Ctrl+6")
    for widget in user.window.findChildren(QWidget):
        control = isinstance(widget, QAbstractButton | QAbstractSlider)
        if control and widget.isVisible() and not isinstance(widget, QScrollBar):
            assert widget.accessibleName() or widget.text(), widget
    user.press("Right", "Right", "L")
    assert user.grid.accessibleDescription().endswith("2 of 36, more like this")
    least = user.window.centralWidget().minimumSizeHint()
    assert least.width() <= 1280
    assert least.height() <= 640


def test_tab_leads_round_the_window_and_back_to_the_photos(browsing):
    user, reached = browsing, []
    while len(reached) < 40 and user.grid not in reached:
        user.press("Tab")
        reached.append(user.window.focusWidget())
    assert reached[-1] is user.grid
    assert user.window.toolbar.words in reached


def test_the_theme_and_the_tiles_are_remembered(browsing):
    user = browsing

    def lightness():
        return user.window.photo_area.header.grab().toImage().pixelColor(1, 1).lightness()

    assert lightness() > 200
    user.trigger("theme_dark")
    user.press("+")
    user.restart()
    assert lightness() < 50
    assert user.window.status.tile_size.value() == 220


def test_an_unexpected_error_is_shown_and_logged_and_the_window_carries_on(browsing, home):
    user = browsing
    user.window.services.tasks.run("background", lambda: 1 / 0)
    user.settle()
    assert "Something went wrong" in user.text()
    assert "ZeroDivisionError" in (home / "window.log").read_text()
    user.window.services.tasks.traces.clear()
    user.press("Right", "M")
    assert user.view == "Results"


def test_the_engines_warnings_reach_the_log(browsing, home):
    user, index = browsing, browsing.window.session.collection.index_folder
    user.quit()
    for pack in index.rglob("*.pack"):
        pack.write_bytes(b"")
    user.launch()
    assert "WARNING morelike.core.library" in (home / "window.log").read_text()


def test_a_folder_that_cannot_be_opened_and_damaged_settings_stop_nothing(user, home, tmp_path):
    home.mkdir()
    (home / "window.ini").write_text("[General]\ntile_size=large\ngeometry=?\n[broken")
    user.launch(tmp_path / "nowhere")
    assert "nowhere" in user.text()
    user.click("Close")
    assert "Choose a folder" in user.text()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_text_is_shown_and_copied(browsing, pictures, tmp_path):
    user, name = browsing, os.fsdecode(b"caf\xe9 <b>.jpg")
    photo(pictures / os.fsdecode(b"\xff") / name, 999)
    user.press("Ctrl+R", "Ctrl+3", "Ctrl+2", "Right", "L", "Space")
    assert "caf? <b>.jpg" in user.text()
    user.press("Ctrl+Shift+C")
    user.choose(tmp_path)
    assert (tmp_path / name).exists()


def test_the_gui_thread_reads_no_file_and_no_index(browsing, tmp_path):
    user, touched = browsing, []

    def watch(frame, event, argument):
        module = frame.f_globals.get("__name__", "")
        if event == "call" and module.startswith(("morelike.core.library.", "PIL.")):
            touched.append(f"{module}.{frame.f_code.co_name}")

    sys.setprofile(watch)
    try:
        user.press("Right", "M", "End", "L", "Return", "Space", "R", "Return", "Ctrl+6", "Ctrl+A")
        user.press("L", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+L", "Esc", "Ctrl+R")
    finally:
        sys.setprofile(None)
    assert touched == []
