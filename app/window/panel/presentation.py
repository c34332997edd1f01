"""Presentation mode: the photos or one tab of the panel fill the window, in large type."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFrame, QWidget

from ..widgets.controls import STRETCH, button, label, row
from .host import PanelHost
from .slot import PanelSlot

PAGES = ("Photos", "Why", "Map", "Compare", "Evaluate", "Judge")


class Presentation(QFrame):
    """It is the bar at the top. `chrome` is all that it hides."""

    def __init__(
        self, host: PanelHost, slot: PanelSlot, photos: QWidget, chrome: Sequence[QWidget]
    ) -> None:
        super().__init__()
        self._host, self._slot, self._photos, self._chrome = host, slot, photos, chrome
        self.is_on = False
        self.pages = [
            button(name, partial(self.show_page, at), role="flat") for at, name in enumerate(PAGES)
        ]
        for each in self.pages:
            each.setCheckable(True)
        session, text = host.session, host.actions.text_button
        self._round = label()
        self._earlier, self._later = (
            button(arrow, lambda by=by: session.go_to_round(host.state.index + by), role="flat")
            for arrow, by in (("←", -1), ("→", 1))
        )
        self._mark = button("Mark page", self._mark_page, role="flat")
        rounds = (self._earlier, self._round, self._later)
        acts = (self._mark, text("refine", "Refine", primary=True), text("present", "Leave"))
        self.setLayout(
            row(*self.pages, STRETCH, *rounds, STRETCH, *acts, margins=(8, 6, 8, 6), spacing=2)
        )
        self.setProperty("role", "toolbar")
        for signal in (session.changed, host.current.tiles_changed):
            signal.connect(self._follow)
        session.collection_changed.connect(lambda: self.is_on and self.toggle())
        self.hide()

    def toggle(self) -> None:
        self._slot.when_built(self._switch)

    def show_page(self, at: int) -> None:
        if not (self.is_on and (panel := self._slot.panel)):
            return
        for place, each in enumerate(self.pages):
            each.setChecked(place == at)
        # Hidden, the photos keep their size, and so their page, which Evaluate scores.
        self._photos.setMinimumSize(self._photos.size() if at else QSize(0, 0))
        self._host.services.toast.hide()
        self._photos.setVisible(at == 0)
        self._slot.setVisible(at > 0)
        if at:
            panel.tabs.setCurrentIndex(at - 1)
        else:
            self._host.current.focus_wanted.emit()

    def _switch(self) -> None:
        assert self._slot.panel
        self.is_on = on = not self.is_on
        self.setVisible(on)
        for part in self._chrome:
            part.setVisible(not on)
        self._slot.panel.show_only_the_tab(on)
        self._host.services.theme.enlarge(on)
        self._photos.setMinimumSize(0, 0)
        self._photos.show()
        self.show_page(0) if on else self._slot.open_beside()
        self._host.actions.refresh()
        self._follow()

    def _mark_page(self) -> None:
        if panel := self._slot.panel:
            panel.evaluate.view.mark_page()

    def _follow(self) -> None:
        state, panel = self._host.state, self._slot.panel
        if self.is_on and panel:
            self._round.setText(f"Round {state.round_number}" if state.rounds else "")
            self._earlier.setEnabled(state.index > 0)
            self._later.setEnabled(state.index < len(state.rounds) - 1)
            self._mark.setEnabled(panel.notes.label is not None)
