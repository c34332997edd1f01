import exiv2
import pytest
from driver import TINTS
from pictures import photo
from PySide6.QtWidgets import QScrollBar

RED = {f"red/{number:02}.jpg" for number in range(12)}


def listed(user):
    albums = user.window.sidebar.albums
    return [albums.item(row).text() for row in range(albums.count())]


def open_album(user):
    user.window.sidebar.albums.setFocus()
    user.press("Home", "Return")


def name(user, text):
    user.type(text)
    user.press("Return")


@pytest.fixture
def user(user, collection, pictures):
    """With an album of the red photos, made from a search."""
    collection.close()
    user.launch(pictures)
    user.click("Not now")
    user.click_tile(user.names().index("red/00.jpg"), "more")
    while user.window.questions.cursor is not None:
        user.press("Y" if user.asked().relative in RED else "N")
    user.press("Return")
    user.click("Make album")
    assert "Put 12 photos in an album" in user.text()
    name(user, "Reds & <i>co")
    return user


def test_an_album_has_a_cover_and_a_count_and_opens_on_its_photos(user):
    assert listed(user) == ["Reds & <i>co\n12 photos"]
    assert user.window.album_cache.albums["Reds & <i>co"].cover.relative == "red/00.jpg"
    user.press("Ctrl+N")
    user.restart()
    open_album(user)
    assert (user.title, set(user.names())) == ("Reds & <i>co", RED)
    assert "Copy 12 photos to…" in user.text()
    assert not [bar for bar in user.window.sidebar.findChildren(QScrollBar) if bar.isVisible()]


def test_photos_are_added_and_taken_out_and_every_change_is_kept(user):
    user.press("Ctrl+2", "Right", "Shift+Right", "A")
    name(user, "Reds & <i>co")
    open_album(user)
    user.click_tile(user.names().index("red/00.jpg"))
    user.press("Del")
    expected = RED - {"red/00.jpg"} | {"blue/11.jpg", "blue/10.jpg"}
    assert set(user.names()) == expected
    user.press("Ctrl+A", "Del", "Return")  # Enter alone does not agree.
    user.restart()
    open_album(user)
    assert set(user.names()) == expected


def test_new_photos_are_offered_and_the_album_learns_from_the_answers(user, pictures):
    for seed, tint in enumerate((TINTS["red"], TINTS["red"], TINTS["blue"])):
        photo(pictures / f"new {seed}.jpg", 900 + seed, tint=tint)
    user.press("Ctrl+R")
    assert listed(user) == ["Reds & <i>co\n12 photos  ·  2 new"]
    open_album(user)
    assert set(user.names()) == RED
    assert "2 new photos may belong here" in user.text()
    accepted, refused = user.window.album_cache.suggestions["Reds & <i>co"]
    user.press("Y", "N")
    assert set(user.names()) == RED | {accepted.relative}
    user.restart()
    assert listed(user) == ["Reds & <i>co\n13 photos"]
    open_album(user)
    user.click("Find more")
    assert (user.search.mark_of(accepted), user.search.mark_of(refused)) == (True, False)


def test_an_album_is_a_filter_that_follows_its_name(user):
    user.press("Ctrl+N", "Ctrl+L")
    choice = user.window.toolbar.filters.album
    choice.activated.emit(choice.findText("Not in “Reds & <i>co”"))
    user.click("Done")
    assert len(set(user.names()) - RED) == len(user.names()) == 24
    user.window.sidebar.albums.setFocus()
    user.press("Home", "F2")
    name(user, "Reds")
    user.restart()
    assert (user.search.where.not_album, len(user.names())) == ("Reds", 24)
    user.window.sidebar.albums.setFocus()
    user.press("Home", "Del")
    user.click("Delete")
    assert (listed(user), len(user.names())) == ([], 36)


def test_keywords_are_written_read_back_and_carried_by_copies(user, pictures, tmp_path):
    (pictures / "red/01.jpg.xmp").write_text("<not closed>")
    user.trigger("write_keywords")
    user.click("Write")
    assert "Wrote 11 sidecars" in user.text()
    assert "01.jpg.xmp: it cannot be parsed" in user.text()
    user.click("Close")
    user.press("Ctrl+R")
    assert user.look_up("reds")[1] == "Keyword: Reds & <i>co  ·  11 photos"
    user.press("Return")
    user.trigger("copies_with_keywords")
    user.click("Copy 12 photos")
    (tmp_path / "out").mkdir()
    user.choose(tmp_path / "out")
    copy = exiv2.ImageFactory.open((tmp_path / "out/05.jpg").read_bytes())
    copy.readMetadata()
    assert copy.xmpData()["Xmp.dc.subject"].toString() == "Reds & <i>co"


def test_undo_puts_back_what_was_taken_out(user):
    search = user.search
    open_album(user)
    user.click_tile(user.names().index("red/03.jpg"))
    user.press("Del", "Ctrl+Z")
    assert (user.title, set(user.names())) == ("Reds & <i>co", RED)
    assert set(user.search.unlike) == set(search.unlike)


def test_a_mixed_selection_suggests_nothing_and_letter_case_makes_no_new_album(user, pictures):
    user.press("Ctrl+N", "Ctrl+2")
    for each, album in (("green/01.jpg", "Mixed"), ("blue/01.jpg", "mixed")):
        user.click_tile(user.names().index(each))
        user.press("A")
        name(user, album)
    photo(pictures / "new.jpg", 900, tint=TINTS["blue"])
    (pictures / "red/05.jpg").unlink()
    user.press("Ctrl+R")
    assert listed(user) == ["Mixed\n2 photos", "Reds & <i>co\n11 photos  ·  1 gone"]


def test_less_like_the_rest_takes_nothing_out_of_the_album(user):
    albums = user.window.session.collection.work.albums
    albums.add("Reds & <i>co", [member := user.window.session.results[0].photo])
    user.press("Ctrl+N")
    open_album(user)
    user.click("Find more")
    if user.window.navigation.found.liked:
        user.trigger("show_liked")
    held = albums.photos("Reds & <i>co")
    assert member in user.window.marking.unmarked_in_view()
    unliked = len(user.search.unlike)
    user.trigger("unlike_rest")
    assert len(user.search.unlike) > unliked
    assert albums.photos("Reds & <i>co") == held
