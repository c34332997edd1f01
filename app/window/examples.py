"""The liked or the unliked examples, always in view, where they can be flipped or removed."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from .layout import GAP
from .pages import Shown
from .picking import PickingGrid
from .services import Services
from .session import Marked, Session
from .tiles import TileButton
from .widgets import STRETCH, ElidedLabel, clear, column, frame, icon_button, label, row

TILE = 62
MOST_ROWS = 5
BUTTONS = (TileButton("flip", "Move to the other side  (F)", 0), TileButton("close", "Remove", -1))
EMPTY = {True: "Like a photo (L), or drop\nor paste a picture.", False: "Unlike a photo (U)."}


class Strip(PickingGrid):
    def sizeHint(self) -> QSize:
        return self.maximumSize().boundedTo(QSize(3 * TILE, MOST_ROWS * (TILE + GAP)))


class Examples(QFrame):
    opened = Signal(object, int)

    def __init__(self, services: Services, session: Session, liked: bool) -> None:
        super().__init__()
        self._services, self._session, self.liked = services, session, liked
        self._examples: tuple[Shown, ...] = ()
        self._phrases: tuple[str, ...] = ()
        title = "More like" if liked else "Less like"
        self._count, self._empty = label(role="muted"), label(EMPTY[liked], "muted")
        self._chips = column(spacing=4)
        self.grid = grid = Strip(services, title, TILE)
        grid.buttons = BUTTONS
        grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        grid.setMinimumHeight(TILE)
        grid.pressed.connect(lambda name, rank: self._apply(name, [self._examples[rank]]))
        grid.activated.connect(lambda rank: self.opened.emit(grid.pages, rank))
        menu = QMenu(self)
        for text, keys, name in [
            ("Move to the other side", ["F"], "flip"),
            ("Remove", ["Del", "Backspace"], "close"),
        ]:
            action = menu.addAction(text, partial(self._apply_to_selection, name))
            action.setShortcuts([QKeySequence(key) for key in keys])
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            grid.addAction(action)
        grid.menu_wanted.connect(menu.popup)
        heading = row(label(title, "heading"), STRETCH, self._count, margins=(0, 0, 12, 0))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setLayout(column(heading, self._chips, grid, self._empty, margins=(8, 0, 0, 0)))
        session.changed.connect(self._present)
        self._present()

    def _present(self) -> None:
        search = self._session.search
        examples = (search.like if self.liked else search.unlike)[::-1]  # The newest stays in view.
        phrases = search.text if self.liked else search.unlike_text
        # By identity: an equal photo may have been moved or edited since.
        if [*map(id, examples)] != [*map(id, self._examples)]:
            self._examples, cursor = examples, self.grid.current
            self.grid.show_photos(examples)
            if cursor is not None and examples and self.grid.hasFocus():
                self.grid.pick(min(cursor, len(examples) - 1))
        if phrases != self._phrases:
            self._phrases = phrases
            clear(self._chips)
            for phrase in phrases:
                self._chips.addWidget(self._chip(phrase))
        rows = -(-len(examples) // 3)
        self.grid.setMaximumHeight(max(1, rows) * (TILE + GAP))
        self.grid.setVisible(bool(examples))
        self._empty.setVisible(not examples and not phrases)
        self._count.setText(f"{len(examples):,}" if examples else "")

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

    def _apply_to_selection(self, name: str) -> None:
        self._apply(
            name, [e for rank, e in enumerate(self._examples) if rank in self.grid.selection]
        )

    def _apply(self, name: str, examples: list[Marked]) -> None:
        mark = not self.liked if name == "flip" else None
        self._session.mark((example, mark) for example in examples)
