"""One end of the filter's dates: a field to type a day in, and a calendar."""

from collections.abc import Callable
from datetime import date

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QCalendarWidget, QCheckBox, QLineEdit, QMenu, QWidget, QWidgetAction

from ..widgets.controls import menu_button, named, row


class DateLimit(QWidget):
    """Not a QDateEdit, which garbles a date that is typed in full."""

    def __init__(self, name: str, changed: Callable[[], object]) -> None:
        super().__init__()
        self._changed = changed
        self.on = named(QCheckBox(), f"Limit: {name}")
        self.field = named(QLineEdit(placeholderText="Year-month-day"), name)
        self.calendar, menu = named(QCalendarWidget(), f"Calendar: {name}"), QMenu(self)
        self.calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(self.calendar)
        menu.addAction(holder)
        self._choose = named(menu_button("Pick", menu), f"Pick a day: {name}")
        self.on.clicked.connect(lambda: changed())
        self.field.editingFinished.connect(self._read_field)
        for picked in (self.calendar.clicked, self.calendar.activated):
            picked.connect(lambda _: (menu.close(), changed()))
        layout = row(self.on, self.field, self._choose)
        layout.setStretchFactor(self.field, 1)
        self.setLayout(layout)

    @property
    def value(self) -> date | None:
        day = self.calendar.selectedDate()
        return date(day.year(), day.month(), day.day()) if self.on.isChecked() else None

    def present(self, value: date | None, otherwise: QDate) -> None:
        self.on.setChecked(value is not None)
        self.field.setEnabled(value is not None)
        self._choose.setEnabled(value is not None)
        day = QDate(value.year, value.month, value.day) if value else otherwise
        self.calendar.setSelectedDate(day)
        if not self.field.isModified():
            self._show_day()

    def _read_field(self) -> None:
        """Text that is no date gives way to the last one."""
        self.calendar.setSelectedDate(QDate.fromString(self.field.text().strip(), "yyyy-M-d"))
        self._show_day()
        self._changed()

    def _show_day(self) -> None:
        self.field.setText(self.calendar.selectedDate().toString(Qt.DateFormat.ISODate))
