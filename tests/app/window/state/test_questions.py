"""“Do these belong?”, and what the header says about where the good matches end."""

import pytest


@pytest.fixture
def user(browsing):
    browsing.click_tile(browsing.names().index("red/00.jpg"), "more")
    return browsing


def answer_all(user):
    while user.window.questions.cursor is not None:
        user.press("Y" if user.asked().relative.startswith("red") else "N")


def test_one_key_answers_a_photo_and_no_tile_moves_until_refine(user):
    assert user.title == "Cannot tell yet where the good matches end"
    tiles, first = user.photos(), user.asked()
    user.press("Y")
    second = user.asked()
    user.press("N")
    assert (user.search.like[-1], user.search.unlike) == (first, (second,))
    user.press("Ctrl+Z")
    assert user.asked() == second
    user.press("Ctrl+Z")
    answer_all(user)
    assert len(user.search.like + user.search.unlike) == 21
    assert user.photos() == tiles
    assert "Press Enter to refine" in user.text()
    user.press("Return")
    assert user.title == "Found 12. That is probably all"
    assert "Copy 12 photos to…" in user.text()


def test_they_can_be_answered_in_the_viewer(user):
    first = user.asked()
    user.press("Q")
    assert user.current.photo == first
    assert "Does it belong?" in user.text()
    user.press(*"N" * 20)
    assert (len(user.search.unlike), user.current.viewing) == (20, False)


def test_a_slip_is_offered_for_a_second_look_once(user):
    user.trigger("match_whole")
    reds = [name for name in user.names() if name.startswith("red")]
    others = [name for name in user.names() if name not in reds]
    for names, button in ((reds[1:], "like"), ([reds[0], *others[:12]], "unlike")):
        for name in names:
            user.click_tile(user.names().index(name), button)
    user.press("Return")
    assert user.asked().relative == reds[0]
    assert "A second look" in user.text()
    user.press("N")
    user.click_tile(len(user.names()) - 1, "unlike")
    user.press("Return")
    assert "A second look" not in user.text()


def test_a_method_without_chances_says_so_and_asks_nothing(user):
    user.window.session.adjust(method="prasad")
    user.settle()
    assert user.title == "This method cannot tell where the good matches end"
    assert "Do these belong?" not in user.text()
    user.press("Right", "Right", "C")
    assert user.title == "Found 3"


def test_the_questions_can_be_turned_off(user):
    user.trigger("questions")
    user.press("Y")
    assert "Do these belong?" not in user.text()
    assert len(user.search.like) == 1
