"""Marks the current photos, refines, and starts new searches from them."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from ....core import Filter, Photo
from ....core.text import counted
from ..state import boxes
from ..state.current_photos import CurrentPhotos
from ..state.following import drawn_box, liked_box_on
from ..state.navigation import Navigation
from ..state.paging import PhotoOrPicture, read_photos
from ..state.selection import Selection
from ..state.session import Session
from ..state.view_content import View, day_title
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
        if self._current.viewing or self._navigation.found is None:
            return []
        session = self._session
        unmarked = (p for p in self._current.visible_photos() if session.mark_of(p) is None)
        return [photo for photo in unmarked if not liked_box_on(photo, session.search)]

    def unlike_rest(self) -> None:
        """An album's own photos are passed over, since an unlike would take them out of it."""
        session, photos = self._session, self.unmarked_in_view()
        collection, saved = session.collection, session.state.saved
        album = saved and saved.name.text

        def mark(others: list[Photo]) -> None:
            session.mark((photo, False) for photo in others)
            if held := len(photos) - len(others):
                self._services.notify(f"Not marked: {counted(held)} in “{album}”.")

        if collection and album:
            outside = partial(collection.browse, Filter(not_album=album))
            run = self._services.tasks.run
            run("saved_work", lambda: list(filter(outside().passes_filter, photos)), mark)
        else:
            mark(photos)

    def refine(self) -> None:
        if self._current.box is None:
            self._session.refine()
            self._current.focus_wanted.emit()
        else:
            self.use_box()

    def show(self, view: View) -> None:
        """Go to a view. Marks that have had no round yet get one."""
        if view is View.RESULTS and not self._session.state.shown_round:
            self._session.refine()
        self._current.go(view)

    def show_surroundings(self, view: View) -> None:
        """The current photo's folder or, in any other view, its day."""
        photo, collection = self._current.photo, self._session.collection
        if not (isinstance(photo, Photo) and collection):
            return

        def show_day(day: date | None) -> None:
            if day:
                self._navigation.visit(view, Filter(after=day, before=day), day_title(day), photo)

        self._current.close_viewer()
        if view is View.FOLDERS:
            self._navigation.visit(view, Filter(photo.path.parent), at=photo)
        else:
            self._services.tasks.run("search", partial(collection.day_of, photo), show_day)

    def move_line(self, rank: int) -> None:
        self._navigation.move_line(rank)
        self._current.select(Selection())

    @property
    def redraws(self) -> bool:
        """Whether a box on the current photo corrects this search, and starts no other."""
        photo, session = self._current.photo, self._session
        return photo is not None and bool(session.mark_of(photo) or self._outdated_by_box())

    def use_box(self) -> None:
        if not self.redraws:
            self._cut_out(self._session.start)
            return
        earlier = self._outdated_by_box()
        liked = all(map(self._session.mark_of, earlier))
        self._cut_out(partial(self._session.add, liked=liked, replacing=earlier))

    def add_box(self, liked: bool) -> None:
        self._cut_out(partial(self._session.add, liked=liked))

    def _outdated_by_box(self) -> list[PhotoOrPicture]:
        """The example whose place a box on the current photo takes, if any."""
        if (photo := self._current.photo) is None:
            return []
        mark = self._session.mark_of(photo)
        # A liked photo stays beside its box, because it is one of those that are found.
        if not isinstance(photo, Photo) and (mark or (mark is False and drawn_box(photo))):
            return [photo]
        return [box] if (box := liked_box_on(photo, self._session.search)) else []

    def _cut_out(self, then: UseExamples) -> None:
        photo, box = self._current.photo, self._current.box
        if photo is not None and box is not None:
            self._picture_input.cut_out(photo, boxes.as_box(box), then)

    def press_tile_button(self, name: str, rank: int) -> None:
        if not (tile := self._current.tiles.get(rank)):
            return
        if name == "more":
            self._session.start([tile.example])
        elif name == "region":
            self._current.begin_drawing(rank)
        elif name == "stack":
            self._current.open_stack(rank)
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
            read = partial(read_photos, current.tiles.source, selection)
            self._services.tasks.run("tiles", read, then)
