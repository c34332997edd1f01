from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRect
from PySide6.QtGui import QPixmapCache

from morelike.app.window.grid.geometry import GridGeometry
from morelike.app.window.state.paging import PAGE


def test_tiles_lie_where_worked_out_by_hand():
    layout = GridGeometry([4, 0, 2], width=318, tile_size=100, margin=10, headings=True)
    assert (layout.columns, layout.height) == (3, 36 + 2 * 104 + 36 + 104)
    assert layout.rect(3) == QRect(10, 36 + 104, 100, 100)
    assert layout.rect(5) == QRect(114, 36 + 2 * 104 + 36, 100, 100)
    assert [layout.moved(2, rows) for rows in (-1, 1, 2, 9)] == [2, 3, 5, 5]


@given(st.lists(st.integers(0, 20), min_size=1, max_size=5), st.integers(50, 900), st.booleans())
def test_every_tile_is_found_at_its_own_place(sizes, width, headings):
    layout = GridGeometry(sizes, width, 90, headings=headings)
    assert layout.between(0, layout.height) == range(sum(sizes))
    for rank in range(sum(sizes)):
        assert layout.rank_at(layout.rect(rank).center()) == rank
        assert layout.rect(rank).right() < width


class Million:
    def __init__(self, photos):
        self.photos, self.read = photos, 0

    def __len__(self):
        return 1_000_000

    def __getitem__(self, ranks):
        ranks = range(len(self))[ranks]
        self.read += len(ranks)
        return [self.photos[rank % len(self.photos)] for rank in ranks]


def test_a_million_photos_are_scrolled_and_selected_by_reading_a_few_pages(browsing):
    user, million = browsing, Million(browsing.photos())
    user.grid.show_photos(million)
    user.press("End", "Ctrl+A", "L")
    assert user.current.visible[-1] == 999_999
    assert user.current.visible_photos()[-1] == million.photos[999_999 % 36]
    assert "1,000,000 photos selected" in user.text()
    assert "at most 1,000" in user.toast
    assert million.read <= 3 * PAGE


def test_thumbnails_keep_to_the_cache_limit_and_those_in_view_are_loaded(browsing):
    user, cache, photos = browsing, browsing.window.services.thumbnails, browsing.photos()
    QPixmapCache.clear()
    QPixmapCache.setCacheLimit(15 * 4 * 120 * 80 >> 10)
    user.press("+", "+", "+", "End", "Home")
    assert all(cache.pixmap(each, 120) for each in user.current.visible_photos())
    assert sum(cache.pixmap(each, 120) is not None for each in photos) <= 15


def test_tiles_keep_their_pictures_when_qt_empties_its_cache(browsing):
    before = browsing.grid.viewport().grab().toImage()
    QPixmapCache.clear()
    assert browsing.grid.viewport().grab().toImage() == before


def test_keys_move_the_cursor_and_the_selection(browsing):
    user, current, columns = browsing, browsing.current, browsing.grid.arrangement.columns
    page = columns * (user.grid.viewport().height() // user.grid.arrangement.step)
    for key, cursor, selected in [
        ("Down", 0, [0]),
        ("Down", columns, [columns]),
        ("Shift+Right", columns + 1, [columns, columns + 1]),
        ("Ctrl+Up", 1, [columns, columns + 1]),
        ("Shift+Home", 0, range(columns + 1)),
        ("PgDown", page, [page]),
        ("PgUp", 0, [0]),
        ("Left", 0, [0]),
        ("End", 35, [35]),
    ]:
        user.press(key)
        assert current.cursor == cursor, key
        assert [rank for run in current.selection.runs for rank in run] == list(selected), key
