"""“Do these belong?”: a row of the photos whose marks would settle the most."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from ..grid.geometry import GAP
from ..grid.interactive_grid import InteractiveGrid
from ..grid.tile_painter import LESS, MORE, TilePainter
from ..state.current_photos import CurrentPhotos
from ..state.paging import Tile
from ..state.questions import Questions
from ..state.session import Session
from ..widgets.actions import Actions
from ..widgets.controls import ElidedLabel, button, column, label, row
from ..widgets.services import Services

LOW, HIGH, TALL_WINDOW = 104, 136, 800
SECOND_LOOK = "A second look: your other marks speak against this one’s."


class QuestionGrid(InteractiveGrid):
    def decorate(self, brush: TilePainter, rank: int, tile: Tile, rect: QRect) -> None:
        super().decorate(brush, rank, tile, rect)
        if rank == self.photos.cursor:
            brush.selected(rect)


class QuestionStrip(QFrame):
    def __init__(
        self,
        services: Services,
        session: Session,
        current: CurrentPhotos,
        questions: Questions,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._session, self._questions = session, questions
        self.grid = grid = QuestionGrid(services, "Do these belong?", LOW, questions, "strip")
        grid.mark_of, grid.buttons, grid.margin = session.mark_of, (MORE, LESS), 12
        grid.note_of = lambda rank, tile: "Sure?" * (rank < len(questions.second_looks))
        grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        grid.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Its keys work wherever the photos have it.
        grid.pressed.connect(self._press)
        grid.activated.connect(lambda rank: current.view(questions.tiles, rank))
        self.advice = ElidedLabel("muted")
        self._more = button("", self._show_next_row, role="link")
        text = actions.text_button
        answers = (text("yes", "Yes (Y)"), text("no", "No (N)"), text("enlarge", "Larger (Q)"))
        line = row(label("Do these belong?", "heading"), 4, *answers, 4, self.advice, self._more)
        line.setContentsMargins(14, 0, 12, 0)
        line.setStretchFactor(self.advice, 1)
        self.setLayout(column(line, grid, margins=(0, 4, 0, 6), spacing=4))
        self.setProperty("role", "toolbar")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        questions.changed.connect(self._present)
        self.hide()

    def show_questions(self) -> None:
        height = HIGH if self.window().height() >= TALL_WINDOW else LOW
        self.grid.setFixedHeight(height + GAP)
        self.grid.set_tile_size(height)
        self.grid.show_photos(self._questions.asked)
        self._questions.begin()

    def _press(self, name: str, rank: int) -> None:
        if name != "stack":
            self._questions.set_cursor(rank)
            self._questions.answer(name == "like")

    def _show_next_row(self) -> None:
        rank = self._questions.visible.stop % max(1, len(self._questions.asked))
        self._questions.set_cursor(rank)
        self.grid.reveal(rank)

    def _present(self) -> None:
        questions = self._questions
        later = len(questions.asked) - questions.visible.stop
        self._more.setText(f"{later} more ›" if later > 0 else "‹ Back to the first")
        self._more.setVisible(len(questions.visible) < len(questions.asked))
        if questions.cursor is None:
            advice = "Thank you. Press Enter to refine." * bool(self._session.state.pending)
        else:
            advice = SECOND_LOOK * (questions.cursor < len(questions.second_looks))
        self.advice.setText(advice)
