"""A titled row of photos above the grid, which shows one row at a time."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from ..grid.geometry import GAP
from ..grid.interactive_grid import InteractiveGrid
from ..grid.tile_painter import TilePainter
from ..state.current_photos import PhotoList
from ..state.paging import Tile, TileSource
from ..widgets.controls import ElidedLabel, LayoutItem, button, column, label, row
from ..widgets.services import Services

LOW, HIGH, TALL_WINDOW = 104, 136, 800
ASKING = "#f0a020"  # Unlike a selection, which the keys for marks act on.


class StripGrid(InteractiveGrid):
    """It takes no focus, so its cursor shows always."""

    def decorate(self, painter: TilePainter, rank: int, tile: Tile, rect: QRect) -> None:
        super().decorate(painter, rank, tile, rect)
        if rank == self.photos.cursor:
            painter.outline(rect, self.services.theme.colours.window, 2, inset=4)
            painter.outline(rect, ASKING, 4)


class Strip(QFrame):
    def __init__(
        self, services: Services, title: str, photos: PhotoList | None, *parts: LayoutItem
    ) -> None:
        super().__init__()
        self.grid = grid = StripGrid(services, title, LOW, photos, "strip")
        grid.margin = 12
        grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        grid.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.title, self.advice = label(title, "heading"), ElidedLabel("muted")
        shown = grid.photos
        self._previous = button("‹", lambda: self._show_row(shown.visible.start - 1), role="link")
        self._more = button("", lambda: self._show_row(shown.visible.stop), role="link")
        self.heading = row(self.title, 4, *parts, 4, self.advice, self._previous, self._more)
        self.heading.setContentsMargins(14, 0, 12, 0)
        self.heading.setStretchFactor(self.advice, 1)
        self.setLayout(column(self.heading, grid, margins=(0, 4, 0, 6), spacing=4))
        self.setProperty("role", "toolbar")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        grid.photos.changed.connect(self.present)
        self.hide()

    def show_photos(self, source: TileSource) -> None:
        height = HIGH if self.window().height() >= TALL_WINDOW else LOW
        self.grid.setFixedHeight(height + GAP)
        self.grid.set_tile_size(height)
        self.grid.show_photos(source)

    def present(self) -> None:
        photos = self.grid.photos
        later = len(photos.tiles) - photos.visible.stop
        self._more.setText(f"{later:,} more ›" if later > 0 else "‹ Back to the first")
        self._previous.setVisible(photos.visible.start > 0 and later > 0)
        self._more.setVisible(len(photos.visible) < len(photos.tiles))

    def _show_row(self, rank: int) -> None:
        photos, layout = self.grid.photos, self.grid.arrangement
        rank = layout.row_at(layout.rect(rank % layout.count).top()).start
        if photos.cursor is not None:
            photos.set_cursor(rank)
        self.grid.reveal(rank)
