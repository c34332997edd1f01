"""The pop-up that narrows every view by folder, date, album, keyword, rating and kind."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QDate, QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QGridLayout, QWidget

from ....core import Collection, Filter, MorelikeError
from ..state.session import Session
from ..support.tasks import Tasks
from ..widgets import dialogs
from ..widgets.controls import STRETCH, button, caption, clear, column, label, row, shortened
from .date_limit import DateLimit

SHAPES = {None: "Any", "landscape": "Landscape", "portrait": "Portrait", "square": "Square"}
RATINGS = {None: "Any", **{n: "★" * n + " or more" * (n < 5) for n in range(1, 6)}}


class FilterChoices(NamedTuple):
    types: dict[str, int]
    months: list[tuple[int, int]]
    albums: list[str]
    keywords: list[str]


def count_conditions(where: Filter) -> int:
    return sum(map(bool, vars(where).values())) - bool(where.after and where.before)


def read_choices(collection: Collection, where: Filter) -> FilterChoices:
    """Each type's count is how many tiles there would be with that type alone."""
    counts = dict.fromkeys(collection.formats(), 0)
    with suppress(MorelikeError):  # The filter's folder is not in the collection.
        for name in counts:
            counts[name] = collection.count(replace(where, formats=frozenset([name])), stacked=True)
    keywords = sorted(collection.keywords(), key=str.casefold)
    return FilterChoices(
        counts, sorted(collection.months()), collection.work.albums.names(), keywords
    )


class Choice(QComboBox):
    """Each entry stands for some fields of the filter."""

    def __init__(self, name: str, choose: Callable[..., None]) -> None:
        super().__init__()
        self._entries: list[dict[str, Any]] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda index: choose(**self._entries[index]))

    def offer(self, entries: list[tuple[str, dict[str, Any]]]) -> None:
        if [fields for _, fields in entries] != self._entries:
            self.clear()
            self.addItems([title for title, _ in entries])
            self._entries = [fields for _, fields in entries]

    def present(self, where: Filter) -> None:
        fitting = (n for n, each in enumerate(self._entries) if each.items() <= vars(where).items())
        self.setCurrentIndex(next(fitting, -1))


class FilterPopup(QFrame):
    def __init__(self, tasks: Tasks, session: Session, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._tasks, self._session, self._owner = tasks, session, parent
        self._presenting = False
        self._span = (QDate.currentDate(), QDate.currentDate())
        self.folder = button("", self._choose_folder)
        self._any_folder = button("Any", lambda: self._set(folder=None), role="flat")
        self.after, self.before = (DateLimit(name, self._read_dates) for name in ("From", "Until"))
        self.album, self.keyword, self.rating, self.shape = self._choices = [
            Choice(name, self._set) for name in ("Album", "Keyword", "Rating", "Orientation")
        ]
        self.rating.offer([(title, {"rating": key}) for key, title in RATINGS.items()])
        self.shape.offer([(title, {"orientation": key}) for key, title in SHAPES.items()])
        self.types: dict[str, QCheckBox] = {}
        self._type_grid = QGridLayout()
        form = QGridLayout()
        form.setSpacing(12)
        folder = row(self.folder, self._any_folder)
        folder.setStretchFactor(self.folder, 1)
        fields = {"Folder": folder, "From": row(self.after), "Until": row(self.before)}
        fields |= {each.accessibleName(): row(each) for each in self._choices}
        for line, (title, field) in enumerate([*fields.items(), ("File type", self._type_grid)]):
            form.addWidget(label(title), line, 0)
            form.addLayout(field, line, 1)
        form.setColumnStretch(1, 1)
        reset = button("Clear", lambda: session.adjust(where=None), role="flat")
        ending = row(reset, STRETCH, button("Done", self.hide, primary=True))
        self.setLayout(column(form, ending, margins=(16, 16, 16, 14), spacing=14))
        self.setProperty("role", "popup")
        self.setMinimumWidth(360)
        session.changed.connect(self._present)
        session.changed.connect(self._recount)

    def open_at(self, corner: QPoint) -> None:
        self.move(corner)
        self.show()
        self._present()
        self.folder.setFocus()
        self._recount()

    def _recount(self) -> None:
        if self.isVisible() and (collection := self._session.collection):
            read = partial(read_choices, collection, self._session.where)
            self._tasks.run("background", read, self._offer, key=self)

    def _offer(self, choices: FilterChoices) -> None:
        counts, months, albums, keywords = choices
        anywhere = {"album": None, "not_album": None}
        sides = (("In", "album"), ("Not in", "not_album"))
        named_albums = [(f"{s} “{a}”", anywhere | {key: a}) for s, key in sides for a in albums]
        self.album.offer([("Any", anywhere), *named_albums])
        self.keyword.offer([(word or "Any", {"keyword": word}) for word in (None, *keywords)])
        if months:
            self._span = (QDate(*months[0], 1), QDate(*months[-1], 1).addMonths(1).addDays(-1))
        names = dict.fromkeys([*counts, *sorted(self._session.where.formats)])
        if list(names) != list(self.types):
            self._list_types(list(names))
        for name, box in self.types.items():
            box.setText(f"{name.upper()} ({counts.get(name, 0):,})")
        self._present()

    def _list_types(self, names: list[str]) -> None:
        clear(self._type_grid)
        self.types = {name: QCheckBox() for name in names}
        previous: QWidget = self.shape
        for index, box in enumerate(self.types.values()):
            box.clicked.connect(self._read_types)
            self._type_grid.addWidget(box, *divmod(index, 2))
            self.setTabOrder(previous, box)
            previous = box

    def _present(self) -> None:
        if not self.isVisible():
            return
        where, self._presenting = self._session.where, True
        name = where.folder.name if where.folder else "Any folder…"
        self.folder.setText(caption(shortened(name, self, 180)))
        self._any_folder.setVisible(where.folder is not None)
        self.after.present(where.after, self._span[0])
        self.before.present(where.before, self._span[1])
        for each in self._choices:
            each.present(where)
        for kind, box in self.types.items():
            box.setChecked(kind in where.formats)
        self._presenting = False

    def _set(self, **fields: Any) -> None:
        if not self._presenting:
            self._session.adjust(where=replace(self._session.where, **fields) or None)

    def _read_dates(self) -> None:
        self._set(after=self.after.value, before=self.before.value)

    def _read_types(self) -> None:
        self._set(formats=frozenset(name for name, box in self.types.items() if box.isChecked()))

    def _choose_folder(self) -> None:
        self.hide()
        start = self._session.where.folder or self._session.info.roots[0]
        dialogs.choose_folder(
            self._owner, "Show only photos in", lambda path: self._set(folder=path), start
        )
