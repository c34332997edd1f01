from hypothesis import given
from hypothesis import strategies as st

from morelike.app.window.state.selection import Selection


@given(st.integers(0, 20), st.integers(0, 20), st.lists(st.integers(0, 20)))
def test_a_selection_behaves_as_a_set(first, last, toggles):
    selection = Selection.span(first, last)
    expected = set(range(min(first, last), max(first, last) + 1))
    for rank in toggles:
        selection = selection.toggled(rank)
        expected ^= {rank}
    assert [rank for run in selection.runs for rank in run] == sorted(expected)
    assert len(selection) == len(expected)
