"""The liked or the unliked examples in the sidebar, where they can be flipped or removed."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QFocusEvent
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from ....core import Photo
from ..grid.geometry import GAP
from ..grid.interactive_grid import InteractiveGrid
from ..grid.tile_painter import TileButton
from ..state.current_photos import CurrentPhotos
from ..state.following import liked_box_on
from ..state.paging import PhotoOrPicture
from ..state.search_state import Markable
from ..state.session import Session
from ..widgets.actions import Actions
from ..widgets.controls import (
    STRETCH,
    ElidedLabel,
    button,
    clear,
    column,
    frame,
    icon_button,
    label,
    row,
)
from ..widgets.services import Services

TILE, COLUMNS = 48, 4  # They fill the sidebar's width exactly.
MOST_ROWS = {True: 2, False: 1}  # The others are a click away, in the large grid.
BUTTONS = (TileButton("flip", "Move to the other side  (F)", 0), TileButton("close", "Remove", -1))
# A menu or a dialog still acts on what had the focus before it.
BRIEF_ABSENCES = (
    Qt.FocusReason.PopupFocusReason,
    Qt.FocusReason.MenuBarFocusReason,
    Qt.FocusReason.ActiveWindowFocusReason,
)
EMPTY = {True: "Click + on a photo, or drop\nor paste a picture.", False: "Click − on a photo."}


class ExampleGrid(InteractiveGrid):
    focus_changed = Signal(bool)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit(True)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in BRIEF_ABSENCES:
            self.focus_changed.emit(False)


class ExampleStrip(QFrame):
    def __init__(
        self,
        services: Services,
        session: Session,
        current: CurrentPhotos,
        actions: Actions,
        liked: bool,
    ) -> None:
        super().__init__()
        self._services, self._session, self.liked = services, session, liked
        self._examples: tuple[PhotoOrPicture, ...] = ()
        self._phrases: tuple[str, ...] = ()
        title = "More like" if liked else "Less like"
        self._count = button("", actions["examples"].trigger, role="link")
        self._empty = label(EMPTY[liked], "muted")
        self._chips = column(spacing=4)
        self.grid = grid = ExampleGrid(services, title, TILE)
        grid.buttons = BUTTONS
        if liked:
            grid.part_of = session.part_of
        grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        grid.pressed.connect(lambda name, rank: self._apply(name, [self._examples[rank]]))
        grid.activated.connect(lambda rank: current.view(grid.photos.tiles, rank))
        grid.focus_changed.connect(lambda has: current.focus_examples(grid.photos if has else None))
        grid.photos.tiles_changed.connect(current.changed)
        actions.bind_keys("grid", grid)
        grid.addAction(actions["refine"])
        menu = QMenu(self)
        menu.addActions(list(actions.bind_keys("examples", self).values()))
        grid.menu_wanted.connect(menu.popup)
        heading = row(label(title, "heading"), STRETCH, self._count)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setLayout(
            column(heading, self._chips, grid, self._empty, margins=(8, 0, 8, 0), spacing=4)
        )
        session.changed.connect(self._present)
        session.results_changed.connect(grid.refresh)
        self._present()

    def _present(self) -> None:
        search = self._session.search
        examples = (search.like if self.liked else search.unlike)[::-1]  # The newest stays in view.
        if self.liked:  # A box on a liked photo shows as that photo's outline.
            redrawn = {liked_box_on(e, search) for e in examples if isinstance(e, Photo)}
            examples = tuple(each for each in examples if each not in redrawn)
        phrases = search.text if self.liked else search.unlike_text
        # By identity: an equal photo may have been moved or edited since.
        if [*map(id, examples)] != [*map(id, self._examples)]:
            self._examples, cursor = examples, self.grid.photos.cursor
            self.grid.show_photos(examples)
            if cursor is not None and examples and self.grid.hasFocus():
                self.grid.photos.pick(min(cursor, len(examples) - 1))
        if phrases != self._phrases:
            self._phrases = phrases
            clear(self._chips)
            for phrase in phrases:
                self._chips.addWidget(self._chip(phrase))
        rows = min(-(-len(examples) // COLUMNS), MOST_ROWS[self.liked])
        self.grid.setFixedHeight(rows * (TILE + GAP))
        self.grid.setVisible(bool(examples))
        self._empty.setVisible(not examples and not phrases)
        self._count.setText(f"Show all {len(examples):,}")
        self._count.setVisible(len(examples) > rows * COLUMNS)

    def _chip(self, phrase: str) -> QFrame:
        text = ElidedLabel()
        text.setText(f"“{phrase}”")
        layout = row(text, STRETCH, margins=(9, 0, 0, 0), spacing=0)
        chip = frame(layout, "chip")
        for name, title in [("flip", "Move to the other side"), ("close", "Remove")]:
            action = QAction(title, chip)
            action.triggered.connect(partial(self._apply, name, [phrase]))
            self._services.theme.decorate(action, name)
            layout.addWidget(icon_button(action))
        return chip

    def apply_to_selection(self, name: str) -> None:
        """Do to the selected examples what the tile button with this name does."""
        self._apply(
            name, [e for rank, e in enumerate(self._examples) if rank in self.grid.photos.selection]
        )

    def _apply(self, name: str, examples: list[Markable]) -> None:
        mark = not self.liked if name == "flip" else None
        search = self._session.search
        boxes = (liked_box_on(each, search) for each in examples if isinstance(each, Photo))
        gone = dict.fromkeys(filter(None, boxes) if self.liked else ())
        self._session.mark([*gone.items(), *((example, mark) for example in examples)])
