"""Two methods side by side, on the marks of the round that is shown."""

from collections.abc import Callable
from dataclasses import replace

from ....core import MorelikeError, Results
from ....core.evaluation.setups import Setup
from ....core.methods import METHODS
from ....core.text import counted
from ..grid.photo_grid import PhotoGrid
from ..widgets.controls import column, label
from .async_view import NO_SEARCH, AsyncView
from .controls import ChoiceMenu, halves
from .host import PanelHost

COMPARED = 20
# The results, or why the method has none; and how many of the first the two sides share.
Comparison = tuple[list[Results | str], int | None]


class MethodColumn:
    def __init__(
        self, host: PanelHost, name: str, method: str | None, changed: Callable[[], object]
    ) -> None:
        self.menu = ChoiceMenu(f"{name} method", lambda _: changed())
        self.menu.offer([("as set above", None), *((each, each) for each in METHODS)], method)
        self.ran = label(role="muted", wrap=True)
        self.grid = PhotoGrid(host.services, f"{name} results", 64)
        self.grid.mark_of = lambda example: host.search.mark_of(example)
        host.session.changed.connect(self.grid.refresh)

    @property
    def method(self) -> str | None:
        return self.menu.values[self.menu.currentIndex()]

    def show(self, results: Results | str) -> None:
        if isinstance(results, str):
            self.ran.setText(results)
            self.grid.show_photos(())
        else:
            why = results.explanation
            self.ran.setText(f"Selector: {why.selector}\nRanker: {why.ranker}")
            self.grid.show_photos(results)


class CompareTab(AsyncView[Comparison]):
    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self.sides = left, right = (
            MethodColumn(host, "Left", None, self.refresh),
            MethodColumn(host, "Right", "prasad", self.refresh),
        )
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
