import errno
import sqlite3
import threading

import pytest

from morelike.app.window.support.tasks import THREADS, WRITING_LANES
from morelike.core import MorelikeError


def raising(error):
    def work():
        raise error

    return work


@pytest.fixture
def said(tasks):
    said = []
    tasks.refused.connect(lambda text: said.append(("refused", text)))
    tasks.faulted.connect(lambda text: said.append(("faulted", text)))
    return said


def test_work_runs_on_another_thread_and_its_answer_on_this_one(tasks, settle):
    seen = []
    here = threading.current_thread
    tasks.run("search", here, lambda there: seen.extend([there, here()]))
    settle()
    assert seen[0] is not here() is seen[1]


@pytest.mark.parametrize("lane", THREADS)
def test_of_a_burst_with_one_key_two_run_and_the_last_answers(tasks, gate, settle, lane):
    ran, answers = [], []
    tasks.run(lane, gate, answers.append, key="k")
    gate.reached.wait()
    for number in range(20):
        tasks.run(lane, lambda n=number: ran.append(n) or n, answers.append, key="k")
    gate.open()
    settle()
    assert ran == answers == [19]


def test_an_answer_that_is_ready_but_not_delivered_is_dropped_too(tasks, gate, settle, said):
    answers = []
    tasks.run("search", lambda: "old", answers.append, key="a")
    tasks.run("search", raising(ValueError()), failed=answers.append, key="b")
    tasks.run("search", gate)
    gate.reached.wait()
    tasks.run("search", lambda: "new", answers.append, key="a")
    tasks.cancel("b")
    gate.open()
    settle()
    assert (answers, said) == (["new"], [])


def test_leaving_the_collection_drops_answers_but_not_writes_or_lasting_work(
    tasks, gate, settle, said
):
    ran, answers = [], []
    for lane in ("search", "marks"):
        tasks.run(lane, gate, answers.append)
        tasks.run(lane, lambda lane=lane: ran.append(lane), answers.append)
    tasks.run("marks", raising(MorelikeError("The disk is full")), failed=answers.append)
    tasks.run("search", lambda: "lasting", answers.append, lasting=True)
    tasks.leave_collection()
    gate.open()
    settle()
    assert (ran, answers, said) == (["marks"], ["lasting"], [("refused", "The disk is full")])


def test_a_stale_task_is_told_to_stop_and_its_progress_is_dropped(tasks, settle):
    seen, started = [], threading.Event()

    def work(task):
        tasks.post(lambda: seen.append("progress"), task)
        started.set()
        seen.append(task.stop.wait(120))

    tasks.run_stoppable("index", work, key="k")
    started.wait()
    tasks.cancel("k")
    settle()
    assert seen == [True]


@pytest.mark.parametrize("handled", [False, True])
@pytest.mark.parametrize(
    ("error", "signal", "words"),
    [
        (MorelikeError("No such photo"), "refused", "No such photo"),
        (OSError(errno.ENOSPC, "No space"), "faulted", "could not read or write a file"),
        (sqlite3.OperationalError("disk I/O error"), "faulted", "could not read or write a file"),
        (KeyError("ours"), "faulted", "Something went wrong inside Morelike"),
    ],
)
def test_a_bug_is_always_reported_and_other_errors_only_if_nobody_shows_them(
    tasks, settle, said, error, signal, words, handled
):
    shown = []
    tasks.run("search", raising(error), failed=shown.append if handled else None)
    settle()
    reported = not handled or isinstance(error, KeyError)
    assert shown == [error] * handled
    assert [(name, words in text) for name, text in said] == [(signal, True)] * reported
    assert len(tasks.traces) == (reported and signal == "faulted")


def test_a_bug_in_a_callback_is_logged_once_and_later_answers_arrive(tasks, settle, caplog):
    answers = []
    for _ in range(3):
        tasks.run("search", lambda: 0, lambda zero: 1 / zero)
    tasks.run("search", lambda: "later", answers.append)
    settle()
    assert answers == ["later"]
    assert ["ZeroDivisionError" in message for message in caplog.messages] == [True]


def test_saved_work_is_read_after_earlier_marks_even_if_their_save_is_replaced(tasks, gate, settle):
    order = []
    tasks.run("marks", gate)
    tasks.run("marks", lambda: order.append("old marks"), key="k")
    tasks.run("saved_work", lambda: order.append("read"))
    tasks.run("marks", lambda: order.append("new marks"), key="k")
    gate.open()
    settle()
    assert order == ["new marks", "read"]


def test_closing_finishes_the_writes_and_drops_other_queued_work(tasks):
    ran = []
    for lane in ("search", *WRITING_LANES):
        tasks.run_stoppable(lane, lambda task: task.stop.wait(120))
    for lane in WRITING_LANES:
        tasks.run(lane, lambda lane=lane: ran.append(lane), ran.append)
    tasks.run("search", lambda: ran.append("search"))
    tasks.shutdown()
    assert sorted(ran) == sorted(WRITING_LANES)
