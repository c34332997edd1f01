"""Two methods side by side, on the marks of the round that is shown."""

from collections.abc import Callable
from dataclasses import replace

from ....core import MorelikeError, Results
from ....core.evaluation.setups import Setup
from ....core.methods import METHODS
from ....core.text import counted
from ..grid.photo_grid import PhotoGrid
from ..state.paging import read_tiles
from ..widgets.controls import column, label
from .async_view import NO_SEARCH, AsyncView
from .controls import ChoiceMenu, halves
from .host import PanelHost
from .tile_notes import TileNotes

COMPARED = 20
TILE = 112
# The results, or why the method has none; and how many of the first the two sides share.
Comparison = tuple[list[Results | str], int | None]


class MethodColumn:
    def __init__(
        self, host: PanelHost, notes: TileNotes, name: str, changed: Callable[[], object]
    ) -> None:
        self._notes, self._changed = notes, changed
        self.method: str | None = None  # None for the one that is set above.
        self.is_chosen = False
        self.menu = ChoiceMenu(f"{name} method", self._choose)
        self.ran = label(role="muted", wrap=True)
        self.grid = PhotoGrid(host.services, f"{name} results", TILE, style="rows")
        self.grid.mark_of = lambda example: host.search.mark_of(example)
        self.grid.note_of = lambda rank, tile: f"{notes.verdict(tile)} {tile.score:.2f}".strip()
        host.session.changed.connect(self.grid.refresh)

    def _choose(self, method: str | None) -> None:
        self.method, self.is_chosen = method, True
        self._changed()

    def show(self, results: Results | str) -> None:
        if isinstance(results, str):
            self.ran.setText(results)
            self.grid.show_photos(())
        else:
            why = results.explanation
            marks = [self._notes.verdict(tile) for tile in read_tiles(results, range(COMPARED))]
            right = f"\n{marks.count('✓')} of the first {len(marks)} are right" * any(marks)
            self.ran.setText(f"Selector {why.selector}, ranker {why.ranker}{right}")
            self.grid.show_photos(results)


class CompareTab(AsyncView[Comparison]):
    def __init__(self, host: PanelHost, notes: TileNotes) -> None:
        super().__init__(host)
        self.sides = left, right = [
            MethodColumn(host, notes, name, self.refresh) for name in ("Left", "Right")
        ]
        host.services.theme.changed.connect(self.refresh)
        self.overlap = label(role="muted", wrap=True)
        body = column(
            halves(left.menu, right.menu),
            halves(left.ran, right.ran),
            halves(left.grid, right.grid),
            self.overlap,
        )
        body.setStretch(2, 1)
        self.set_body(body)
        for one, other in ((left, right), (right, left)):
            one.grid.verticalScrollBar().valueChanged.connect(
                other.grid.verticalScrollBar().setValue
            )
        host.session.results_changed.connect(self.refresh)

    def prepare_work(self) -> Callable[[], Comparison] | str:
        host = self.host
        collection, shown = host.collection, host.state.shown_round
        if collection is None or shown is None:
            return NO_SEARCH
        if not self.sides[1].is_chosen:
            self.sides[1].method = "auto" if shown.method == "prasad" else "prasad"
        for side in self.sides:
            choices = [(f"{Setup.of(shown)}, as set", None), *((name, name) for name in METHODS)]
            side.menu.offer(choices, side.method)
            side.grid.set_tile_size(round(TILE * (1.25 if host.services.theme.is_large else 1)))
        methods = [side.method for side in self.sides]

        def run(method: str | None) -> Results | str:
            search = replace(shown, **Setup(method).ranking_options) if method else shown
            try:
                return search.run(collection, stacked=True)
            except MorelikeError as error:
                return str(error)

        def compare() -> Comparison:
            both = list(map(run, methods))
            first = [{hit.photo for hit in r[:COMPARED]} for r in both if not isinstance(r, str)]
            return both, len(first[0] & first[1]) if len(first) == 2 else None

        return compare

    def present(self, outcome: Comparison) -> None:
        both, shared = outcome
        for side, results in zip(self.sides, both, strict=True):
            side.show(results)
        self.overlap.setVisible(shared is not None)
        self.overlap.setText(f"They share {shared} of their first {counted(COMPARED)}.")
