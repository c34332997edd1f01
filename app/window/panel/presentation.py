"""Presentation mode: the photos or one tab of the panel fill the window, in large type."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from ..widgets.controls import STRETCH, button, row
from .host import PanelHost
from .round_stepper import RoundStepper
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
        self._mark = button("Mark page", self._mark_page, role="flat")
        rounds = RoundStepper(session, role="flat")
        acts = (self._mark, text("refine", "Refine", primary=True), text("present", "Leave"))
        self.setLayout(
            row(*self.pages, STRETCH, rounds, STRETCH, *acts, margins=(8, 6, 8, 6), spacing=2)
        )
        self.setProperty("role", "toolbar")
        host.current.tiles_changed.connect(self._enable_marking)
        session.collection_changed.connect(lambda: self.is_on and self.toggle())
        self.hide()

    def toggle(self) -> None:
        self._slot.when_built(self._switch)

    def show_page(self, at: int) -> None:
        if not (self.is_on and (panel := self._slot.panel)):
            return
        for place, each in enumerate(self.pages):
            each.setChecked(place == at)
        self._host.services.toast.hide()
        self._show_photos(at == 0)
        self._slot.setVisible(at > 0)
        if at:
            panel.tabs.setCurrentIndex(at - 1)
        else:
            self._host.current.focus_wanted.emit()

    def _show_photos(self, shown: bool) -> None:
        # The splitter gives a hidden widget no width. The grid must keep the page Evaluate scores.
        if layout := self._photos.layout():
            layout.setEnabled(shown)
        self._photos.setVisible(shown)

    def _switch(self) -> None:
        assert self._slot.panel
        self.is_on = on = not self.is_on
        self.setVisible(on)
        for part in self._chrome:
            part.setVisible(not on)
        self._slot.panel.show_only_the_tab(on)
        self._host.services.theme.enlarge(on)
        self._show_photos(True)
        if on:
            self.show_page(0)
        else:
            self._slot.open_beside()
        self._host.actions.refresh()
        self._enable_marking()

    def _mark_page(self) -> None:
        if panel := self._slot.panel:
            panel.evaluate.view.mark_page()

    def _enable_marking(self) -> None:
        if panel := self._slot.panel:
            self._mark.setEnabled(panel.notes.label is not None)
