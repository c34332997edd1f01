from random import Random

import pytest
from pictures import album

from morelike.app.window.state.search_state import SearchState, marked
from morelike.app.window.state.session import Session, read_info
from morelike.app.window.support.tasks import THREADS
from morelike.core import Collection
from morelike.core.work import Search


@pytest.fixture
def photos(collection):
    return [hit.photo for hit in collection.browse()]


@pytest.fixture
def session(collection, tasks):
    session = Session(tasks, tasks)
    session.attach(collection, read_info(collection))
    return session


def test_a_state_counts_pending_marks_and_refines_them_into_a_round():
    state = SearchState(marked(Search(), [("cat", True), ("dog", False)]))
    assert (state.pending, state.shown_round) == (2, None)
    state = state.refined()
    assert (state.pending, state.shown_round.round, state.index) == (0, 1, 0)
    state = SearchState(marked(state.search, [("cat", False), ("dog", None)]), state.rounds, 0)
    assert (state.pending, state.marks) == (2, {"cat": False})
    assert SearchState.restored(state.stored) == state


def test_only_the_newest_round_is_shown(session, tasks, gate, settle, photos):
    shown = []
    session.results_changed.connect(lambda: shown.append(len(session.results)))
    session.start(photos[:1])
    tasks.run("search", gate)
    gate.reached.wait()  # The first round's answer is ready now.
    session.add(photos[1:3])
    assert session.running
    gate.open()
    settle()
    assert (shown, session.running) == ([33], False)


def test_a_late_answer_stays_out_of_the_next_collection_and_its_marks_are_saved(
    session, tasks, gate, settle, collection, photos, tmp_path
):
    album(tmp_path / "Other", 1)
    tasks.run("marks", gate)
    session.start(photos[:1])
    session.look_up_examples(rerun=True)
    with Collection.open(tmp_path / "Other") as other:
        session.attach(other, read_info(other))
        gate.open()
        settle()
        assert (session.results, session.state, other.work.current()) == (None, SearchState(), [])
    assert collection.work.current()[-1].like == (photos[0],)


def test_a_mark_made_while_examples_are_looked_up_is_kept(
    session, settle, collection, photos, pictures
):
    session.start(photos[:1])
    settle()
    before = session.results
    photos[0].path.rename(pictures / "moved.jpg")
    collection.update(["look"])
    session.look_up_examples(rerun=True)
    session.mark([(photos[1], True)])  # The answer, which lacks this mark, is delivered later.
    settle()
    assert [each.relative for each in session.search.like] == ["moved.jpg", photos[1].relative]
    assert session.results is not before


def test_marks_and_history_are_saved_while_every_other_lane_is_blocked(
    session, tasks, gate, qtbot, collection, photos
):
    for lane in THREADS.keys() - {"marks"}:
        for _ in range(THREADS[lane]):
            tasks.run(lane, gate)
    session.start(photos[:1])
    session.start(photos[1:2])
    saved = []
    tasks.run("marks", lambda: None, saved.append)
    qtbot.waitUntil(lambda: bool(saved), timeout=60_000)
    assert collection.work.current()[-1].like == (photos[1],)
    assert [search.like for _, search in collection.work.history()] == [(photos[0],)]


def test_a_search_that_is_refused_gives_its_reason_and_is_no_bug(session, tasks, settle, photos):
    session.adjust(method="no such method")
    session.start(photos[:1])
    settle()
    assert "no such method" in session.error
    assert (session.results, session.running, tasks.traces) == (None, False, [])


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_steps_in_two_windows_loses_a_mark(collection, tasks, settle, seed):
    random, made = Random(seed), set()

    def opened():
        session = Session(tasks, tasks)
        session.rerun = lambda: None  # phrases need a model, and no ranking is looked at
        session.attach(collection, read_info(collection), collection.work.under_way())
        return session

    sessions = [opened(), opened()]
    steps = ["mark"] * 4 + ["refine", "round", "undo", "redo"] * 2 + ["new", "open", "restart"]
    for number in range(120):
        which, step, phrase = random.randrange(2), random.choice(steps), f"mark {number}"
        session = sessions[which]
        if step == "mark":
            session.mark([(phrase, True)])
            made.add(phrase)
        elif step == "refine":
            session.refine()
        elif step == "round":
            session.go_to_round(random.randrange(4))
        elif step == "undo" and session.undo_states:
            session.undo()
        elif step == "redo" and session.redo_states:
            session.redo()
        elif step == "new":
            session.start()
        elif step == "open" and (earlier := collection.work.history()):
            session.load_rounds([random.choice(earlier)[1]])
        elif step == "restart":
            sessions[which] = opened()
        settle()
        stored = [*collection.work.current(), *(each for _, each in collection.work.history())]
        assert {phrase for search in stored for phrase in search.text} == made, (number, step)
