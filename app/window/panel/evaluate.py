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
from ..widgets.controls import STRETCH, button, column, label, row
from ..widgets.dialogs import choose_files
from .async_view import AsyncView, ChartView
from .controls import ChoiceMenu
from .host import PanelHost
from .label_source import LabelOrigin, LabelSource

K = 20
MENU_LABELS = 1000
LABELS_TOLD = 4  # the menu has every label's size


class LabelScores(NamedTuple):
    sizes: dict[str, int]
    reading: str  # how the labels were read
    label: Label | None
    scores: LiveScores | None


class ScoresView(AsyncView[LabelScores]):
    def __init__(self, host: PanelHost, source: LabelSource) -> None:
        super().__init__(host)
        self._source, self._scorer = source, LiveScorer()
        self._chosen: str | None = None
        self._label: Label | None = None
        self.target = ChoiceMenu("Looking for", self._choose)
        self.mark = button("Mark this page for me", self._mark_page)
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
        self.scores.setLayout(column(numbers, self.curve, self.by_round))
        top = row(self.target, self.mark)
        top.setStretch(0, 1)
        self.set_body(column(top, self.reading, self.scores, self.note, STRETCH))
        source.changed.connect(lambda: self._choose(None))
        host.session.results_changed.connect(self.refresh)

    def prepare_work(self) -> Callable[[], LabelScores] | str:
        host, load, chosen = self.host, self._source.load, self._chosen
        if (collection := host.collection) is None:
            return "Open a collection first."
        rounds = host.state.rounds if host.session.results is not None else ()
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
        name = self._label and self._label.name
        guessed = name if name and not self._chosen else "Label of the likes"
        choices = ((f"{name} ({size:,})", name) for name, size in sizes.items())
        self.target.offer([(guessed, None), *choices], self._chosen)
        self.mark.setEnabled(self._label is not None)
        at = self.host.state.index
        scored = bool(scores and scores.left and at < len(scores.rounds))
        self.scores.setVisible(scored)
        if self._label is None:
            self.note.setText("Mark a labelled photo with + and Refine, or choose a label.")
        elif scores is None:
            self.note.setText("Mark a photo with + and press Refine to see the scores.")
        elif not scored:
            self.note.setText("Every photo of this label is marked, so none is left to score on.")
        else:
            self._show_scores(scores, at)

    def _show_scores(self, scores: LiveScores, at: int) -> None:
        measures = [measure(verdicts, scores.left, K) for verdicts in scores.rounds]
        for number, value in zip(self.numbers, measures[at], strict=True):
            number.setText(f"{value:.2f}")
        curves = [
            Series(f"Round {each + 1}", *precision_recall_curve(scores.rounds[each], scores.left))
            for each in dict.fromkeys((at, 0))
        ]
        self.curve.show_chart(Lines("Recall", "Precision", curves, unit_range=True))
        rounds = range(1, len(measures) + 1)
        series = [
            Series("Average precision", rounds, [each.average_precision for each in measures]),
            Series("Precision", rounds, [each.precision for each in measures]),
        ]
        self.by_round.show_chart(Lines("Round", "Score", series, rounds, unit_range=True))
        self.note.setText(
            f"Marked photos count in no round, which leaves {counted(scores.left)} to find. "
            f"Precision, recall and F are of the first {K}."
        )

    def _choose(self, name: str | None) -> None:
        self._chosen = name
        self.refresh()

    def _mark_page(self) -> None:
        if not (wanted := self._label):
            return
        verdicts = {
            photo: wanted.verdict(photo.path) for photo in self.host.current.visible_photos()
        }
        marks = {photo: verdict for photo, verdict in verdicts.items() if verdict is not None}
        self.host.session.mark(marks.items())
        likes = sum(marks.values())
        self.host.services.notify(
            f"Liked {likes} and unliked {len(marks) - likes}. Refine to go on."
        )


class EvaluateTab(QWidget):
    def __init__(self, host: PanelHost, source: LabelSource) -> None:
        super().__init__()
        self._source = source
        self.menu = ChoiceMenu("Labels", self._choose)
        self.view = ScoresView(host, source)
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
