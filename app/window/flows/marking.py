"""Marks the current photos, refines, and starts new searches from them."""

from collections.abc import Sequence

from ....core import Photo
from ....core.text import counted
from ..state import boxes
from ..state.current_photos import CurrentPhotos
from ..state.navigation import Navigation
from ..state.paging import PhotoOrPicture
from ..state.selection import Selection
from ..state.session import Session
from ..state.view_content import View
from ..widgets.services import Services
from .picture_input import PictureInput, UseExamples

MOST_AT_ONCE = 1000


class Marking:
    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        current: CurrentPhotos,
        picture_input: PictureInput,
    ) -> None:
        self._services, self._session, self._navigation = services, session, navigation
        self._current, self._picture_input = current, picture_input

    def toggle(self, liked: bool) -> None:
        self._with_chosen(lambda examples: self._toggle(examples, liked))

    def more_like(self) -> None:
        self._with_chosen(self._session.start)

    def unmarked_in_view(self) -> list[Photo]:
        if self._current.viewing or self._navigation.view is not View.RESULTS:
            return []
        return [p for p in self._current.visible_photos() if self._session.mark_of(p) is None]

    def unlike_rest(self) -> None:
        self._session.mark((photo, False) for photo in self.unmarked_in_view())

    def refine(self) -> None:
        if self._current.box is None:
            self._session.refine()
            self._current.focus_wanted.emit()
        else:
            self.use_box(add=False)

    def show(self, view: View) -> None:
        """Go to a view. Pending marks are refined first for Found, and for a first Results."""
        state = self._session.state
        if view is View.FOUND or (view is View.RESULTS and not state.shown_round):
            self._session.refine()
        self._current.go(view)

    def cut(self, rank: int | None) -> None:
        """Put the cut-off after this tile."""
        found = self._navigation.found
        if rank is not None:
            self._navigation.cut(max(0, rank + 1 - (0 if found is None else len(found.liked))))
            self._current.select(Selection())
            self._current.go(View.FOUND)

    def use_box(self, add: bool) -> None:
        photo, box = self._current.photo, self._current.box
        if photo is not None and box is not None:
            then = self._session.add if add else self._session.start
            self._picture_input.cut_out(photo, boxes.as_box(box), then)

    def press_tile_button(self, name: str, rank: int) -> None:
        if not (tile := self._current.tiles.get(rank)):
            return
        if name == "more":
            self._session.start([tile.example])
        elif name == "stack":
            self._current.open_stack(rank)
        elif name == "cut":
            self.cut(rank)
        else:
            self._toggle([tile.example], name == "like")

    def _toggle(self, examples: Sequence[PhotoOrPicture], liked: bool) -> None:
        already = all(self._session.mark_of(example) is liked for example in examples)
        self._session.mark((example, None if already else liked) for example in examples)

    def _with_chosen(self, then: UseExamples) -> None:
        """Act at once on tiles that are loaded, so that a quick Enter cannot overtake a mark."""
        current, selection = self._current, self._current.selection
        if not current.uses_selection:
            if current.photo is not None:
                then([current.photo])
        elif len(selection) > MOST_AT_ONCE:
            self._services.notify(f"Select at most {counted(MOST_AT_ONCE)} to use as examples.")
        elif all(tiles := [current.tiles.get(rank) for run in selection.runs for rank in run]):
            then([tile.example for tile in tiles if tile])
        else:
            self._services.tasks.run("tiles", current.chosen_reader(), then)
