"""“Do these belong?”: the photos whose marks would settle the most."""

from ..grid.tile_painter import LIKE, UNLIKE
from ..state.current_photos import CurrentPhotos
from ..state.paging import PhotoOrPicture
from ..state.questions import Questions
from ..state.session import Session
from ..widgets.actions import Actions
from ..widgets.services import Services
from .strip import Strip

SECOND_LOOK = "A second look: your other marks speak against this one’s."


class QuestionStrip(Strip):
    def __init__(
        self,
        services: Services,
        session: Session,
        current: CurrentPhotos,
        questions: Questions,
        actions: Actions,
    ) -> None:
        self._session, self._questions, text = session, questions, actions.text_button
        answers = (text("yes", "Yes (Y)"), text("no", "No (N)"), text("enlarge", "Larger (Q)"))
        super().__init__(services, "Do these belong?", questions, *answers)
        grid = self.grid
        grid.buttons, grid.note_of = (LIKE, UNLIKE), lambda rank, tile: self._note(tile.example)
        grid.mark_of = lambda each: None if self._note(each) else session.mark_of(each)
        grid.pressed.connect(self._press)
        grid.activated.connect(lambda rank: current.view(questions.tiles, rank))
        session.results_changed.connect(self._ask)

    def present(self) -> None:
        super().present()
        questions = self._questions
        if questions.cursor is None:
            advice = "Thank you. Press Enter to refine." * bool(self._session.state.pending)
        else:
            advice = SECOND_LOOK * (questions.cursor < len(questions.second_looks))
        self.advice.setText(advice)

    def _note(self, photo: PhotoOrPicture) -> str:
        said = "You said yes" if self._session.mark_of(photo) else "You said no"
        return said * self._questions.awaits_second_look(photo)

    def _ask(self) -> None:
        self._questions.ask(*self._session.doubts)
        self.show_photos(self._questions.asked)
        self._questions.begin()

    def _press(self, name: str, rank: int) -> None:
        if name != "stack":
            self._questions.set_cursor(rank)
            self._questions.answer(name == "like")
