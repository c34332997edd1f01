"""Marks and new searches from whichever photos the user is pointing at."""

from collections.abc import Callable, Sequence

from ...core import Photo
from . import region
from .intake import Intake
from .navigation import Navigation
from .pages import Shown
from .selection import Selection
from .services import Services
from .session import Session
from .stage import Stage
from .views import View

MOST_AT_ONCE = 1000


class Marking:
    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        stage: Stage,
        intake: Intake,
    ) -> None:
        self._services, self._session, self._navigation = services, session, navigation
        self._stage, self._intake = stage, intake
        stage.grid.pressed.connect(self._press)

    def toggle(self, liked: bool) -> None:
        self._with_chosen(lambda examples: self._toggle(examples, liked))

    def more_like(self) -> None:
        self._with_chosen(self._session.start)

    def rest(self) -> list[Photo]:
        """The unmarked photos that are fully in view."""
        if self._stage.viewing or self._navigation.view is not View.RESULTS:
            return []
        return [p for p in self._stage.grid.visible_photos() if self._session.mark_of(p) is None]

    def unlike_rest(self) -> None:
        self._session.mark((photo, False) for photo in self.rest())

    def refine(self) -> None:
        if self._stage.viewer.canvas.box is None:
            self._session.refine()
            self._stage.focus()
        else:
            self.use_region(add=False)

    def show(self, view: View) -> None:
        """What is found takes every mark into account, and results need a first round."""
        state = self._session.state
        if state.pending and (view is View.FOUND or (view is View.RESULTS and not state.shown)):
            self._session.refine()
        self._stage.go(view)

    def cut(self, rank: int | None = None) -> None:
        """End what is found at this tile, or at the cursor."""
        grid, found = self._stage.grid, self._navigation.found
        rank = grid.current if rank is None else rank
        if rank is not None:
            self._session.cut(max(0, rank + 1 - (0 if found is None else len(found.liked))))
            grid.select(Selection())
            self._stage.go(View.FOUND)

    def begin_region(self) -> None:
        stage = self._stage
        if not stage.viewing:
            stage.toggle_viewer()
        canvas = stage.viewer.canvas
        box = region.middle(canvas.visible_part if canvas.zoom > 1 else region.WHOLE)
        canvas.set_box(box if canvas.box is None else None)

    def use_region(self, add: bool) -> None:
        viewer = self._stage.viewer
        if viewer.example is not None and viewer.canvas.box is not None:
            then = self._session.add if add else self._session.start
            self._intake.cut_out(viewer.example, region.as_box(viewer.canvas.box), then)

    def _press(self, name: str, rank: int) -> None:
        if not (tile := self._stage.grid.pages.get(rank)):
            return
        if name == "more":
            self._session.start([tile.example])
        elif name == "stack":
            self._stage.open_stack(rank)
        elif name == "cut":
            self.cut(rank)
        else:
            self._toggle([tile.example], name == "like")

    def _toggle(self, examples: Sequence[Shown], liked: bool) -> None:
        already = all(self._session.mark_of(example) is liked for example in examples)
        self._session.mark((example, None if already else liked) for example in examples)

    def _with_chosen(self, then: Callable[[Sequence[Shown]], object]) -> None:
        """Act at once on tiles that are loaded, so that a quick Enter cannot overtake a mark."""
        stage, grid = self._stage, self._stage.grid
        if stage.viewing or not grid.selection:
            if stage.current is not None:
                then([stage.current])
        elif len(grid.selection) > MOST_AT_ONCE:
            self._services.notify(f"Select at most {MOST_AT_ONCE:,} photos to use as examples.")
        elif all(tiles := [grid.pages.get(rank) for run in grid.selection.runs for rank in run]):
            then([tile.example for tile in tiles if tile])
        else:
            self._services.tasks.run("tiles", stage.chosen(), then)
