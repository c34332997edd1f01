import shutil
from pathlib import Path

from driver import LEFT, NO_KEYS
from pictures import photo
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTreeWidgetItemIterator

from morelike.app.window.chrome.browse_tree import Branch
from morelike.app.window.grid.tile_painter import stack_badge
from morelike.core import Filter


def test_copies_stack_and_duplicates_groups_them_with_resized_ones(browsing, pictures):
    user = browsing
    original = photo(pictures / "original.jpg", 777, (640, 480))
    shutil.copy(original, pictures / "original copy.jpg")
    Image.open(original).resize((400, 300)).save(pictures / "small.jpg", quality=70)
    user.press("Ctrl+R", "F5")
    assert len(user.photos()) == 38
    rank = next(rank for rank, name in enumerate(user.names()) if name.startswith("original"))
    user.grid.reveal(rank)
    user.settle()
    badge = stack_badge(user.grid.tile_rect(rank)).center()
    QTest.mouseClick(user.grid.viewport(), LEFT, NO_KEYS, badge)
    user.settle()
    assert (user.view, sorted(user.names())) == ("Stack", ["original copy.jpg", "original.jpg"])
    user.press("Esc")
    assert user.view == "Explore"
    assert rank in user.current.visible

    user.click("Duplicates")
    assert sorted(user.names()) == ["original copy.jpg", "original.jpg", "small.jpg"]
    assert "1 group of copies" in user.text()
    original.unlink()
    user.click("Explore")
    user.click("Duplicates")
    assert user.names() == ["original copy.jpg", "small.jpg"]
    assert "1 file is left out" in user.window.navigation.content.summary


def test_filters_narrow_every_view_and_say_when_nothing_passes(browsing, pictures):
    user, popup = browsing, browsing.window.toolbar.filters
    user.click_tile(user.names().index("red/00.jpg"), "more")
    whole = user.photos()
    user.click("Filter")
    popup.shape.setFocus()
    user.press("Down", "Down")
    assert set(user.photos()) == {each for each in whole if each.height > each.width}
    assert sorted(user.names(3)) == ["red/03.jpg", "red/07.jpg", "red/11.jpg"]
    user.click("", within=popup.after)
    for typed in ("2022-6-01", "2022-13-40"):
        popup.after.field.selectAll()
        QTest.keyClicks(popup.after.field, typed)
        QTest.keyClick(popup.after.field, Qt.Key.Key_Return)
        assert popup.after.field.text() == "2022-06-01"
    user.settle()
    user.click("JPEG (2)")
    assert sorted(user.names()) == ["blue/07.jpg", "blue/11.jpg"]
    user.click("Any folder")
    user.choose(pictures / "red")
    assert "Filter (4)" in user.text()
    user.click("Explore")
    assert "No photo passes the filter" in user.text()
    user.click("Clear the filter")
    assert len(user.photos()) == 36


def test_match_on_chooses_the_features(browsing):
    user = browsing
    user.press("Right", "M")
    user.trigger("match_texture")
    assert list(user.window.session.results.explanation.family_weights) == ["texture"]
    assert "Match: texture" in user.text()
    user.trigger("match_subject")
    assert "Recognise subjects" in user.text()


def test_a_long_tree_is_filled_and_a_newer_one_replaces_it(browsing):
    tree = browsing.window.photo_area.tree
    for count in (1000, 450):
        branches = [Branch(str(n), Filter(Path(f"/{n}"))) for n in range(count)]
        tree._fill([Branch("All", Filter(), count, branches)])
    browsing.settle()
    assert tree.topLevelItem(0).childCount() == 450


def tree_rows(user):
    tree = user.window.photo_area.tree
    tree.expandAll()
    user.settle()
    return [each.value() for each in QTreeWidgetItemIterator(tree)]


def test_every_count_is_the_number_of_tiles(browsing, pictures):
    user, status = browsing, browsing.window.status.photos
    (pictures / "red" / "best").mkdir()
    for copy in ("red/best/03.jpg", "blue/red.jpg"):
        shutil.copy(pictures / "red/03.jpg", pictures / copy)
    user.press("Ctrl+R", "F5")
    assert status.text() == "36 photos in 38 files"
    user.click("Filter")
    user.window.toolbar.filters.shape.setFocus()
    user.press("Down", "Down")
    assert "JPEG (9)" in user.text(user.window.toolbar.filters)
    user.press("Esc")
    assert status.text() == "Filter: 9 of 36 photos"
    for view, expected in {
        "Dates": {"All dates": 9, "2020": 3, "April": 1},
        "Folders": {"All folders": 9, "red": 3, "best": 1, "blue": 4},
    }.items():
        user.click(view)
        rows = tree_rows(user)
        assert expected.items() <= {row.text(0): int(row.text(1)) for row in rows}.items()
        for row in rows:
            user.window.photo_area.tree.setCurrentItem(row)
            user.settle()
            assert len(user.photos()) == int(row.text(1)) > 0


def test_the_trees_counts_change_when_the_tiles_do(browsing, pictures):
    user, tree = browsing, browsing.window.photo_area.tree
    user.click("Folders")
    photo(pictures / "red" / "new.jpg", 999)
    user.press("Ctrl+R")
    assert (len(user.photos()), tree.topLevelItem(0).text(1)) == (36, "36")
    tree.setFocus()
    user.press("End")
    assert (len(user.photos()), tree.currentItem().text(1)) == (13, "13")
    assert "Show the latest" not in user.text()
