"""Plays docs/lecture.md at 1280 x 720, and asserts each of its claims."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from morelike.core.demo import demo_labels, open_demo

FIRST = "lawn/cold 14.jpg"


def choose(user, menu, start):
    texts = map(menu.itemText, range(menu.count()))
    at = next(at for at, text in enumerate(texts) if text.startswith(start))
    menu.setCurrentIndex(at)
    menu.activated.emit(at)
    user.settle()


def look_for(user, labels, label):
    tab = user.window.panel_slot.panel.evaluate
    user.press("Alt+5")
    choose(user, tab.menu, labels)
    choose(user, tab.view.target, label)
    user.press("Alt+1")


def teach(user, rounds):
    for _ in range(rounds):
        user.click("Mark page")
        user.click("Refine")


def back_to_the_start(user):
    while user.window.session.state.index:
        user.click("←")


def page(user, what):
    labels = demo_labels(user.window.session.collection, what)
    return [labels[photo.path] for photo in user.current.visible_photos()]


def share(labels, wanted):
    return np.mean([wanted in each for each in labels])


@pytest.fixture
def prepared():
    """Before `user`, which takes the network away."""
    with open_demo() as demo:
        demo.update(["look", "subject"])


@pytest.mark.timeout(400)
def test_the_lecture(prepared, user):
    user.launch(demo=True)
    window = user.window
    window.resize(1280, 720)
    user.click("Got it")
    user.look_up("cold 14")
    user.press("Return")
    user.click_tile(user.names().index(FIRST), "more")
    user.press("Shift+F9")
    panel, session = window.panel_slot.panel, window.session
    assert window.size().toTuple() == (1280, 720)

    look_for(user, "The demo's things", "coffee")
    first_page = len(page(user, "things"))
    assert share(page(user, "subject"), "lawn") > 0.8
    assert share(page(user, "treatment"), "cold") > 0.8
    assert share(page(user, "things"), "coffee") < 0.5

    teach(user, 1)
    assert share(page(user, "things"), "coffee") > 0.8
    assert share(page(user, "subject"), "lawn") < 0.7
    assert share(page(user, "treatment"), "cold") < 0.7
    notes = [user.grid.note_of(rank, user.current.tiles.get(rank)) for rank in range(12)]
    assert share(notes, "✓ ▲") > 0.5
    assert session.results.found_count < 77  # of the 154 photos with a cup
    seen = len(page(user, "things"))
    user.press("Alt+5")
    assert f"of the {seen} results in view" in user.text()
    first, *_, last = panel.evaluate.view.by_round.chart.series[0].y
    assert last > 2 * first

    user.press("Alt+3")
    canvas = panel.map.canvas
    likes, examples = len(user.search.like), canvas.map.examples
    assert examples[:likes, 0].mean() > examples[likes:, 0].mean()
    user.click("←")
    assert not np.array_equal(canvas.map.examples[0], examples[0])
    user.click("→")
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=QPoint(40, canvas.height() // 2))
    things = demo_labels(session.collection, "things")
    assert (
        share([things[each.path] for each in panel.map.there.photos.tiles.source], "coffee") < 0.5
    )

    user.press("Alt+4")
    choose(user, panel.compare.sides[1].menu, "wavelet")
    ours, theirs = (
        share([things[hit.path] for hit in side.grid.photos.tiles.source[:20]], "coffee")
        for side in panel.compare.sides
    )
    assert ours > theirs + 0.3

    back_to_the_start(user)
    look_for(user, "The demo's treatments", "cold")
    teach(user, 4)
    assert share(page(user, "treatment"), "cold") > 0.9
    assert share(page(user, "subject"), "lawn") < 0.5
    assert session.results.explanation.reading == "look"
    user.press("Alt+2")
    assert session.results.explanation.selected[0].family == "colour"

    back_to_the_start(user)
    assert len(page(user, "things")) == first_page
    look_for(user, "Folder names", "lawn")
    teach(user, 3)
    assert share(page(user, "subject"), "lawn") > 0.8
    assert share(page(user, "treatment"), "cold") < 0.5
    assert session.results.explanation.reading == "whole"

    cold_lawns = session.collection.roots[0].glob("lawn/cold *")
    after_all = [hit.path for hit in session.collection.search(sorted(cold_lawns))[:20]]
    assert all(path.name.startswith("cold") and path.parent.name != "lawn" for path in after_all)
