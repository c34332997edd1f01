"""The feedback loop, and the four jobs that must be quick and obvious."""

from collections import Counter
from io import BytesIO

from driver import TINTS
from pictures import photo, picture
from PySide6.QtCore import QMimeData, QRectF
from PySide6.QtGui import QGuiApplication, QImage

from morelike.core import Picture


def folders(photos):
    return Counter(each.path.parent.name for each in photos)


def test_from_an_empty_home_to_a_third_round_the_results_improve(user):
    user.launch()
    assert "Drop a folder of photos here" in user.text()
    user.click("Try the demo")
    user.wait(lambda: len(user.current.tiles) > 200 and not user.window.navigation.outdated)
    user.settle()
    assert len(folders(user.photos(18))) >= 4  # They stay in place from the first photos read.

    def wanted(each):
        return each.path.name.startswith("warm")

    user.click_tile(next(rank for rank, each in enumerate(user.photos()) if wanted(each)), "more")
    found = []
    for number in (0, 1, 2):
        assert f"Round {number}," in user.text()
        liked = sum(map(wanted, user.search.like))
        found.append(sum(map(wanted, user.photos(60 - liked))) + liked)
        for rank, each in enumerate(user.photos(18)):
            if wanted(each):
                user.click_tile(rank, "like")
        user.press("Home", "Shift+U", "Return")
    assert found[0] < found[2]


def test_find_every_photo_of_this_and_send_them(browsing, tmp_path):
    user, outbox = browsing, tmp_path / "outbox"
    outbox.mkdir()
    (outbox / "00.jpg").write_text("mine")
    user.click_tile(user.names().index("red/00.jpg"), "more")
    user.click_tile(0, "like")
    for rank in (1, 2):
        user.click_tile(rank, "like")
    user.press("Return")
    while user.window.questions.cursor is not None:
        user.press("Y" if user.asked().relative.startswith("red") else "N")
    user.press("Return")
    assert user.title == "Found 12. That is probably all"
    user.click("Copy 12 photos to…")
    user.choose(outbox)

    assert user.toast == f"Copied 12 photos to {outbox}."
    assert (outbox / "00.jpg").read_text() == "mine"
    originals = {path.read_bytes() for path in (tmp_path / "Pictures" / "red").iterdir()}
    assert {path.read_bytes() for path in outbox.iterdir()} == {*originals, b"mine"}


def test_a_picture_from_the_web_finds_its_like(browsing):
    user, encoded, data = browsing, BytesIO(), QMimeData()
    picture(999, tint=TINTS["blue"]).save(encoded, "PNG")
    data.setData("image/png", encoded.getvalue())
    data.setUrls(["https://example.invalid/sea.png"])
    user.drop(data)
    assert user.view == "Results"
    assert folders(user.photos(8)) == {"blue": 8}

    picture(998, tint=TINTS["green"]).save(encoded := BytesIO(), "PNG")
    QGuiApplication.clipboard().setImage(QImage.fromData(encoded.getvalue()))
    user.press("Ctrl+F", "Ctrl+V")
    QGuiApplication.clipboard().clear()
    assert [example.name for example in user.search.like] == ["Pasted picture"]
    assert folders(user.photos(8)) == {"green": 8}


def scene_with_a_blue_corner(user, pictures):
    scene = picture(500, (1500, 1000), TINTS["red"])
    scene.paste(picture(501, (600, 400), TINTS["blue"]), (900, 600))
    scene.save(pictures / "scene.jpg")
    user.press("Ctrl+R", "F5")
    return user.names().index("scene.jpg")


def test_the_thing_in_the_corner_by_mouse_then_by_keyboard(browsing, pictures):
    user = browsing
    rank = scene_with_a_blue_corner(user, pictures)
    user.grid.reveal(rank)
    user.double_click_tile(rank)
    canvas = user.window.viewer.canvas
    corner = canvas.on_screen(QRectF(0.62, 0.62, 0.36, 0.36)).toRect()
    user.drag(canvas, corner.topLeft(), corner.bottomRight())
    user.click("Find this part")

    (part,) = user.search.like
    assert isinstance(part, Picture)
    assert QImage.fromData(part.thumbnail).width() == 320  # From the thumbnail it would be 115.
    assert "show mainly the part you chose" in user.text()
    assert folders(user.photos(8)) == {"blue": 8}

    user.press("Ctrl+Z")
    user.click_tile(rank)
    user.press("R", *["Right", "Down"] * 6, "Return")
    assert folders(user.photos(8)) == {"blue": 8}


def test_show_me_around(browsing):
    user = browsing
    assert user.view == "Explore"
    first = user.photos()
    assert len(first) == 36
    assert len(folders(first[:6])) == 3
    user.click("Shuffle")
    assert user.photos() != first
    assert set(user.photos()) == set(first)

    user.click("Dates")
    assert user.names(2) == ["blue/11.jpg", "blue/10.jpg"]
    user.window.photo_area.tree.setFocus()
    user.press("Down", "Down")
    assert folders(user.photos()) == {"green": 12}
    user.press("Right", "Down")
    assert user.names() == ["green/11.jpg"]

    user.click("Folders")
    user.window.photo_area.tree.setFocus()
    user.press("End")
    assert user.names() == [f"red/{number:02}.jpg" for number in range(12)]


def test_a_dropped_folder_is_opened_and_the_next_start_resumes_it(user, tmp_path):
    folder = photo(tmp_path / "Trip <b>& co" / "a.jpg").parent
    user.launch()
    user.drop(folder)
    assert user.names() == ["a.jpg"]
    assert "Trip <b>&& co" in user.text()
    user.restart()
    assert user.window.windowTitle() == "Trip <b>& co – Morelike"
    user.press("Right", "M")
    assert "No photos are left" in user.text()
