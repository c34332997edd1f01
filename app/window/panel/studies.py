"""The Judge tab: studies that compare methods by the user's judgements, without labels."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QSpinBox, QWidget

from ....core.evaluation.setups import Setup
from ....core.evaluation.studies import Studies
from ....core.evaluation.study import MAX_DEPTH, Case, Study, StudyQuery
from ....core.evaluation.study_reports import (
    TITLES,
    agreement_table,
    method_table,
    pair_table,
    progress_table,
    query_table,
)
from ....core.evaluation.tables import Table
from ....core.methods import METHODS
from ....core.text import counted, readable
from ..widgets.controls import STRETCH, button, column, label, menu_button, named, row
from ..widgets.dialogs import Dialog, ask_text, confirm
from .async_view import AsyncView
from .controls import ChoiceMenu, CompactTable
from .host import PanelHost
from .judging_dialog import JudgingDialog
from .study_exchange import StudyExchange

INTRODUCTION = (
    "Compare methods without labels. A study pools their best results for your queries, and you "
    "judge the photos without knowing which method found them."
)


class StudyOverview(NamedTuple):
    names: list[str]
    study: Study | None
    tables: Sequence[Table | None] = (None,) * 4  # methods, queries, pairs, assessors


def overview(studies: Studies, name: str | None, score: str) -> StudyOverview:
    if not (names := studies.names()):
        return StudyOverview(names, None)
    study = studies.load(name if name in names else names[-1])
    if not study.queries:
        return StudyOverview(names, study)
    if study.waiting:
        return StudyOverview(names, study, (None, progress_table(study), None, None))
    by_score = query_table(study, score), pair_table(study, score)
    tables = method_table(study), *by_score, agreement_table(study)
    return StudyOverview(names, study, [table if table.rows else None for table in tables])


class StudiesTab(AsyncView[StudyOverview]):
    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self._name: str | None = None
        self._score = "average_precision"
        self._study: Study | None = None
        self.study_menu = ChoiceMenu("Study", self._open)
        self.score_menu = ChoiceMenu("Measure", self._compare)
        self.new = button("New study…", self._new_study)
        self.add = button("Add this search…", self._add_query)
        self.judge = button("Judge", self._judge, primary=True)
        self.hint = label(role="muted", wrap=True)
        self.receive = button("Open a study that you were sent…", lambda: self.exchange.receive())
        self.settle = button("", partial(self._judge, to_settle=True))
        self.tables = self.methods, self.queries, self.pairs, self.agreement = [
            CompactTable(f"Scores by {what}", 6) for what in ("method", "query", "pair", "assessor")
        ]
        self.notes = [label(role="muted", wrap=True) for _ in self.tables]
        self.exchange = exchange = StudyExchange(host, self, lambda: self._study, self._open)
        self.commands = QMenu(self)
        for title, act in {
            "New study…": self._new_study,
            "Add the method set above": self._add_method,
            "Add a TREC run…": exchange.add_run,
            "Describe the selected query…": self._describe_query,
            "Remove the selected query…": self._remove_query,
            "Send to an assessor…": exchange.send,
            "Open a study that you were sent…": exchange.receive,
            "Judge as…": exchange.change_assessor,
            "Export qrels and CSV…": exchange.export,
            "Delete this study…": self._delete,
        }.items():
            self.commands.addAction(title, act)

        top = row(self.study_menu, menu_button("Study", self.commands, ""))
        top.setStretch(0, 1)
        self.controls, self.report = QWidget(), QWidget()
        self.controls.setLayout(column(top, row(self.add, self.judge)))
        methods, queries, pairs, assessors = zip(self.tables, self.notes, strict=True)
        self.report.setLayout(
            column(self.settle, *methods, self.score_menu, *queries, *pairs, *assessors)
        )
        parts = self.controls, self.hint, self.new, self.receive, self.report
        self.set_body(column(*parts, STRETCH, spacing=8))
        host.services.theme.changed.connect(self.refresh)
        host.session.collection_changed.connect(lambda: self._open(None))
        host.session.changed.connect(self._enable)

    def prepare_work(self) -> Callable[[], StudyOverview] | str:
        if (collection := self.host.collection) is None:
            return "Open a collection first."
        name, score = self._name, self._score
        return lambda: overview(Studies(collection), name, score)

    def present(self, outcome: StudyOverview) -> None:
        names, self._study, (methods, queries, *_) = outcome
        study = self._study
        self.receive.setVisible(study is None)
        self.controls.setVisible(study is not None)
        self.new.setVisible(study is None)
        self.report.setVisible(queries is not None)
        self.hint.setVisible(queries is None)
        if study is None:
            self.hint.setText(INTRODUCTION)
            return
        self.hint.setText(
            f"Make a search and add it as a query. The first {counted(study.depth, 'result')} "
            f"of each method ({', '.join(study.systems)}) go into its pool."
        )
        self.study_menu.offer(zip(names, names, strict=True), study.name)
        self.score_menu.offer(((f"{TITLES[name]} by query", name) for name in TITLES), self._score)
        self.score_menu.setVisible(methods is not None)
        unsettled = sum(query.unsettled for query in study.queries)
        self.settle.setText(
            f"Settle {counted(unsettled, 'difference')}" if unsettled else "Review the differences"
        )
        self.settle.setVisible(
            methods is not None and any(query.disputed for query in study.queries)
        )
        left = study.waiting
        self.judge.setText(f"Judge {counted(left)}" if left else "Review" if methods else "Judge")
        for table, rows, note in zip(outcome.tables, self.tables, self.notes, strict=True):
            rows.setVisible(table is not None)
            note.setVisible(bool(table and table.notes))
            if table:
                rows.fill(table.rows, table.header)
                note.setText(readable(" ".join(table.notes)))
        self._enable()

    def _enable(self) -> None:
        self.add.setEnabled(not self.host.search.is_empty)
        self.judge.setEnabled(bool(self._study and self._study.queries))

    def _open(self, name: str | None) -> None:
        self._name = name
        self.refresh()

    def _compare(self, score: str) -> None:
        self._score = score
        self.refresh()

    def _editor(self) -> Callable[[Callable[[Studies, Study], object]], None]:
        """A function that changes the study shown now, whichever is shown when it is called."""
        collection, study = self.host.collection, self._study

        def edit(change: Callable[[Studies, Study], object]) -> None:
            if collection and study:
                self.host.tasks.run(
                    "saved_work",
                    partial(change, Studies(collection), study),
                    lambda _: self.refresh(),
                )

        return edit

    def _new_study(self) -> None:
        if (collection := self.host.collection) is None:
            return
        name = named(QLineEdit(f"Study {self.study_menu.count() + 1}"), "Name")
        name.selectAll()
        depth = named(QSpinBox(minimum=1, maximum=MAX_DEPTH), "Results pooled")
        depth.setValue(20)
        setups = [*map(Setup, METHODS), Setup.of(self.host.search)]
        boxes = {setup: QCheckBox(str(setup)) for setup in dict.fromkeys(setups)}
        for setup in (Setup("auto"), Setup("prasad"), setups[-1]):
            boxes[setup].setChecked(True)

        def create() -> None:
            given = name.text(), [s for s, box in boxes.items() if box.isChecked()], depth.value()
            self.host.tasks.run(
                "saved_work",
                lambda: Studies(collection).create(*given),
                lambda s: self._open(s.name),
            )

        methods = column(label("Methods", "muted"), *boxes.values(), spacing=4)
        pooled = row(label("Results pooled from each method", "muted"), depth, STRETCH)
        Dialog(self, "New study", name, methods, pooled, verb="Create", then=create).open()

    def _add_query(self) -> None:
        search, edit = self.host.search, self._editor()
        name = named(
            QLineEdit(", ".join(search.text), placeholderText="What you are looking for"), "Name"
        )
        about = named(
            QLineEdit(placeholderText="What counts as relevant (optional)"), "Description"
        )

        def add() -> None:
            given = name.text(), search, about.text()
            edit(lambda studies, study: studies.add_query(study.name, *given))

        note = label("Assessors see both while they judge.", "muted")
        Dialog(self, "Add this search as a query", name, about, note, verb="Add", then=add).open()

    def _selected_query(self) -> StudyQuery | None:
        at = self.queries.currentIndex().row()
        if self._study and 0 <= at < len(self._study.queries):
            return self._study.queries[at]
        self.host.services.notify("Select a query in the table first.")
        return None

    def _describe_query(self) -> None:
        edit = self._editor()
        if query := self._selected_query():
            ask_text(
                self,
                f"Describe “{query.name}”",
                "What counts as relevant?",
                query.description,
                lambda text: edit(lambda studies, _: studies.describe(query, text)),
            )

    def _add_method(self) -> None:
        setup = Setup.of(self.host.search)
        self._editor()(lambda studies, study: studies.add_method(study.name, setup))

    def _remove_query(self) -> None:
        edit = self._editor()
        if (query := self._selected_query()) is None:
            return
        text = f"“{query.name}” has {counted(len(query.verdicts), 'judgement')}, which go with it."
        confirm(
            self,
            "Remove this query?",
            text,
            "Remove",
            lambda: edit(lambda studies, _: studies.remove_queries([query])),
        )

    def _delete(self) -> None:
        if study := self._study:
            judged, edit = sum(len(query.verdicts) for query in study.queries), self._editor()
            text = f"“{study.name}” has {counted(judged, 'judgement')}, which go with it."
            confirm(
                self,
                "Delete this study?",
                text,
                "Delete",
                lambda: edit(lambda studies, _: studies.delete(study.name)),
            )

    def _judge(self, to_settle: bool = False) -> None:
        host = self.host
        if not (collection := host.collection) or not (study := self._study):
            return

        def pooled() -> tuple[Studies, list[Case]]:
            studies = Studies(collection)
            return studies, studies.cases(studies.load(study.name), to_settle)

        def begin(found: tuple[Studies, list[Case]]) -> None:
            if not found[1]:
                host.services.notify("None of the pooled photos is in the collection any more.")
                return
            dialog = JudgingDialog(host, *found, self)
            # Queued behind the last verdict, so that the scores include it.
            dialog.finished.connect(
                lambda: host.tasks.run("saved_work", lambda: None, lambda _: self.refresh())
            )
            dialog.open()

        host.tasks.run("saved_work", pooled, begin)
