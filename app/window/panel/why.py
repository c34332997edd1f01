"""Why the photos came in this order: families, features, and the examples nearest to a photo."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from ....core import Collection, MorelikeError, Photo, Picture, Results
from ....core.evaluation.charts import Spread
from ....core.evaluation.views import ends_of
from ....core.search.explanation import Explanation, Feature
from ....core.text import counted
from ....core.work import Search
from ..widgets.controls import ElidedLabel, column, label
from .async_view import NO_SEARCH, AsyncView, ChartView
from .controls import CompactTable, PhotoRow, TwoColumns
from .host import PanelHost

LISTED_FEATURES = 40
NEAREST_SHOWN = 5
ENDS_SHOWN = 6


class RoundChanges(NamedTuple):
    explanation: Explanation
    shifts: dict[str, float]  # of each family's weight since the last round
    features: list[tuple[Feature, str]]  # the best, each with how it moved


def changes_since(collection: Collection, results: Results, last: Search | None) -> RoundChanges:
    now = results.explanation
    best = _deciding(now)[:LISTED_FEATURES]
    try:
        before = last and last.run(collection).explanation
    except MorelikeError:  # That round failed too when it was shown.
        before = None
    if not before:
        return RoundChanges(now, {}, [(feature, "") for feature in best])
    shifts = {
        name: w - before.family_weights.get(name, 0) for name, w in now.family_weights.items()
    }
    places = {feature.name: place for place, feature in enumerate(_deciding(before))}
    moves = [
        _arrow(places[feature.name] - place) if feature.name in places else "new"
        for place, feature in enumerate(best)
    ]
    return RoundChanges(now, shifts, list(zip(best, moves, strict=True)))


def _deciding(why: Explanation) -> list[Feature]:
    """Best first: a look's few features with their signed weights, or else all that were kept."""
    if why.reading != "look" or not (weights := why.feature_weights):
        return why.selected
    weighed = (f._replace(score=weights[f.name]) for f in why.selected if f.name in weights)
    return sorted(weighed, key=lambda feature: -abs(feature.score))


def _arrow(change: int) -> str:
    return f"{'▲' if change > 0 else '▼'} {abs(change):,}" if change else ""


class WeightBars(QWidget):
    def __init__(self, host: PanelHost, name: str) -> None:
        super().__init__()
        self._host = host
        self.lines: list[tuple[str, float, str]] = []
        self.setAccessibleName(name)

    def show_weights(self, weights: dict[str, float], shifts: dict[str, float]) -> None:
        self.lines = [(n, w, _arrow(round(100 * shifts.get(n, 0)))) for n, w in weights.items()]
        self.setAccessibleDescription(", ".join(f"{n} {w:.0%}" for n, w in weights.items()))
        self.setFixedHeight(self._step * len(weights))
        self.update()

    @property
    def _step(self) -> int:
        return self.fontMetrics().height() + 4

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, em = self._host.services.theme.colours, self.fontMetrics().horizontalAdvance("0")
        left, track, align = 9 * em, self.width() - 21 * em, Qt.AlignmentFlag
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for at, (name, weight, shift) in enumerate(self.lines):
                line = QRectF(0, at * self._step, self.width(), self._step)
                painter.setPen(Qt.PenStyle.NoPen)
                for length, colour in ((track, colours.border), (track * weight, colours.accent)):
                    painter.setBrush(QColor(colour))
                    painter.drawRoundedRect(
                        QRectF(left, line.center().y() - em / 2, length, em), 3, 3
                    )
                right = align.AlignVCenter | align.AlignRight
                painter.setPen(QColor(colours.text))
                painter.drawText(line, align.AlignVCenter, name)
                painter.drawText(line.adjusted(0, 0, -6 * em, 0), right, f"{weight:.0%}")
                painter.setPen(QColor(colours.muted))
                painter.drawText(line, right, shift)


FeatureSummary = tuple[Spread, list[Photo], list[Photo]]  # with the lowest and highest photos


