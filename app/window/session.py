"""The search under way: its rounds, pending marks, undo, and the results of the round shown."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from PySide6.QtCore import QObject, Signal

from ...core import Collection, CollectionInfo, Filter, MorelikeError, Results
from ...core.work import Search
from .pages import PAGE, Shown
from .tasks import Tasks

UNDO_STEPS = 500
NO_COLLECTION = CollectionInfo("", "", ())
Marked = Shown | str  # A string is a phrase.


def describe(collection: Collection) -> CollectionInfo:
    """The name and the roots are read from disk, which the GUI thread must not do."""
    return CollectionInfo(collection.id, collection.name, collection.roots)


def marks_of(search: Search) -> dict[Marked, bool]:
    liked, unliked = (*search.like, *search.text), (*search.unlike, *search.unlike_text)
    return dict.fromkeys(liked, True) | dict.fromkeys(unliked, False)


def marked(search: Search, changes: Iterable[tuple[Marked, bool | None]]) -> Search:
    """`Search.with_marks`, for phrases as well."""
    changed = dict(changes)
    phrases = {e: liked for e, liked in (marks_of(search) | changed).items() if isinstance(e, str)}
    return replace(
        search.with_marks((e, liked) for e, liked in changed.items() if not isinstance(e, str)),
        text=tuple(phrase for phrase, liked in phrases.items() if liked),
        unlike_text=tuple(phrase for phrase, liked in phrases.items() if liked is False),
    )


@dataclass(frozen=True)
class State:
    search: Search = field(default_factory=Search)  # With the marks that await the next round.
    rounds: tuple[Search, ...] = ()
    index: int = -1

    @classmethod
    def restored(cls, stored: Sequence[Search]) -> Self:
        return cls(stored[-1], tuple(stored[:-1]), len(stored) - 2) if stored else cls()

    @property
    def stored(self) -> list[Search]:
        return [*self.rounds[: self.index + 1], self.search]

    @property
    def shown(self) -> Search | None:
        return self.rounds[self.index] if self.rounds else None

    @cached_property
    def marks(self) -> dict[Marked, bool]:
        return marks_of(self.search)

    @cached_property
    def pending(self) -> int:
        """How many marks differ from those of the round shown."""
        used = marks_of(self.shown) if self.shown else {}
        return len({example for example, _ in self.marks.items() ^ used.items()})

    def refined(self) -> "State":
        if not self.marks:
            return State(self.search)
        search = replace(self.search, round=self.shown.round + 1 if self.shown else 1)
        return State(search, (*self.rounds[: self.index + 1], search), self.index + 1)


class Session(QObject):
    collection_changed = Signal()
    changed = Signal()
    round_changed = Signal()  # Other marks are now in force.
    restarted = Signal()  # It is another search altogether.
    results_changed = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.collection: Collection | None = None
        self.info = NO_COLLECTION
        self.state = State()
        self.results: Results | None = None
        self.error = ""
        self.running = False
        self.seconds = 0.0
        self.undo_states: deque[State] = deque(maxlen=UNDO_STEPS)
        self.redo_states: list[State] = []

    @property
    def search(self) -> Search:
        return self.state.search

    @property
    def where(self) -> Filter:
        return self.search.where or Filter()

    def mark_of(self, example: Marked) -> bool | None:
        return self.state.marks.get(example)

    def attach(
        self, collection: Collection | None, info: CollectionInfo, stored: Sequence[Search]
    ) -> None:
        self.info = info
        self.collection, self.state, self.results = collection, State.restored(stored), None
        self.undo_states.clear()
        self.redo_states.clear()
        self.collection_changed.emit()
        self.rerun()
        self.changed.emit()

    def redescribe(self, info: CollectionInfo) -> None:
        if info.id == self.info.id:
            self.info = info
            self.changed.emit()

    def mark(self, changes: Iterable[tuple[Marked, bool | None]]) -> None:
        self._commit(replace(self.state, search=marked(self.search, changes)))

    def refine(self) -> None:
        if self.state.pending:
            self._commit(self.state.refined())

    def add(self, examples: Iterable[Marked], liked: bool = True) -> None:
        """Mark, and run the round at once."""
        search = marked(self.search, ((example, liked) for example in examples))
        state = replace(self.state, search=search)
        self._commit(state.refined() if state.pending else state)
        self.round_changed.emit()

    def start(self, examples: Iterable[Marked] = ()) -> None:
        """Begin afresh, keeping only the method and the filter."""
        blank = replace(self.search, like=(), unlike=(), text=(), unlike_text=(), cutoff=None)
        self._leave_for(State(marked(blank, ((example, True) for example in examples))).refined())

    def load_rounds(self, rounds: Sequence[Search]) -> None:
        if rounds:
            self._leave_for(State(rounds[-1], tuple(rounds), len(rounds) - 1))

    def go_to_round(self, index: int) -> None:
        rounds = self.state.rounds
        if 0 <= index < len(rounds) and index != self.state.index:
            self._commit(State(replace(rounds[index], cutoff=self.search.cutoff), rounds, index))

    def adjust(self, **fields: Any) -> None:
        """Change the method or the filter, for the round shown as well."""
        state = self.state
        rounds = tuple(
            replace(each, **fields) if index == state.index else each
            for index, each in enumerate(state.rounds)
        )
        self._commit(State(replace(state.search, **fields), rounds, state.index))

    def cut(self, count: int) -> None:
        """Move the cut-off. A drag of its slider should not fill the undo history."""
        self._enter(replace(self.state, search=replace(self.search, cutoff=count)))

    def undo(self) -> None:
        self.redo_states.append(self.state)
        self._enter(self.undo_states.pop())

    def redo(self) -> None:
        self.undo_states.append(self.state)
        self._enter(self.redo_states.pop())

    def follow_examples(self, then: Callable[[], object] = lambda: None) -> None:
        """Look the examples up again: they may have been moved, edited or deleted."""
        collection, before = self.collection, self.state

        def read(collection: Collection) -> list[Search]:
            collection.work.save_current(before.stored)  # Another window may have saved its own.
            return collection.work.current()

        def adopt(stored: list[Search]) -> None:
            if self.state is not before:
                self.follow_examples(then)
                return
            fresh = State.restored(stored)
            self.state = replace(fresh, rounds=fresh.rounds + before.rounds[before.index + 1 :])
            self.changed.emit()
            then()

        if collection and (before.marks or before.rounds):
            self._tasks.run("save", lambda: read(collection), adopt)

    def rerun(self) -> None:
        collection, search = self.collection, self.state.shown
        if collection is None or search is None:
            self._tasks.cancel(self)
            self._finish(None)
            return

        def rank() -> tuple[Results, float]:
            began = time.perf_counter()
            results = search.run(collection, stacked=True)
            results[:PAGE]  # The ranking is lazy, and the time shown should include its start.
            return results, time.perf_counter() - began

        self.running = True
        self._tasks.run("search", rank, lambda found: self._finish(*found), self._fail, key=self)

    def _finish(self, results: Results | None, seconds: float = 0, error: str = "") -> None:
        self.results, self.seconds, self.error, self.running = results, seconds, error, False
        self.results_changed.emit()

    def _fail(self, error: BaseException) -> None:
        self._finish(None, error=str(error) or type(error).__name__)
        if not isinstance(error, MorelikeError):
            self._tasks.failed.emit(error)

    def _leave_for(self, state: State) -> None:
        collection, search = self.collection, self.search
        if collection and self.state.marks and self.state.marks != state.marks:
            self._tasks.run("save", lambda: collection.work.remember(search))
        self._commit(state)
        self.restarted.emit()
        self.round_changed.emit()

    def _commit(self, state: State) -> None:
        if state != self.state:
            self.undo_states.append(self.state)
            self.redo_states.clear()
            self._enter(state)

    def _enter(self, state: State) -> None:
        before, self.state = self.state.shown, state
        if state.shown != before:
            self.rerun()
        if collection := self.collection:
            key = (self, collection.id)
            self._tasks.run("save", lambda: collection.work.save_current(state.stored), key=key)
        self.changed.emit()
        if marks_of(state.shown or Search()) != marks_of(before or Search()):
            self.round_changed.emit()
