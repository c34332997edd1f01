"""Two methods side by side, on the marks of the round that is shown."""

from collections.abc import Callable
from dataclasses import replace

from ....core import MorelikeError, Results
from ....core.evaluation.setups import Setup
from ....core.methods import METHODS
from ..host import PanelHost
from ..widgets import column, label
from .view import NO_SEARCH, Choice, View, halves

COMPARED = 20
# The results, or why the method has none; and how many of the first the two sides share.
Comparison = tuple[list[Results | str], int | None]


class Side:
    def __init__(
        self, host: PanelHost, name: str, method: str | None, changed: Callable[[], object]
    ) -> None:
        self.menu = Choice(f"{name} method", lambda _: changed())
        self.menu.offer([("as set above", None), *((each, each) for each in METHODS)], method)
        self.ran = label(role="muted", wrap=True)
        self.grid = host.photo_grid(f"{name} results", 64)
        self.grid.mark_of = lambda example: host.search.mark_of(example)
        host.search_changed.connect(self.grid.refresh)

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


class CompareTab(View[Comparison]):
    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self.sides = left, right = (
            Side(host, "Left", None, self.refresh),
            Side(host, "Right", "prasad", self.refresh),
        )
        self.overlap = label(role="muted", wrap=True)
        body = column(
            halves(left.menu, right.menu),
            halves(left.ran, right.ran),
            halves(left.grid, right.grid),
            self.overlap,
        )
        body.setStretch(2, 1)
        self.arrange(body)
        for one, other in ((left, right), (right, left)):
            one.grid.verticalScrollBar().valueChanged.connect(
                other.grid.verticalScrollBar().setValue
            )
        host.results_changed.connect(self.refresh)

    def plan(self) -> Callable[[], Comparison] | str:
        host = self.host
        if (collection := host.collection) is None or not host.rounds:
            return NO_SEARCH
        shown, methods = host.rounds[host.round_index], [side.method for side in self.sides]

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
        self.overlap.setText(f"They share {shared} of their first {COMPARED} photos.")
