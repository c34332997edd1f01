"""The top of Explore: the collection's own groups, and colours, each a way into a search."""

from functools import partial

from PySide6.QtWidgets import QPushButton

from ....core.starting_points import StartingPoints
from ..state.navigation import Navigation
from ..state.session import Session
from ..state.view_content import View
from ..widgets.controls import button, frame, label, named, row
from ..widgets.services import Services
from .strip import Strip

SWATCHES = {
    "red": "#d63232", "orange": "#f08a24", "yellow": "#f2d024", "green": "#3fa648",
    "turquoise": "#27b8b0", "blue": "#2f62d9", "pink": "#ee6fb0", "bright": "#ffffff",
    "colourless": "#9a9a9a", "dark": "#111111",
}  # fmt: skip


class StartStrip(Strip):
    def __init__(self, services: Services, session: Session, navigation: Navigation) -> None:
        self._session, self._navigation = session, navigation
        self._starts = StartingPoints([], {})
        self.swatches: dict[str, QPushButton] = {}
        for name, colour in SWATCHES.items():
            title = f"Find {name} photos"
            swatch = named(button("", partial(self._start_from_colour, name), role="swatch"), title)
            swatch.setToolTip(title)
            swatch.setFixedSize(22, 22)
            swatch.setStyleSheet(f"QPushButton {{ background: {colour}; }}")
            self.swatches[name] = swatch
        self._colours = frame(row(label("Or a colour:", "muted"), *self.swatches.values(), 16))
        super().__init__(services, "Start from a group of similar photos", None)
        self.heading.insertWidget(self.heading.count() - 2, self._colours)
        self.grid.name_tips, self.grid.clicks_activate = False, True
        self.grid.note_of = lambda rank, tile: self._size(rank)
        self.grid.activated.connect(lambda rank: session.start(self._starts.groups[rank].examples))
        navigation.changed.connect(self._follow)

    def _size(self, rank: int) -> str:
        return f"≈ {self._starts.groups[rank].size:,}"

    def _start_from_colour(self, name: str) -> None:
        self._session.start(self._starts.colours[name])

    def _follow(self) -> None:
        starts = self._navigation.content.starts
        self.setVisible(self._navigation.view is View.EXPLORE and bool(starts and starts.groups))
        if starts and starts is not self._starts:
            self._starts = starts
            self.show_photos([group.examples[0] for group in starts.groups])
            self._colours.setVisible(bool(starts.colours))
            for name, swatch in self.swatches.items():
                swatch.setVisible(name in starts.colours)
