import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from morelike.core.evaluation.studies import Studies


@pytest.fixture
def user(user, pictures):
    """The window on three folders of tinted photos, with the panel open."""
    user.launch(pictures)
    user.click("Not now")
    user.trigger("panel")
    user.panel = user.window.panel_slot.panel
    return user


def open_tab(user, name):
    bar = user.panel.tabs.tabBar()
    at = [bar.tabText(at) for at in range(bar.count())].index(name)
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(at).center())
    user.settle()


def pick(user, menu, text):
    menu.showPopup()
    menu.view().setCurrentIndex(menu.model().index(menu.findText(text), 0))
    QTest.keyClick(menu.view(), Qt.Key.Key_Return)
    user.settle()


def command(user, menu, text):
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()
    user.settle()


def search_for(user, *liked, unliked=()):
    """One more round, with these photos marked."""
    host, root = user.window.host, user.window.host.collection.roots[0]
    marks = dict.fromkeys(liked, True) | dict.fromkeys(unliked, False)
    host.session.mark((host.collection.photo(root / f"{n}.jpg"), m) for n, m in marks.items())
    user.settle()
    user.click("Refine")


def cells(rows):
    items = map(rows.topLevelItem, range(rows.topLevelItemCount()))
    return [[item.text(at) for at in range(rows.columnCount())] for item in items]


def test_the_menus_choose_the_method_and_its_parts(user):
    menu = user.panel.method_menu
    search_for(user, "red/00", "red/01", unliked=["blue/00", "blue/01"])
    pick(user, menu.method, "prasad")
    user.click("Details")
    assert (menu.selector.currentText(), menu.ranker.currentText()) == ("hybrid", "nearest")
    pick(user, menu.selector, "kl-symmetric")
    pick(user, menu.keep, "10%")
    pick(user, menu.features, "colour")
    why = user.window.session.results.explanation
    assert (why.selector, why.family_weights) == ("kl-symmetric", {"colour": 1})
    assert len(why.selected) == pytest.approx(why.considered / 10, abs=1)

    pick(user, menu.method, "wavelet")
    assert (user.search.selector, user.search.keep, user.search.features) == (None, None, None)
    pick(user, menu.selector, "relieff-labels")
    user.restart()
    assert user.window.session.results.explanation.selector == "relieff-labels"


def test_why_shows_the_features_their_moves_and_the_nearest_examples(user):
    why = user.panel.why
    assert "press Refine" in user.text(why)
    search_for(user, "red/00")
    assert not any(moved for _, _, moved in cells(why.features))
    search_for(user, "red/01", "red/02", unliked=["blue/00", "green/00"])

    explanation = user.window.session.results.explanation
    assert cells(why.features)[0][0] == explanation.selected[0].name
    assert any(moved for _, _, moved in cells(why.features))
    assert {name: weight for name, weight, _ in why.families.lines} == explanation.family_weights
    spread = why.values.chart.chart
    assert list(map(len, (spread.collection, spread.liked, spread.unliked))) == [36, 3, 2]
    assert not why.values.chart.image.isNull()

    user.click_tile(0)
    assert why.nearest.grid.photos.tiles.source[0].relative.startswith("red/")
    assert user.photos(1)[0].path.name in why.nearest.heading.text()


def test_compare_runs_two_methods_on_the_round_that_is_shown(user):
    search_for(user, "red/00")
    search_for(user, "green/00", "green/01")
    open_tab(user, "Compare")
    left, right = user.panel.compare.sides
    pick(user, right.menu, "wavelet")
    user.click("←")

    collection = user.window.host.collection
    assert "Round 0" in user.text(user.panel)
    for side, method in ((left, "auto"), (right, "wavelet")):
        expected = collection.search(collection.roots[0] / "red/00.jpg", method=method)
        assert list(side.grid.photos.tiles.source) == list(expected)
    user.click("→")
    assert len(left.grid.photos.tiles.source) == 33


def test_an_earlier_round_offers_the_way_back_even_after_a_restart(user):
    search_for(user, "red/00")
    user.click_tile(0, "like")
    user.press("Return")
    open_tab(user, "Evaluate")
    assert "among the unmarked photos\n✓ is “red”, ✗ is not" in user.panel.legend.text()
    assert "latest round" not in user.text(user.window.photo_area)
    user.click("←")
    user.restart()

    assert len(user.search.like) == 1
    user.click("Go to the latest round", user.window.photo_area)
    assert len(user.search.like) == 2
    assert "latest round" not in user.text(user.window.photo_area)


