"""What most parts of the window need. Each part gets it as an argument."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ..state.jobs import Jobs
from ..state.thumbnail_cache import ThumbnailCache
from ..support import desktop
from ..support.log import LogFile
from ..support.settings import Settings
from ..support.tasks import Tasks
from .notices import Banners, Toast
from .theme import Theme


class Services(QObject):
    _notified = Signal(str)

    def __init__(self, home: Path, window: QWidget) -> None:
        super().__init__(window)
        with suppress(OSError):  # Opening a collection will say what is wrong.
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.window = window  # The parent of dialogs.
        self.log = LogFile(home / "window.log")
        self.settings = Settings(home, self)
        self.tasks = Tasks(self)
        self.jobs = Jobs(self.tasks, self)
        self.thumbnails = ThumbnailCache(self.tasks, self)
        self.theme = Theme(self.settings["theme"], window)
        self.banners = Banners(self.theme)
        self.toast = Toast(window)
        self._notified.connect(self.toast.say)
        self.tasks.refused.connect(self.toast.say)
        self.tasks.faulted.connect(self._show_fault)

    def notify(self, message: str) -> None:
        """Show a short message that fades by itself. Safe from any thread."""
        self._notified.emit(message)

    def shutdown(self) -> None:
        self.tasks.shutdown()
        self.settings.sync()
        self.log.close()

    def _show_fault(self, text: str) -> None:
        choices = {"Show the log": lambda: desktop.open_file(self.log.path)}
        self.banners.put("fault", "warning", text, choices)
