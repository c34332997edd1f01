"""The search under way: its rounds, pending marks, undo, and the results of the round shown."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from PySide6.QtCore import QObject, Signal

from ....core import Collection, CollectionInfo, Filter, Results
from ....core.work import Search
from ..support.tasks import Tasks
from .paging import PAGE, PhotoOrPicture

UNDO_STEPS = 500
NO_COLLECTION = CollectionInfo("", "", ())
Markable = PhotoOrPicture | str  # A string is a phrase.


def read_info(collection: Collection) -> CollectionInfo:
    """Reads the disk, so it is not for the GUI thread."""
    return CollectionInfo(collection.id, collection.name, collection.roots)


def marks_of(search: Search) -> dict[Markable, bool]:
    liked, unliked = (*search.like, *search.text), (*search.unlike, *search.unlike_text)
    return dict.fromkeys(liked, True) | dict.fromkeys(unliked, False)


def marked(search: Search, changes: Iterable[tuple[Markable, bool | None]]) -> Search:
    """`Search.with_marks`, for phrases as well."""
    changed = dict(changes)
    phrases = {e: liked for e, liked in (marks_of(search) | changed).items() if isinstance(e, str)}
    return replace(
        search.with_marks((e, liked) for e, liked in changed.items() if not isinstance(e, str)),
        text=tuple(phrase for phrase, liked in phrases.items() if liked),
        unlike_text=tuple(phrase for phrase, liked in phrases.items() if liked is False),
    )


@dataclass(frozen=True)
class SearchState:
    """A step of the undo history. `index` is the round that is shown."""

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
    def shown_round(self) -> Search | None:
        return self.rounds[self.index] if self.rounds else None

    @cached_property
    def marks(self) -> dict[Markable, bool]:
        return marks_of(self.search)

    @cached_property
    def pending(self) -> int:
        """How many marks differ from those of the round shown."""
        used = marks_of(self.shown_round) if self.shown_round else {}
        return len({example for example, _ in self.marks.items() ^ used.items()})

    def refined(self) -> "SearchState":
        if not self.marks:
            return SearchState(replace(self.search, cutoff=None, included=None))
        search = replace(self.search, round=self.shown_round.round + 1 if self.shown_round else 1)
        return SearchState(search, (*self.rounds[: self.index + 1], search), self.index + 1)


class Session(QObject):
    collection_changed = Signal()
    changed = Signal()
    round_changed = Signal()  # The round shown has other marks than before.
    restarted = Signal()  # A new search replaced the last one.
    results_changed = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.collection: Collection | None = None
        self.info = NO_COLLECTION
        self.state = SearchState()
        self.results: Results | None = None
        self.error = ""
        self.seconds = 0.0
        self.undo_states: deque[SearchState] = deque(maxlen=UNDO_STEPS)
        self.redo_states: list[SearchState] = []
        self._rerun_after_lookup = False

    @property
    def search(self) -> Search:
        return self.state.search

    @property
    def running(self) -> bool:
        return self._tasks.is_pending(self)

    @property
    def where(self) -> Filter:
        return self.search.where or Filter()

    def mark_of(self, example: Markable) -> bool | None:
        return self.state.marks.get(example)

    def attach(
        self, collection: Collection | None, info: CollectionInfo, stored: Sequence[Search]
    ) -> None:
        self._tasks.leave_collection()
        self._tasks.cancel((self, "look up"))
        self.info = info
        self.collection, self.state, self.results = collection, SearchState.restored(stored), None
        self.undo_states.clear()
        self.redo_states.clear()
        self.collection_changed.emit()
        self.rerun()
        self.changed.emit()

    def set_info(self, info: CollectionInfo) -> None:
        self.info = info
        self.changed.emit()

    def mark(self, changes: Iterable[tuple[Markable, bool | None]]) -> None:
        self._commit(replace(self.state, search=marked(self.search, changes)))

    def refine(self) -> None:
        if self.state.pending:
            self._commit(self.state.refined())

    def add(self, examples: Iterable[Markable], liked: bool = True) -> None:
        """Mark, and run the round at once."""
        search = marked(self.search, ((example, liked) for example in examples))
        state = replace(self.state, search=search)
        self._commit(state.refined() if state.pending else state)
        self.round_changed.emit()

    def start(self, examples: Iterable[Markable] = ()) -> None:
        """Begin afresh, keeping only the method and the filter."""
        blank = replace(self.search, like=(), unlike=(), text=(), unlike_text=())
        blank = replace(blank, cutoff=None, included=None)
        self._start_search(
            SearchState(marked(blank, ((example, True) for example in examples))).refined()
        )

    def load_rounds(self, rounds: Sequence[Search]) -> None:
        if rounds:
            self._start_search(SearchState(rounds[-1], tuple(rounds), len(rounds) - 1))

    def go_to_round(self, index: int) -> None:
        rounds = self.state.rounds
        if 0 <= index < len(rounds) and index != self.state.index:
            cut = {"cutoff": self.search.cutoff, "included": self.search.included}
            self._commit(SearchState(replace(rounds[index], **cut), rounds, index))

    def adjust(self, **fields: Any) -> None:
        """Change the method or the filter, for the round shown as well."""
        state = self.state
        rounds = tuple(
            replace(each, **fields) if index == state.index else each
            for index, each in enumerate(state.rounds)
        )
        self._commit(SearchState(replace(state.search, **fields), rounds, state.index))

    def set_cutoff(self, count: int, included: str) -> None:
        """Move the cut-off. A drag of its slider should not fill the undo history."""
        search = replace(self.search, cutoff=count, included=included)
        self._set_state(replace(self.state, search=search))

    def undo(self) -> None:
        self.redo_states.append(self.state)
        self._set_state(self.undo_states.pop())

    def redo(self) -> None:
        self.undo_states.append(self.state)
        self._set_state(self.redo_states.pop())

    def look_up_examples(self, rerun: bool = False) -> None:
        """Look the examples up again: they may have been moved, edited or deleted."""
        collection, before, key = self.collection, self.state, (self, "look up")
        if collection is None or not (before.marks or before.rounds):
            self._tasks.cancel(key)
            return

        def read() -> list[Search]:
            collection.work.save_current(before.stored)  # Another window may have saved its own.
            return collection.work.current()

        def use(stored: list[Search]) -> None:
            fresh = SearchState.restored(stored)
            self.state = replace(fresh, rounds=fresh.rounds + before.rounds[before.index + 1 :])
            self.changed.emit()
            if self._rerun_after_lookup:
                self.rerun()

        self._rerun_after_lookup = rerun or (
            self._rerun_after_lookup and self._tasks.is_pending(key)
        )
        self._tasks.run("marks", read, use, key=key)

    def rerun(self) -> None:
        collection, search = self.collection, self.state.shown_round
        if collection is None or search is None:
            self._tasks.cancel(self)
            self._finish(None)
            return

        def rank() -> tuple[Results, float]:
            began = time.perf_counter()
            results = search.run(collection, stacked=True)
            results[:PAGE]  # The ranking is lazy, and the time shown should include its start.
            return results, time.perf_counter() - began

        self._tasks.run("search", rank, lambda found: self._finish(*found), self._fail, key=self)

    def _finish(self, results: Results | None, seconds: float = 0, error: str = "") -> None:
        self.results, self.seconds, self.error = results, seconds, error
        self.results_changed.emit()

    def _fail(self, error: BaseException) -> None:
        self._finish(None, error=str(error) or type(error).__name__)

    def _start_search(self, state: SearchState) -> None:
        collection, search = self.collection, self.search
        if collection and self.state.marks and self.state.marks != state.marks:
            self._tasks.run("marks", lambda: collection.work.remember(search))
        self._commit(state)
        self.restarted.emit()
        self.round_changed.emit()

    def _commit(self, state: SearchState) -> None:
        """Change the state as one step that can be undone."""
        if state != self.state:
            self.undo_states.append(self.state)
            self.redo_states.clear()
            self._set_state(state)

    def _set_state(self, state: SearchState) -> None:
        before, self.state = self.state.shown_round, state
        if state.shown_round != before:
            self.rerun()
        if collection := self.collection:
            key = (self, collection.id)
            self._tasks.run("marks", lambda: collection.work.save_current(state.stored), key=key)
        if self._tasks.is_pending((self, "look up")):  # Its answer would undo this change.
            self.look_up_examples()
        self.changed.emit()
        if marks_of(state.shown_round or Search()) != marks_of(before or Search()):
            self.round_changed.emit()
