"""The number of the round that is shown, between arrows to the previous and the next."""

from PySide6.QtWidgets import QWidget

from ..state.session import Session
from ..widgets.controls import button, label, named, row


class RoundStepper(QWidget):
    def __init__(self, session: Session, role: str = "", placeholder: str = "") -> None:
        super().__init__()
        self._session, self._placeholder = session, placeholder
        self._previous = button("←", lambda: self._step(-1), role=role)
        self._next = button("→", lambda: self._step(1), role=role)
        for arrow, name in ((self._previous, "Previous round"), (self._next, "Next round")):
            named(arrow, name).setToolTip(name)
        self._number = label()
        self.setLayout(row(self._previous, self._number, self._next, spacing=2))
        session.changed.connect(self._present)
        self._present()

    def _step(self, by: int) -> None:
        self._session.go_to_round(self._session.state.index + by)

    def _present(self) -> None:
        state = self._session.state
        text = f" Round {state.round_number} " if state.rounds else self._placeholder
        self._number.setText(text)
        self._previous.setEnabled(state.index > 0)
        self._next.setEnabled(state.index < len(state.rounds) - 1)