class FeatureValues(AsyncView[FeatureSummary]):
    """A feature is shown by the photos at its two ends, and by where the examples lie in it."""

    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self.feature: Feature | None = None
        self.highest, self.lowest = (
            PhotoRow(host.services, f"{end} in this feature", ENDS_SHOWN)
            for end in ("Highest", "Lowest")
        )
        self.title = ElidedLabel("heading")
        self.chart = ChartView(host, "The feature's values", 130)
        ends = (self.title, self.highest, label("Lowest in it", "heading"), self.lowest)
        self.set_body(column(*ends, self.chart, spacing=3))

    def prepare_work(self) -> Callable[[], FeatureSummary] | str:
        collection, search = self.host.collection, self.host.state.shown_round
        feature = self.feature
        if not (feature and collection and search):
            return " "

        def read() -> FeatureSummary:
            ends = ends_of(collection, feature, ENDS_SHOWN)
            sides = (None, search.like, search.unlike)
            tables = [collection.feature_table([feature.family], side) for side in sides]
            values = (each.values[:, each.names.index(feature.name)] for each in tables)
            return Spread(*values), *ends

        return read

    def present(self, outcome: FeatureSummary) -> None:
        spread, lowest, highest = outcome
        self.title.setText(f"Highest in “{self.feature and self.feature.name}”")
        self.lowest.show_photos(lowest)
        self.highest.show_photos(highest)
        self.chart.show_chart(spread)


Neighbours = list[tuple[Photo | Picture, bool, float]]


class NearestExamples(AsyncView[tuple[Photo, Neighbours]]):
    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self.grid = PhotoRow(host.services, "The nearest examples", ENDS_SHOWN)
        self.distances = label(role="muted", wrap=True)
        self.heading = ElidedLabel("heading")
        self.set_body(column(self.heading, self.grid, self.distances, spacing=4))
        host.current.photo_changed.connect(self.refresh)
        host.session.results_changed.connect(self.refresh)

    def prepare_work(self) -> Callable[[], tuple[Photo, Neighbours]] | str:
        photo, results = self.host.current.photo, self.host.session.results
        if not isinstance(photo, Photo) or results is None:
            return "Click a photo to see which examples it is nearest to."
        if (row := results.row_of(photo)) is None:
            return f"{photo.path.name} was indexed after this round, or only in part."
        return lambda: (
            photo,
            [
                (example, liked, distance)
                for example, liked, distance in results.nearest_to(row)[:NEAREST_SHOWN]
                if isinstance(example, Photo | Picture)
            ],
        )

    def present(self, outcome: tuple[Photo, Neighbours]) -> None:
        photo, nearest = outcome
        self.grid.mark_of = {example: liked for example, liked, _ in nearest}.get
        self.grid.show_photos([example for example, _, _ in nearest])
        distances = ", ".join(f"{distance:.2f}" for _, _, distance in nearest)
        self.heading.setText(f"Nearest to {photo.path.name}")
        self.distances.setText(f"Distances: {distances}" if nearest else "There are only words.")


class WhyTab(AsyncView[RoundChanges]):
    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self.summary = label(role="muted", wrap=True)
        self.following = label(role="heading", wrap=True)
        self.readings = WeightBars(host, "Trust in each reading of the marks")
        self.families = WeightBars(host, "Weights of the families")
        self.features = CompactTable("The best features", 4)
        self.values = FeatureValues(host)
        self.nearest = NearestExamples(host)
        self._listed: list[Feature] = []
        self.features.currentItemChanged.connect(self._show_feature)
        left = column(self.following, self.readings, self.summary, self.families, self.features)
        left.addStretch(1)
        right = column(self.values, self.nearest)
        right.setStretch(0, 1)
        self.set_body(column(TwoColumns(left, right)))
        host.services.theme.changed.connect(self.refresh)
        host.session.results_changed.connect(self.refresh)

    def prepare_work(self) -> Callable[[], RoundChanges] | str:
        host = self.host
        collection, results = host.collection, host.session.results
        if collection is None or results is None:
            return NO_SEARCH
        last = host.state.rounds[host.state.index - 1] if host.state.index > 0 else None
        return lambda: changes_since(collection, results, last)

    def present(self, outcome: RoundChanges) -> None:
        why = outcome.explanation
        considered = counted(why.considered, "feature")
        summary = f"Selector {why.selector} kept {len(why.selected):,} of {considered}."
        if why.selector == "contrast":
            summary += " It stands in for one that has too few marks, or scores all features alike."
        self.summary.setText(" ".join([summary, *why.notices]))
        self.following.setText(f"Following: {why.following}")
        self.nearest.setVisible(not self.host.services.theme.is_large)
        self.readings.show_weights(why.readings, {})
        self.families.show_weights(why.family_weights, outcome.shifts)
        self._listed = [feature for feature, _ in outcome.features]
        heading, form = ("Weight", "+.2f") if why.reading == "look" else ("Score", ".3f")
        rows = [(f.name, format(f.score, form), move) for f, move in outcome.features]
        self.features.fill(rows, ["Feature", heading, "Moved"])
        self.features.setCurrentIndex(self.features.model().index(0, 0))

    def _show_feature(self) -> None:
        at = self.features.currentIndex().row()
        self.values.feature = self._listed[at] if 0 <= at < len(self._listed) else None
        if self.values.feature:
            self.values.refresh()