def test_evaluate_scores_the_unmarked_photos_and_marks_a_page(user):
    view = user.panel.evaluate.view
    search_for(user, "red/00")
    open_tab(user, "Evaluate")
    assert view.target.currentText() == "The likes’ label: red"
    page = user.window.current.visible_photos()
    right = sum(each.relative.startswith("red") for each in page)
    precision, recall = right / len(page), right / 11
    expected = precision, recall, 2 * precision * recall / (precision + recall)
    assert [number.text() for number in view.numbers[:3]] == [f"{each:.2f}" for each in expected]
    assert not view.curve.image.isNull()

    user.click("Mark this page for me")
    assert page
    assert [user.search.mark_of(p) for p in page] == [p.relative.startswith("red") for p in page]


def test_evaluate_reads_a_label_file_or_names_its_faulty_line(user, tmp_path):
    tab, file = user.panel.evaluate, tmp_path / "labels.csv"
    search_for(user, "red/00")
    open_tab(user, "Evaluate")
    file.write_text("red/00.jpg,<b>mine\nred/99.jpg,<b>mine\n")
    pick(user, tab.menu, "A CSV, qrels or COCO file…")
    user.choose(file)
    assert "labels.csv, line 2" in user.text(tab)

    file.write_text("red/00.jpg,<b>mine\nred/01.jpg,<b>mine\nred/02.jpg,other\n")
    pick(user, tab.menu, "labels.csv")
    assert "with 1 left to find" in user.text(tab)
    assert "labels from column 2" in user.text(tab)
    assert "2 labels: <b>mine (2), other (1)" in user.text(tab)
    user.window.photo_area.set_tile_size(100)
    user.click("Mark this page for me")
    assert (len(user.search.like), len(user.search.unlike)) == (2, 1)


def test_a_study_is_judged_blind_by_keyboard_and_saved_as_it_goes(user, tmp_path):
    search_for(user, "red/00")
    open_tab(user, "Judge")
    user.click("New study")
    user.click("Create")
    user.click("Add this search")
    user.type("red")
    user.click("Add")
    user.click("Judge ", user.panel.judge)
    assert "auto" not in user.text()
    assert "prasad" not in user.text()

    def answer():
        user.press("Y" if user.dialog.photo.shown.relative.startswith("red") else "N")

    user.press("Y", "Left")
    assert "Judged relevant" in user.text()
    answer()
    answer()
    user.press("Esc")
    (query,) = Studies(user.window.host.collection).load("Study 1").queries
    assert len(query.verdicts) == 2
    assert not user.panel.judge.methods.isVisible()
    assert cells(user.panel.judge.queries) == [["red", "2", str(len(query.pool) - 2)]]
    assert "prasad" not in user.text(user.panel.judge)

    user.click(f"Judge {len(query.pool) - 2} photos")
    while user.dialog:
        answer()
    judge = user.panel.judge
    assert [row[:3] + row[-1:] for row in cells(judge.methods)] == [
        ["auto", "0.550", "1.000", "0"],
        ["prasad", "0.550", "1.000", "0"],
    ]
    command(user, judge.commands, "Export")
    user.choose(tmp_path)
    assert (tmp_path / "Study 1/judgements.qrels").read_text().count(" 1\n") == 11


def test_a_search_is_exported_and_replayed(user, tmp_path):
    file = tmp_path / "search.json"
    search_for(user, "red/00")
    search_for(user, "red/01", unliked=["blue/00"])
    shown = user.names()
    command(user, user.panel.commands, "Export")
    user.choose(file)
    assert [len(each["like"]) for each in json.loads(file.read_text())["rounds"]] == [1, 2]

    user.click("Start over")
    command(user, user.panel.commands, "Replay")
    user.choose(file)
    assert (user.names(), user.toast) == (shown, "The search gave the same rankings.")
    assert len(user.window.session.state.rounds) == 2


def test_the_tabs_follow_a_change_of_collection(user, pictures):
    search_for(user, "red/00")
    user.trigger("close")
    user.drop(pictures)
    assert (
        cells(user.panel.why.features)[0][0]
        == user.window.session.results.explanation.selected[0].name
    )
    user.click("Start over")
    assert "press Refine" in user.text(user.panel.why)
