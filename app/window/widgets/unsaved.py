"""Says that some of the user's work is not on disk: in a banner, and before it would be lost."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ..state.saver import Saver
from .controls import label
from .dialogs import Dialog
from .notices import Banners
from .theme import Theme


class UnsavedBanner(Banners):
    """It cannot be dismissed, and goes when all is saved."""

    def __init__(self, theme: Theme, saver: Saver) -> None:
        super().__init__(theme)
        self._saver = saver
        saver.changed.connect(self._present)
        self._present()

    def _present(self) -> None:
        if problem := self._saver.problem:
            text = f"Your latest work is not saved: {problem}. Morelike keeps trying."
            self.put("unsaved", "warning", text, {"Try now": self._saver.try_again}, None)
        else:
            self.clear()
        self.setVisible(bool(problem))


class UnsavedQuestion(Dialog):
    """Asks whether to leave the work behind. If it gets saved meanwhile, leaving goes ahead."""

    def __init__(
        self, parent: QWidget, saver: Saver, verb: str, leave: Callable[[], object]
    ) -> None:
        text = (
            "Your latest marks, searches or judgements could not be written. Stay, and Morelike "
            f"keeps trying until they are. If you {verb.lower()} now, they are lost."
        )
        self._reason = label(role="muted", wrap=True)
        super().__init__(
            parent,
            "Your latest work is not saved",
            label(text, wrap=True),
            self._reason,
            verb=f"{verb} anyway",
            then=leave,
            risky=True,
            cancel="Stay",
        )
        self._saver = saver
        saver.changed.connect(self._follow)
        self._show_reason()

    def _show_reason(self) -> None:
        self._reason.setText(self._saver.problem and f"The reason: {self._saver.problem}.")

    def _follow(self) -> None:
        self._show_reason()
        if self.isVisible() and not self._saver.problem:
            self.accept()
