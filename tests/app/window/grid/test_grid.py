from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRect
from PySide6.QtGui import QPixmapCache

from morelike.app.window.grid.rows import BLOCK, Rows
from morelike.app.window.grid.squares import Squares
from morelike.app.window.state.paging import PAGE
from morelike.app.window.state.thumbnail_cache import read_images


def test_squares_lie_where_worked_out_by_hand():
    layout = Squares([2, 0, 2, 1, 5], width=422, tile_size=100, margin=10, headings=True)
    assert (layout.columns, layout.height) == (4, 4 * (36 + 104))
    assert layout.rect(2) == QRect(218, 36, 100, 100)  # beside the first section
    assert layout.rect(5) == QRect(10, 2 * 140 + 36, 100, 100)  # too long to stand beside one
    assert [layout.moved(2, rows) for rows in (-1, 1, 2, 9)] == [2, 4, 7, 9]


def test_rows_lie_where_worked_out_by_hand():
    layout = Rows([5], width=418, tile_size=100, margin=10)
    layout.measure(range(5), [2, 1, 1, 1.5, 0.5])
    lefts_and_widths = [(10, 200), (214, 100), (318, 100), (10, 150), (164, 50)]
    assert [layout.rect(rank) for rank in range(5)] == [
        QRect(left, 104 * (rank > 2), width, 100)
        for rank, (left, width) in enumerate(lefts_and_widths)
    ]
    assert layout.height == 208


@given(st.lists(st.floats(0.5, 3), min_size=2 * BLOCK, max_size=2 * BLOCK), st.integers(700, 2000))
def test_rows_fill_the_width_with_whole_photos(aspects, width):
    layout = Rows([len(aspects)], width, 120)
    for block in layout.unmeasured(range(len(aspects))):
        layout.measure(block, aspects[block.start : block.stop])
    for rank in range(BLOCK):
        rect = layout.rect(rank)
        assert abs(rect.width() - aspects[rank] * rect.height()) <= 3
        assert layout.rect(layout.row_at(rect.top())[-1]).right() == width - 1


@given(
    st.lists(st.integers(0, 90), min_size=1, max_size=4),
    st.integers(50, 900),
    st.booleans(),
    st.sampled_from([Rows, Squares]),
)
def test_every_tile_is_found_at_its_own_place(sizes, width, headings, kind):
    layout = kind(sizes, width, 90, headings=headings)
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
    assert million.read <= 4 * PAGE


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
    user, current, rows = browsing, browsing.current, browsing.grid.arrangement
    columns = rows.row_at(0).stop
    page = rows.moved(0, user.grid.viewport().height() // rows.step)
    assert page >= 2 * columns - 1
    for key, cursor, selected in [
        ("Down", 0, [0]),
        ("Down", columns, [columns]),
        ("Shift+Right", columns + 1, [columns, columns + 1]),
        ("Ctrl+Up", rows.moved(columns + 1, -1), [columns, columns + 1]),
        ("Shift+Home", 0, range(columns + 1)),
        ("PgDown", page, [page]),
        ("PgUp", 0, [0]),
        ("Left", 0, [0]),
        ("End", 35, [35]),
    ]:
        user.press(key)
        assert current.cursor == cursor, key
        assert [rank for run in current.selection.runs for rank in run] == list(selected), key


def test_scrolling_up_into_unseen_photos_moves_no_tile_that_is_in_view(browsing):
    user, grid = browsing, browsing.grid
    grid.show_photos(Million(user.photos()))
    bar = grid.verticalScrollBar()
    bar.setValue(bar.maximum() // 2)
    user.settle()
    for _ in range(30):
        rank = user.current.visible[0]
        top = grid.tile_rect(rank).top()
        bar.setValue(bar.value() - 250)
        user.settle()
        assert grid.tile_rect(rank).top() == top + 250


def test_one_damaged_thumbnail_leaves_the_others_of_its_batch(browsing):
    collection, photos = browsing.window.session.collection, browsing.photos(4)
    jpegs = collection.thumbnails_bytes(photos)
    assert jpegs == [collection.thumbnail_bytes(each) for each in photos]
    (pack,) = collection.index_folder.rglob("*.pack")
    pack.write_bytes(pack.read_bytes().replace(jpegs[1], bytes(len(jpegs[1]))))

    images = read_images(collection, [(each, 60) for each in photos])
    assert [max(each.width(), each.height()) for each in images] == [60, 0, 60, 60]
