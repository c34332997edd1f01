"""The Evaluate tab: how good the search is by a set of labels, now and round by round."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from PySide6.QtWidgets import QGridLayout, QWidget

from ....core.evaluation.charts import Lines, Series
from ....core.evaluation.labels import Label, source_of
from ....core.evaluation.live import LiveScorer, LiveScores, likely_label
from ....core.evaluation.measures import measure, precision_recall_curve
from ....core.text import counted, readable
from ..state.view_content import View
from ..widgets.controls import STRETCH, button, column, label, row
from ..widgets.dialogs import choose_files
from .async_view import AsyncView, ChartView
from .controls import ChoiceMenu, TwoColumns
from .host import PanelHost
from .label_source import LabelOrigin, LabelSource
from .tile_notes import TileNotes

MENU_LABELS = 1000
LABELS_TOLD = 4  # the menu has every label's size


class LabelScores(NamedTuple):
    sizes: dict[str, int]
    reading: str  # how the labels were read
    label: Label | None
    scores: LiveScores | None


class ScoresView(AsyncView[LabelScores]):
    def __init__(self, host: PanelHost, source: LabelSource, notes: TileNotes) -> None:
        super().__init__(host)
        self._notes, self._shown = notes, LiveScores([], 0)
        self._source, self._scorer = source, LiveScorer()
        self._chosen: str | None = None
        self._label: Label | None = None
        self.target = ChoiceMenu("Looking for", self._choose)
        self.mark = button("Mark this page for me", self.mark_page)
        self.note = label(role="muted", wrap=True)
        self.reading = label(role="muted", wrap=True)
        self.numbers = [label(role="title") for _ in range(4)]
        self.curve = ChartView(host, "Precision against recall", 150)
        self.by_round = ChartView(host, "Scores by round", 150)

        numbers = QGridLayout()
        numbers.setVerticalSpacing(0)
        for at, name in enumerate(("Precision", "Recall", "F", "Avg. precision")):
            numbers.addWidget(self.numbers[at], 0, at)
            numbers.addWidget(label(name, "muted"), 1, at)
        self.scores = QWidget()
        self.scores.setLayout(
            column(numbers, self.note, TwoColumns(column(self.curve), column(self.by_round)))
        )
        self.advice = label(role="muted", wrap=True)
        top = row(self.target, self.mark)
        top.setStretch(0, 1)
        body = column(top, self.reading, self.advice, self.scores, STRETCH)
        body.setStretchFactor(self.scores, 100)
        self.set_body(body)
        host.current.changed.connect(self._show_numbers)
        source.changed.connect(lambda: self._choose(None))
        host.session.results_changed.connect(self.refresh)

    def is_wanted(self) -> bool:
        """Once it has been opened, the tiles and the other tabs go by its label."""
        return self.isVisible() or (self._label is not None and self._notes.is_on)

    def prepare_work(self) -> Callable[[], LabelScores] | str:
        host, load, chosen = self.host, self._source.load, self._chosen
        if (collection := host.collection) is None:
            return "Open a collection first."
        rounds = (
            host.state.rounds[: host.state.index + 1] if host.session.results is not None else ()
        )
        latest = rounds[-1] if rounds else host.search

        def score() -> LabelScores:
            labels = load(collection)
            found = labels.get(chosen or "") or likely_label(labels, latest)
            found = found and self._scorer.counted_once(collection, found)
            scores = self._scorer.score(collection, rounds, found) if found and rounds else None
            source = source_of(labels)
            sizes = dict(islice(source.sizes.items(), MENU_LABELS))
            return LabelScores(sizes, source.describe(LABELS_TOLD), found, scores)

        return score

    def present(self, outcome: LabelScores) -> None:
        sizes, reading, self._label, scores = outcome
        self.reading.setText(readable(reading))
        self.reading.setVisible(not self.host.services.theme.is_large)
        self._notes.use_label(self._label)
        name = self._label and self._label.name
        guessed = f"The likes’ label: {name}" if name and not self._chosen else "Label of the likes"
        choices = ((f"{name} ({size:,})", name) for name, size in sizes.items())
        self.target.offer([(guessed, None), *choices], self._chosen)
        self.mark.setEnabled(self._label is not None)
        advice = ""
        if self._label is None:
            advice = "Mark a labelled photo with + and Refine, or choose a label."
        elif scores is None:
            advice = "Mark a photo with + and press Refine to see the scores."
        elif not scores.left:
            advice = "Every photo of this label is marked, so none is left to score on."
        else:
            self._show_charts(scores)
        self.advice.setText(advice)
        self.advice.setVisible(bool(advice))
        self.scores.setVisible(not advice)

    def _show_charts(self, scores: LiveScores) -> None:
        self._shown, last = scores, self.host.state.round_number
        rounds = range(last + 1 - len(scores.rounds), last + 1)
        curves = [
            Series(f"Round {rounds[at]}", *precision_recall_curve(scores.rounds[at], scores.left))
            for at in dict.fromkeys((len(rounds) - 1, 0))
        ]
        self.curve.show_chart(Lines("Recall", "Precision", curves, unit_range=True))
        means = [measure(each, scores.left, 1).average_precision for each in scores.rounds]
        series = [Series("Average precision", rounds, means)]
        self.by_round.show_chart(Lines("Round", series[0].name, series, rounds, unit_range=True))
        self._show_numbers()

    def _show_numbers(self) -> None:
        """Of the very tiles that are in view."""
        scores, shown, wanted = self._shown, self.host.state.shown_round, self._label
        if not (scores.left and shown and wanted):
            return
        in_results = self.host.navigation.view is View.RESULTS
        photos = self.host.current.visible_photos() if in_results else []
        verdicts = [wanted.verdict(p.path) for p in photos if shown.mark_of(p) is None]
        overall = measure(scores.rounds[-1], scores.left, 1).average_precision
        in_view = measure(verdicts, scores.left, len(verdicts))[:3] if verdicts else (None,) * 3
        for number, value in zip(self.numbers, (*in_view, overall), strict=True):
            number.setText("–" if value is None else f"{value:.2f}")
        self.note.setText(
            f"{verdicts.count(True)} of the {counted(len(verdicts), 'result')} in view are right, "
            f"with {scores.left:,} left to find, these included. "
            "The plots score each round on the unmarked photos."
        )

    def _choose(self, name: str | None) -> None:
        self._chosen = name
        self.refresh()

    def mark_page(self) -> None:
        if not (wanted := self._label):
            return
        verdicts = {
            photo: wanted.verdict(photo.path) for photo in self.host.current.visible_photos()
        }
        marks = {photo: verdict for photo, verdict in verdicts.items() if verdict is not None}
        self.host.session.mark(marks.items())
        likes = sum(marks.values())
        self.host.services.notify(f"Marked {likes} with + and {len(marks) - likes} with −.")


class EvaluateTab(QWidget):
    def __init__(self, host: PanelHost, source: LabelSource, notes: TileNotes) -> None:
        super().__init__()
        self._source = source
        self.menu = ChoiceMenu("Labels", self._choose)
        self.view = ScoresView(host, source, notes)
        top = row(label("Labels", "muted"), self.menu, spacing=10)
        top.setStretch(1, 1)
        layout = column(top, self.view)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        source.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        choices = [*self._source.choices(), ("A CSV, qrels or COCO file…", None)]
        self.menu.offer(choices, self._source.source)

    def _choose(self, source: LabelOrigin | None) -> None:
        if source:
            self._source.choose(source)
            return
        self._follow()
        kinds = "Labels (*.csv *.tsv *.txt *.qrels *.json);;All files (*)"
        choose_files(self, "Read labels", kinds, lambda files: self._source.choose(files[0]))
