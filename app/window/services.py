"""What most parts of the window need, handed to each on purpose."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from .settings import Settings
from .tasks import Tasks
from .theme import Theme
from .thumbnails import ThumbnailCache


class Services(QObject):
    noticed = Signal(str)

    def __init__(self, home: Path, window: QWidget) -> None:
        super().__init__(window)
        self.tasks = Tasks(self)
        self.settings = Settings(home / "window.json", self.tasks)
        self.theme = Theme(self.settings["theme"], window)
        self.thumbnails = ThumbnailCache(self.tasks, self)

    def notify(self, message: str) -> None:
        """Show a short message that fades by itself."""
        self.noticed.emit(message)
