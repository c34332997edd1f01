"""Finding a thing by a box, and seeing and correcting what a round follows."""

import shutil

import pytest
from driver import LEFT, NO_KEYS
from pictures import picture
from PIL import ImageDraw
from PySide6.QtCore import QPoint, QRectF
from PySide6.QtTest import QTest

from morelike.app.window.grid.tile_painter import square_crop
from morelike.core import Collection
from morelike.features.networks import models

BALL = QRectF(0.65, 0.25, 0.3, 0.45)


@pytest.fixture(scope="session")
def balls(tmp_path_factory):
    """Twelve scenes, of which the first six have a striped ball on the right."""
    base = tmp_path_factory.mktemp("balls")
    (base / "Balls").mkdir()
    for seed in range(12):
        scene = picture(seed, (300, 200), tint=(40, 140, 60))
        for ring in range(6 if seed < 6 else 0):
            edges = (200 + 7 * ring, 55 + 7 * ring, 280 - 7 * ring, 135 - 7 * ring)
            ImageDraw.Draw(scene).ellipse(edges, ("red", "white")[ring % 2])
        scene.save(base / "Balls" / f"{seed:02}.jpg")
    with Collection.open(base / "Balls", private_home=base / "home") as collection:
        collection.update(["look", "subject"])
    return base, models.model_folder("subject")


@pytest.fixture
def seeking(balls, user, home, monkeypatch):
    (base, model), others = balls, models.model_folder
    monkeypatch.setattr(models, "model_folder", lambda n: model if n == "subject" else others(n))
    shutil.copytree(base / "home", home)
    user.launch(base / "Balls")
    return user


def draw(user, part):
    canvas = user.window.viewer.canvas
    rect = canvas.on_screen(part).toRect()
    user.drag(canvas, rect.topLeft(), rect.bottomRight())


def open_example(user, rank=0, liked=True):
    sidebar = user.window.sidebar
    strip = (sidebar.liked if liked else sidebar.unliked).grid
    corner = strip.tile_rect(rank).topLeft() + QPoint(9, 9)
    QTest.mouseDClick(strip.viewport(), LEFT, NO_KEYS, corner)
    user.settle()


def test_a_box_from_the_grid_finds_the_thing_and_outlines_it(seeking):
    user, header = seeking, seeking.window.photo_area.header
    user.click_tile(user.names().index("00.jpg"), "region")
    draw(user, BALL)
    assert (user.view, user.current.viewing) == ("Results", False)
    assert sorted(user.names(6)) == [f"{seed:02}.jpg" for seed in range(6)]
    assert "Following: a thing in your examples" in user.text()
    assert header.thing.isVisible()
    assert "mainly" not in user.text()
    rest = {photo.relative for photo in user.window.marking.unmarked_in_view()}
    assert ("00.jpg" in rest, "01.jpg" in rest) == (False, True)

    rank = user.names().index("03.jpg")
    outlined = user.grid.viewport().grab(user.grid.tile_rect(rank)).toImage()
    user.grid.part_of = lambda tile: None
    assert user.grid.viewport().grab(user.grid.tile_rect(rank)).toImage() != outlined
    user.double_click_tile(rank)
    assert user.current.part.contains(BALL.center())
    assert "where it matched" in user.text()

    user.press("Esc")
    open_example(user)
    frame = user.window.viewer.canvas.frame
    assert frame.width() / frame.height() == pytest.approx(1.5, abs=0.01)
    assert user.current.part.getRect() == pytest.approx(BALL.getRect(), abs=0.01)


def test_a_liked_photo_shows_its_part_which_can_be_redrawn(seeking):
    user = seeking
    for name in ("00.jpg", "01.jpg"):
        user.click_tile(user.names().index(name), "like")
    user.press("Return")
    user.trigger("match_thing")
    liked = user.search.like
    open_example(user)
    assert user.current.part.getCoords() == pytest.approx(
        user.window.session.results.liked_boxes[liked[1]]
    )
    drawn = []
    for part in (QRectF(0.1, 0.1, 0.3, 0.3), BALL):
        draw(user, part)
        user.click("Refine with this part")
        *photos, box = user.search.like
        assert tuple(photos) == liked
        drawn.append(box)
        open_example(user)
        assert len(user.window.sidebar.liked.grid.photos.tiles) == len(liked)
        assert user.current.part.getRect() == pytest.approx(part.getRect(), abs=0.01)
    user.press("Esc", "Ctrl+Z")
    assert user.search.like == (*liked, drawn[0])


def test_boxes_are_unliked_and_redrawn_without_the_model_too(browsing):
    user = browsing
    user.press("Right", "B")
    draw(user, BALL)
    (first,) = user.search.like
    open_example(user)
    user.press("R", "Left", "Return")
    (moved,) = user.search.like
    assert moved.box[0] == pytest.approx(first.box[0] - 0.05)
    user.click_tile(20)
    user.press("R")
    user.click("Less like this part")
    (unliked,) = user.search.unlike
    open_example(user, liked=False)
    user.press("R", "Left", "Return")
    assert user.search.like == (moved,)
    assert [each.box[0] for each in user.search.unlike] == [pytest.approx(unliked.box[0] - 0.05)]


def test_match_overrides_what_is_followed_and_leads_into_no_error(browsing):
    user, session = browsing, browsing.window.session
    user.press("Right", "M", "F9")
    assert "Following: the whole photo" in user.text(user.window.photo_area)
    session.adjust(method="svm")
    user.trigger("match_look")
    why, tab = session.results.explanation, user.window.panel_slot.panel.why
    assert why.reading == "look"
    assert f"Following: {why.following}" in user.text(user.window.photo_area)
    assert ("look", 1.0, "") in tab.readings.lines
    name, weight = map(tab.features.topLevelItem(0).text, (0, 1))
    assert weight == f"{why.feature_weights[name]:+.2f}"

    user.trigger("match_thing")
    assert "Recognise subjects" in user.text()
    user.press("Esc")
    session.add(user.search.like, liked=False)
    user.settle()
    assert (session.error, user.search.follow) == ("", None)
    assert not user.window.commands["match_look"].isEnabled()
    user.trigger("match_whole")
    user.press("Ctrl+N")
    assert "Match: automatic" in user.text()


def test_a_square_tile_keeps_the_part_in_view():
    photo = QRectF(0, 0, 300, 100)
    assert square_crop(photo, None) == QRectF(100, 0, 100, 100)
    assert square_crop(photo, QRectF(270, 10, 30, 30)) == QRectF(200, 0, 100, 100)
    assert square_crop(photo, QRectF(40, 70, 40, 30)) == QRectF(10, 0, 100, 100)
