"""Keeps one window's search on disk, and every mark that a step would otherwise lose."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ....core import MorelikeError
from ....core.work import Search, UnderWay, Work, checked_name
from .saver import Saver
from .search_state import Changes, OpenSaved, SavedName, SearchState


class SearchKeeper:
    """`rename`, `delete` and `is_dropped` use the disk. The others queue their writes."""

    def __init__(self, saver: Saver, work: Work, stored: UnderWay, state: SearchState) -> None:
        self._saver, self._work = saver, work
        self._writer = work.writer(stored)
        self._names = [state.saved.name] if state.saved else []
        for name in self._names:
            name.origin = work.origin
        self.has_written = False

    def name(self, text: str) -> SavedName:
        self._names.append(SavedName(text, self._work.origin))
        return self._names[-1]

    def remember(self, search: Search) -> None:
        self._saver.write(partial(self._work.remember, search))

    def note_step(self, before: SearchState, after: SearchState, lost: Sequence[Search]) -> None:
        """The history gets its marks first, so that a kill in between loses none."""
        for search in lost:
            self._saver.write(partial(self._work.remember, search, unless_on_top=True))
        old, new = before.saved, after.saved
        if old and new and old.name is new.name and (changes := old.changes_to(new)):
            self._saver.write(partial(self._mark_saved, new.name, changes))
        self._save(after)

    def save_as(self, state: SearchState, text: str, done: Callable[[], object]) -> SearchState:
        """As in any program, what was changed since opening goes under the new name only."""
        text, old, name = checked_name(text), state.saved, SavedName(None)

        def save() -> None:
            with self._work.transaction():
                self._follow_merges()
                self._work.save(text, state.search, remember_replaced=True)
                if old and old.name.text != text:
                    moved = old.changes_to(OpenSaved(old.name, old.had))
                    saved = {e: mark for e, mark in moved.items() if e in state.marks}
                    self._mark_saved(old.name, saved)
            self._rename(text, None)
            name.text, name.origin = text, self._work.origin

        self._names.append(name)
        self._saver.write(save, done)
        self._save(state := replace(state, saved=OpenSaved(name, state.search)))
        return state

    def rename(self, text: str, new_text: str) -> None:
        self._follow_merges()
        self._work.rename(text, new_text)
        self._rename(text, checked_name(new_text))

    def delete(self, text: str) -> None:
        self._follow_merges()
        self._work.delete(text)
        self._rename(text, None)

    def is_dropped(self) -> bool:
        """Whether another window took our search's place, and then cleared the history."""
        with suppress(MorelikeError):  # That is no reason to doubt our last save.
            return self._writer.is_dropped()
        return False

    def check(self) -> None:
        """Put our search back in the history if it is dropped."""
        if self.has_written:
            self._saver.write(lambda: self.is_dropped() and self._writer.keep_in_history())

    def _save(self, state: SearchState) -> None:
        def save() -> None:
            self._follow_merges()
            self._writer.save(state.stored)

        self.has_written = True
        self._saver.write(save, key=self)

    def _mark_saved(self, name: SavedName, changes: Changes) -> None:
        with self._work.transaction():
            self._follow_merges()
            if name.text is not None:
                self._work.mark_saved(name.text, changes)

    def _follow_merges(self) -> None:
        with self._work.reading():
            for name in list(self._names):
                name.text = name.text and self._work.after_merge(name.origin, "saved", name.text)
                name.origin = self._work.origin

    def _rename(self, text: str, new_text: str | None) -> None:
        for name in list(self._names):
            if name.text == text:
                name.text = new_text
