"""The search under way: its rounds, pending marks, undo, and the results of the round shown."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ....core import Collection, CollectionInfo, Filter, Photo, Results
from ....core.work import Search, UnderWay
from ..support.tasks import Tasks
from .boxes import Box
from .doubts import Doubts, read_doubts
from .following import Following, drawn_box, liked_box_on
from .found import Line
from .moves import Moves
from .paging import PAGE, Tile
from .saver import Saver
from .search_keeper import SearchKeeper
from .search_state import Markable, OpenSaved, SearchState, marked, marks_of

UNDO_STEPS = 500
NO_COLLECTION = CollectionInfo("", "", ())


def read_info(collection: Collection) -> CollectionInfo:
    """Reads the disk, so it is not for the GUI thread."""
    return CollectionInfo(collection.id, collection.name, collection.roots)


class Session(QObject):
    collection_changed = Signal()
    changed = Signal()
    round_changed = Signal()  # The round shown has other marks than before.
    restarted = Signal()  # A new search replaced the last one.
    results_changed = Signal()
    set_aside = Signal()  # Stepping between rounds sent some marks to the history.

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.saver = Saver(tasks, self)
        self.keeper: SearchKeeper | None = None
        self.collection: Collection | None = None
        self.info = NO_COLLECTION
        self.state = SearchState()
        self.results: Results | None = None
        self.following = Following()
        self.doubts: Doubts = [], []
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

    def part_of(self, tile: Tile) -> Box | None:
        """The part that counts: as the user drew it, as the round took it, or as it matched."""
        example = tile.example
        drawn = example if drawn_box(example) else liked_box_on(example, self.search)
        return (drawn and drawn_box(drawn)) or self.following.parts.get(example) or tile.matched

    def attach(
        self, collection: Collection | None, info: CollectionInfo, stored: UnderWay | None = None
    ) -> None:
        self._tasks.leave_collection()
        stored = stored or UnderWay()
        self.info, self.following = info, Following()
        self.collection, self.state, self.results = collection, SearchState.restored(stored), None
        self.keeper = collection and SearchKeeper(self.saver, collection.work, stored, self.state)
        self.undo_states.clear()
        self.redo_states.clear()
        self.collection_changed.emit()
        self.rerun()
        self.changed.emit()

    def set_info(self, info: CollectionInfo) -> None:
        self.info = info
        self.look_up_examples()
        self.changed.emit()

    def flush(self) -> bool:
        """Before leaving the collection: whether all of the user's work is on disk."""
        if self.keeper:
            self.keeper.check()
        return self.saver.flush()

    def give_up_saving(self) -> None:
        """Drop the work that is not on disk. The next `flush` has nothing to wait for."""
        self.saver.discard()
        if self.keeper:
            self.keeper.has_written = False

    def mark(self, changes: Iterable[tuple[Markable, bool | None]]) -> None:
        state = self.state.with_marks(dict(changes))
        if state.search != self.search:
            self._commit(state, edited=state)

    def refine(self) -> None:
        if self.state.pending:
            self._step(self.state.refined())

    def add(
        self, examples: Iterable[Markable], liked: bool = True, replacing: Iterable[Markable] = ()
    ) -> None:
        """Mark, and run the round at once."""
        state = self.state.with_marks(dict.fromkeys(replacing) | dict.fromkeys(examples, liked))
        if state.pending:
            self._step(state.refined(), edited=state)
        elif state.search != self.search:
            self._commit(state, edited=state)
        self.round_changed.emit()

    def start(self, examples: Iterable[Markable] = ()) -> None:
        """Begin afresh with the same method and filter. Start over also forgets what to match."""
        blank = replace(self.search, like=(), unlike=(), text=(), unlike_text=())
        blank = replace(blank, reviewed=(), **Line()._asdict())
        search = marked(blank, ((example, True) for example in examples))
        if search.is_empty:  # A selector that was fitted to the features goes with them.
            selector = search.selector if isinstance(search.selector, str) else None
            search = replace(search, features=None, selector=selector, follow=None)
        self._start_search(SearchState(search).refined())

    def load_rounds(self, rounds: Sequence[Search], saved_as: str | None = None) -> None:
        """New marks go into the saved search `saved_as`."""
        if rounds and self.keeper:
            saved = OpenSaved(self.keeper.name(saved_as), rounds[-1]) if saved_as else None
            self._start_search(SearchState(rounds[-1], tuple(rounds), len(rounds) - 1, saved))

    def save_as(self, name: str, done: Callable[[], object]) -> None:
        if self.keeper:
            self.state = self.keeper.save_as(self.state, name, done)

    def go_to_round(self, index: int) -> None:
        state = self.state
        if 0 <= index < len(state.rounds) and index != state.index:
            if state.pending and state.marks and state.index == len(state.rounds) - 1:
                state = state.refined()  # New marks become a round, so there is a way back to them.
            search = replace(state.rounds[index], **Line.of(self.search)._asdict())
            search = replace(search, reviewed=self.search.reviewed)
            self._step(replace(state, search=search, index=index))

    def adjust(self, **fields: Any) -> None:
        """Change the method or the filter, for the round shown as well."""
        state = self.state
        rounds = tuple(
            replace(each, **fields) if index == state.index else each
            for index, each in enumerate(state.rounds)
        )
        self._commit(replace(state, search=replace(state.search, **fields), rounds=rounds))

    def follow_album(self, name: str, new_name: str | None) -> None:
        """Have every filter follow an album that was renamed or, with no new name, deleted."""

        def follow(search: Search) -> Search:
            where = search.where or Filter()
            new: Any = {k: new_name for k in ("album", "not_album") if getattr(where, k) == name}
            return replace(search, where=replace(where, **new) or None) if new else search

        before = self.state.shown_round
        self._change_all(follow)
        if self.state.shown_round != before:
            self.rerun()

    def note_reviewed(self, photos: Iterable[Photo]) -> None:
        reviewed = (*dict.fromkeys([*self.search.reviewed, *(p.fingerprint for p in photos)]),)
        if reviewed != self.search.reviewed and self.state.rounds:
            self._set_state(replace(self.state, search=replace(self.search, reviewed=reviewed)))

    def set_line(self, line: Line) -> None:
        self._commit(replace(self.state, search=replace(self.search, **line._asdict())))

    def undo(self) -> None:
        self.redo_states.append(self.state)
        self._set_state(self.undo_states.pop())

    def redo(self) -> None:
        self.undo_states.append(self.state)
        self._set_state(self.redo_states.pop())

    def look_up_examples(self, rerun: bool = False) -> None:
        """Have every state follow photos and folders that were moved, edited or deleted."""
        key = (self, "look up")
        self._rerun_after_lookup = rerun or (
            self._rerun_after_lookup and self._tasks.is_pending(key)
        )
        states = [self.state, *self.undo_states, *self.redo_states]
        self._look_up(states, key, lambda moves: self._rerun_after_lookup)

    def rerun(self) -> None:
        collection, search = self.collection, self.state.shown_round
        if collection is None or search is None:
            self._tasks.cancel(self)
            self._finish(None)
            return

        def rank() -> tuple[Results, Following, Doubts, float]:
            began = time.perf_counter()
            results = search.run(collection, stacked=True)
            results[:PAGE]  # The ranking is lazy, and the time shown should include its start.
            read = Following.read(results, search), read_doubts(results)
            return results, *read, time.perf_counter() - began

        self._tasks.run("search", rank, lambda found: self._finish(*found), self._fail, key=self)

    def _finish(
        self,
        results: Results | None,
        following: Following | None = None,
        doubts: Doubts | None = None,
        seconds: float = 0,
        error: str = "",
    ) -> None:
        self.following, self.doubts = following or Following(), doubts or ([], [])
        self.results, self.seconds, self.error = results, seconds, error
        self.results_changed.emit()

    def _fail(self, error: BaseException) -> None:
        self._finish(None, error=str(error) or type(error).__name__)

    def _look_up(
        self, states: list[SearchState], key: object, needs_rerun: Callable[[Moves | None], bool]
    ) -> None:
        if (collection := self.collection) is None:
            return

        def read() -> Moves:
            return Moves(collection.work, (each for state in states for each in state.searches))

        def use(moves: Moves | None) -> None:
            had_round = bool(self.state.rounds)
            if moves:  # Nothing is written: the stored searches follow by themselves.
                self._change_all(moves.apply)
            if had_round and not self.state.rounds:  # All of its examples were erased.
                self.rerun()
                self.round_changed.emit()
            elif had_round and needs_rerun(moves):
                self.rerun()

        # The round, the banner or indexing tells of whatever made this fail.
        self._tasks.run("background", read, use, lambda _: use(None), key=key)

    def _change_all(self, change: Callable[[Search], Search]) -> None:
        for stack in (self.undo_states, self.redo_states):
            for place, state in enumerate(list(stack)):
                stack[place] = state.changed(change)
        self.state = self.state.changed(change)
        self.changed.emit()

    def _start_search(self, state: SearchState) -> None:
        if self.keeper and self.state.marks != state.marks and self.search in self.state.latest:
            self.keeper.remember(self.search)
        self._commit(state)
        self.restarted.emit()
        self.round_changed.emit()

    def _step(self, state: SearchState, edited: SearchState | None = None) -> None:
        if (edited or self.state).lost_in(state):
            self.set_aside.emit()
        self._commit(state, edited)

    def _commit(self, state: SearchState, edited: SearchState | None = None) -> None:
        """Change the state as one step that can be undone."""
        if state != self.state:
            self.undo_states.append(self.state)
            self.redo_states.clear()
            self._set_state(state, edited)

    def _set_state(self, state: SearchState, edited: SearchState | None = None) -> None:
        """`edited` is the present state after the user's own marking, which counts as no loss."""
        before, self.state = self.state, state
        if self.keeper:
            self.keeper.note_step(before, state, (edited or before).lost_in(state))
        if state.shown_round != before.shown_round:
            self.rerun()
            if state.rounds:  # Its marks may come from tiles that are out of date.
                self._look_up([state], (self, "look up round"), bool)
        self.changed.emit()
        if marks_of(state.shown_round or Search()) != marks_of(before.shown_round or Search()):
            self.round_changed.emit()
