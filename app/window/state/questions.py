"""The photos that a round asks about, and which of them awaits its answer."""

from PySide6.QtCore import QObject

from ....core import Photo
from ..support.tasks import Tasks
from .current_photos import CurrentPhotos, PhotoList
from .paging import Tile
from .session import Session

MOST_SECOND_LOOKS = 4


class Questions(PhotoList):
    """The cursor is on the photo that the next answer is for."""

    def __init__(
        self, tasks: Tasks, session: Session, current: CurrentPhotos, parent: QObject
    ) -> None:
        super().__init__(tasks, parent)
        self._session, self._current = session, current
        self.second_looks: list[Photo] = []
        self.asked: list[Tile] = []
        self._answered: set[int] = set()
        for signal in (session.restarted, session.collection_changed):
            signal.connect(lambda: self.second_looks.clear())
        session.round_changed.connect(lambda: session.note_reviewed(self.second_looks))
        session.changed.connect(self._follow_marks)

    def ask(self, slips: list[Photo], doubtful: list[Tile]) -> None:
        new = [photo for photo in slips if photo.fingerprint not in self._session.search.reviewed]
        self.second_looks = new[:MOST_SECOND_LOOKS]
        self.asked, self._answered = [*map(Tile, self.second_looks), *doubtful], set()

    def awaits_second_look(self, photo: object) -> bool:
        return any(p == photo and n not in self._answered for n, p in enumerate(self.second_looks))

    def begin(self) -> None:
        """Once a grid shows `asked`."""
        self._follow_marks()
        self._go_to_next(-1)

    def answer(self, belongs: bool) -> None:
        viewing = self._current.viewed_tiles is self.tiles
        rank = self._current.viewed_rank if viewing else self.cursor
        if rank is None:
            return
        self._answered.add(rank)
        self._session.mark([(self.asked[rank].example, belongs)])
        self._session.note_reviewed(self.second_looks[rank : rank + 1])
        self._go_to_next(rank)
        if viewing:
            self._current.view(None if self.cursor is None else self.tiles, self.cursor or 0)

    def _follow_marks(self) -> None:
        """A mark given in the grid is an answer too, and an undo takes one back."""
        shown, mark_of = self._session.state.shown_round, self._session.mark_of
        before = self._answered
        if shown is None or len(self.tiles) != len(self.asked):
            return
        self._answered = {rank for rank in before if rank < len(self.second_looks)} | {
            rank
            for rank, tile in enumerate(self.asked)
            if mark_of(tile.example) is not shown.mark_of(tile.example)
        }
        if taken_back := before - self._answered:
            self._go_to_next(min(taken_back) - 1)
        elif self.cursor in self._answered - before:
            self._go_to_next(self.cursor or 0)
        self.changed.emit()

    def _go_to_next(self, after: int) -> None:
        ranks = (*range(after + 1, len(self.asked)), *range(after + 1))
        self.set_cursor(next((rank for rank in ranks if rank not in self._answered), None))
        if self.cursor is not None:
            self.reveal_wanted.emit(self.cursor)
