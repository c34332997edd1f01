"""The tree of years and months, or of folders, beside the browsing views."""

import calendar
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ....core import Collection, Filter
from ....core.text import readable
from ..state.view_content import View
from ..support.tasks import Tasks
from ..widgets.controls import tooltip

ROWS_AT_ONCE = 200


@dataclass
class Branch:
    title: str
    scope: Filter
    count: int = 0
    children: list["Branch"] = field(default_factory=list)


def date_branches(collection: Collection, where: Filter) -> list[Branch]:
    counts = collection.stacks_by_date(where)
    years: dict[int, Branch] = {}
    for year, month in sorted((key for key in counts if len(key) == 2), reverse=True):
        whole = Filter(after=date(year, 1, 1), before=date(year, 12, 31))
        branch = years.setdefault(year, Branch(str(year), whole, counts[year,]))
        last = date(year, month, calendar.monthrange(year, month)[1])
        scope = Filter(after=last.replace(day=1), before=last)
        branch.children.append(Branch(calendar.month_name[month], scope, counts[year, month]))
    return [Branch("All dates", Filter(), counts.get((), 0), [*years.values()])]


def folder_branches(collection: Collection, where: Filter) -> list[Branch]:
    counts = collection.stacks_by_folder(where)
    top = Branch("All folders", Filter(), counts.get(None, 0))
    branches = {
        root: Branch(root.name or str(root), Filter(root), counts.get(root, 0))
        for root in collection.roots
    }
    top.children = list(branches.values())
    for folder in sorted(filter(None, counts), key=lambda path: str(path).casefold()):
        if folder not in branches and folder.parent in branches:
            branches[folder] = Branch(folder.name, Filter(folder), counts[folder])
            branches[folder.parent].children.append(branches[folder])
    if len(top.children) == 1:
        top.children = top.children[0].children
    return [top]


class BranchItem(QTreeWidgetItem):
    def __init__(self, branch: Branch) -> None:
        super().__init__([readable(branch.title), f"{branch.count:,}"])
        self.branch = branch
        self.filled = False
        self.setToolTip(0, tooltip(branch.title))
        self.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if branch.children:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class BrowseTree(QTreeWidget):
    """Rows are made only as branches open, a few at a time."""

    chosen = Signal(object)

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks = tasks
        self._shown: tuple[Collection, View, Filter] | None = None
        self._scope = Filter()
        self._rows_to_add: deque[tuple[QTreeWidgetItem, Sequence[Branch]]] = deque()
        self.setProperty("role", "quiet")
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setRootIsDecorated(False)
        self.setIndentation(16)
        self.setFixedWidth(210)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemExpanded.connect(self._open)
        self.currentItemChanged.connect(self._choose)

    def show_for(self, collection: Collection, view: View, where: Filter, scope: Filter) -> None:
        self._scope = scope
        if self._shown != (collection, view, where):
            self._shown = (collection, view, where)
            if self.accessibleName() != view.value:  # A click on a month must not narrow Folders.
                self._empty()
            self.setAccessibleName(view.value)
            read = partial(date_branches if view is View.DATES else folder_branches, collection)
            self._tasks.run(
                "background", lambda: read(where), self._fill, lambda _: self._empty(), key=self
            )

    def mark_outdated(self) -> None:
        self._shown = None

    def _empty(self) -> None:
        self.blockSignals(True)  # Clearing moves the current row, which the user did not choose.
        self.clear()
        self.blockSignals(False)
        self._rows_to_add.clear()

    def _fill(self, branches: list[Branch]) -> None:
        self._empty()
        width = self.fontMetrics().horizontalAdvance(f"{branches[0].count:,}")
        self.setColumnWidth(1, width + 20)
        self._add(self.invisibleRootItem(), branches)

    def _open(self, row: BranchItem) -> None:
        if not row.filled:
            row.filled = True
            self._add(row, row.branch.children)

    def _add(self, parent: QTreeWidgetItem, branches: Sequence[Branch]) -> None:
        rows = [BranchItem(branch) for branch in branches[:ROWS_AT_ONCE]]
        parent.addChildren(rows)
        for row in rows:
            scope = row.branch.scope
            if scope == self._scope:
                self.setCurrentItem(row)
            if not scope or len(rows) == 1 or _holds(scope, self._scope):
                row.setExpanded(True)
        if rest := branches[ROWS_AT_ONCE:]:
            self._rows_to_add.append((parent, rest))
            self._tasks.post(self._add_more)

    def _add_more(self) -> None:
        if self._rows_to_add:
            self._add(*self._rows_to_add.popleft())

    def _choose(self, row: BranchItem | None) -> None:
        if row is not None:
            self.chosen.emit(row.branch.scope)


def _holds(outer: Filter, inner: Filter) -> bool:
    if outer.folder and inner.folder:
        return outer.folder in inner.folder.parents
    return bool(outer.after and inner.after and outer.after.year == inner.after.year)
