"""Moves Found's cut-off when the order changes, so that no photo that was left out comes in."""

from PySide6.QtCore import QObject

from ....core import Results
from ....core.text import counted
from ..state.session import Session
from ..widgets.services import Services


class CutoffKeeper(QObject):
    def __init__(self, services: Services, session: Session) -> None:
        super().__init__(services)
        self._services, self._session = services, session
        self._start_afresh()
        session.changed.connect(self._note_cut)
        session.results_changed.connect(self._carry_over)
        for signal in (session.collection_changed, session.restarted):
            signal.connect(self._start_afresh)

    def _start_afresh(self, by_hand: bool = False) -> None:
        """A cut by hand is in the ranking shown. One that came with its round awaits that."""
        session = self._session
        self._cut: tuple[Results, int] | None = None  # The ranking that the user cut, and where.
        self._cutoff, self._round = session.search.cutoff, session.state.shown_round
        if by_hand or not session.running:
            self._carry_over()

    def _note_cut(self) -> None:
        before, self._round = self._round, self._session.state.shown_round
        if self._session.search.cutoff != self._cutoff:
            self._start_afresh(by_hand=self._round == before)

    def _carry_over(self) -> None:
        results, cutoff = self._session.results, self._session.search.cutoff
        if results is None or cutoff is None:
            return
        if self._cut is None:
            self._cut = results, cutoff
            return
        earlier, cut = self._cut
        before, now = earlier.places_of_files(cut), results.places_of_files(cut)
        before, now = before[: len(now)], now[: len(before)]
        self._cutoff = kept = int(now[(before == cut) & (now >= 0)].min(initial=cut))
        self._session.set_cutoff(kept)
        if lost := len(set(before[(before >= 0) & (before < cut) & (now >= kept)].tolist())):
            self._services.notify(
                f"The order changed: {counted(lost)} fell below the cut-off in Found."
            )
