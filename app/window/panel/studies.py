"""The Judge tab: studies that compare methods by the user's judgements, without labels."""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QSpinBox, QWidget

from ....core.evaluation.setups import Setup
from ....core.evaluation.studies import MAX_DEPTH, Case, Studies, Study
from ....core.evaluation.study_reports import (
    export_study,
    method_table,
    progress_table,
    query_table,
)
from ....core.evaluation.tables import Table
from ....core.methods import METHODS
from ....core.text import counted, readable
from ..widgets.controls import STRETCH, button, column, label, menu_button, named, row
from ..widgets.dialogs import Dialog, ask_text, choose_folder, confirm
from .async_view import AsyncView
from .controls import ChoiceMenu, CompactTable
from .host import PanelHost
from .judging_dialog import JudgingDialog

INTRODUCTION = (
    "Compare methods without labels. A study pools their best results for your queries, and you "
    "judge the photos without knowing which method found them."
)
Pair = tuple[str, str]


class StudyOverview(NamedTuple):
    names: list[str]
    study: Study | None
    pair: Pair | None = None
    methods: Table | None = None
    queries: Table | None = None


def overview(studies: Studies, name: str | None, pair: Pair | None) -> StudyOverview:
    if not (names := studies.names()):
        return StudyOverview(names, None)
    study = studies.load(name if name in names else names[-1])
    if not study.queries:
        return StudyOverview(names, study)
    if study.waiting:
        return StudyOverview(names, study, queries=progress_table(study))
    pairs = list(combinations(study.methods, 2))
    pair = pair if pair in pairs else next(iter(pairs), None)
    return StudyOverview(names, study, pair, method_table(study), query_table(study, pair))


class StudiesTab(AsyncView[StudyOverview]):
    def __init__(self, host: PanelHost) -> None:
        super().__init__(host)
        self._name: str | None = None
        self._pair: Pair | None = None
        self._study: Study | None = None
        self.study_menu = ChoiceMenu("Study", self._open)
        self.pair_menu = ChoiceMenu("Methods to compare", self._compare)
        self.new = button("New study…", self._new_study)
        self.add = button("Add this search…", self._add_query)
        self.judge = button("Judge", self._judge, primary=True)
        self.hint = label(role="muted", wrap=True)
        self.methods, self.queries = (
            CompactTable("Scores by method", 8),
            CompactTable("Scores by query", 6),
        )
        self.notes = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self.commands = QMenu(self)
        self.commands.addAction("New study…", self._new_study)
        self.commands.addAction("Add the method set above", self._add_method)
        self.commands.addAction("Remove the selected query…", self._remove_query)
        self.commands.addAction("Export qrels and CSV…", self._export)
        self.commands.addAction("Delete this study…", self._delete)

        top = row(self.study_menu, menu_button("Study", self.commands, ""))
        top.setStretch(0, 1)
        self.controls, self.report = QWidget(), QWidget()
        self.controls.setLayout(column(top, row(self.add, self.judge)))
        self.report.setLayout(
            column(self.methods, self.notes[0], 4, self.pair_menu, self.queries, self.notes[1])
        )
        self.set_body(column(self.controls, self.hint, self.new, self.report, STRETCH, spacing=8))
        host.session.collection_changed.connect(lambda: self._open(None))
        host.session.changed.connect(self._enable)

    def prepare_work(self) -> Callable[[], StudyOverview] | str:
        if (collection := self.host.collection) is None:
            return "Open a collection first."
        name, pair = self._name, self._pair
        return lambda: overview(Studies(collection), name, pair)

    def present(self, outcome: StudyOverview) -> None:
        names, self._study, pair, methods, queries = outcome
        study = self._study
        self.controls.setVisible(study is not None)
        self.new.setVisible(study is None)
        self.report.setVisible(queries is not None)
        self.hint.setVisible(queries is None)
        if study is None:
            self.hint.setText(INTRODUCTION)
            return
        self.hint.setText(
            f"Make a search and add it as a query. The first {counted(study.depth, 'result')} "
            f"of each method ({', '.join(study.methods)}) go into its pool."
        )
        self.study_menu.offer(zip(names, names, strict=True), study.name)
        pairs = list(combinations(study.methods, 2))
        self.pair_menu.offer(((f"{a} against {b}", (a, b)) for a, b in pairs), pair)
        self.pair_menu.setVisible(methods is not None and len(pairs) > 1)
        left = study.waiting
        self.judge.setText(f"Judge {counted(left)}" if left else "Review" if methods else "Judge")
        tables = zip((methods, queries), (self.methods, self.queries), self.notes, strict=True)
        for table, rows, note in tables:
            rows.setVisible(table is not None)
            note.setVisible(table is not None)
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

    def _compare(self, pair: Pair) -> None:
        self._pair = pair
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
        ask_text(
            self,
            "Add this search as a query",
            "What are you looking for? You will see this name while you judge.",
            ", ".join(search.text),
            lambda name: edit(lambda studies, study: studies.add_query(study.name, name, search)),
        )

    def _add_method(self) -> None:
        setup = Setup.of(self.host.search)
        self._editor()(lambda studies, study: studies.add_method(study.name, setup))

    def _remove_query(self) -> None:
        at, edit = self.queries.currentIndex().row(), self._editor()
        if not self._study or not 0 <= at < len(self._study.queries):
            self.host.services.notify("Select a query in the table first.")
            return
        query = self._study.queries[at]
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

    def _export(self) -> None:
        host = self.host
        if (collection := host.collection) and (study := self._study):
            what = "the judgements so far, without scores, " if study.waiting else ""
            choose_folder(
                self,
                "Export the study into",
                lambda folder: host.tasks.run(
                    "saved_work",
                    lambda: export_study(Studies(collection), study.name, folder),
                    lambda made: host.services.notify(f"Exported {what}to {made}"),
                    lasting=True,
                ),
            )

    def _judge(self) -> None:
        host = self.host
        if not (collection := host.collection) or not (study := self._study):
            return

        def pooled() -> tuple[Studies, list[Case]]:
            studies = Studies(collection)
            return studies, studies.cases(studies.load(study.name))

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
