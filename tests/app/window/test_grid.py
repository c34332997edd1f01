from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QRect

from morelike.app.window.layout import GridLayout
from morelike.app.window.pages import PAGE
from morelike.app.window.selection import Selection


def test_tiles_lie_where_worked_out_by_hand():
    layout = GridLayout([4, 0, 2], width=318, tile_size=100, margin=10, headings=True)
    assert (layout.columns, layout.height) == (3, 36 + 2 * 104 + 36 + 104)
    assert layout.rect(3) == QRect(10, 36 + 104, 100, 100)
    assert layout.rect(5) == QRect(114, 36 + 2 * 104 + 36, 100, 100)
    assert [layout.moved(2, rows) for rows in (-1, 1, 2, 9)] == [2, 3, 5, 5]


@given(st.lists(st.integers(0, 20), min_size=1, max_size=5), st.integers(50, 900), st.booleans())
def test_every_tile_is_found_at_its_own_place(sizes, width, headings):
    layout = GridLayout(sizes, width, 90, headings=headings)
    assert layout.between(0, layout.height) == range(sum(sizes))
    for rank in range(sum(sizes)):
        assert layout.rank_at(layout.rect(rank).center()) == rank
        assert layout.rect(rank).right() < width


@given(st.integers(0, 20), st.integers(0, 20), st.lists(st.integers(0, 20)))
def test_a_selection_behaves_as_a_set(first, last, toggles):
    selection = Selection.span(first, last)
    expected = set(range(min(first, last), max(first, last) + 1))
    for rank in toggles:
        selection = selection.toggled(rank)
        expected ^= {rank}
    assert [rank for run in selection.runs for rank in run] == sorted(expected)
    assert len(selection) == len(expected)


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
    assert user.grid.visible_ranks()[-1] == 999_999
    assert user.grid.visible_photos()[-1] == million.photos[999_999 % 36]
    assert "1,000,000 photos selected" in user.text()
    assert "at most 1,000" in user.toast
    assert million.read <= 3 * PAGE


def test_the_thumbnail_cache_keeps_to_its_budget(browsing):
    user, cache = browsing, browsing.window.services.thumbnails
    cache.budget = 15 * (4096 + 4 * 120 * 80)
    user.press("+", "+", "+", "End", "Home")
    assert 0 < cache.bytes_held <= cache.budget
    assert all(cache.pixmap(each, 120) for each in user.grid.visible_photos())
