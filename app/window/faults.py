"""Errors reach the user as a message; our own bugs also reach a log. The window stays open."""

import platform
import sqlite3
import traceback
from datetime import datetime
from pathlib import Path

from ...core import MorelikeError
from . import desktop
from .notices import Banners
from .services import Services

LOG_BYTES = 1 << 20


class Faults:
    def __init__(self, services: Services, banners: Banners, log: Path) -> None:
        self._services, self._banners, self._log = services, banners, log
        self.traces: list[str] = []
        services.tasks.failed.connect(self.report)

    def report(self, error: BaseException) -> None:
        if isinstance(error, MorelikeError):
            self._services.notify(str(error))
            return
        if isinstance(error, OSError | sqlite3.OperationalError):  # A full disk is no bug of ours.
            text = f"Morelike could not read or write a file: {error}"
        else:
            text = f"Something went wrong inside Morelike, and you can carry on: {error!r:.200}"
        trace = "".join(traceback.format_exception(error))
        if trace not in self.traces:  # One that recurs with every paint must not flood the log.
            self.traces.append(trace)
            self._services.tasks.run("save", lambda: self._write(trace), failed=lambda _: None)
        choices = {"Show the log": lambda: desktop.open_file(self._log)}
        self._banners.put("fault", "warning", text, choices)

    def _write(self, trace: str) -> None:
        self._log.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        full = self._log.exists() and self._log.stat().st_size > LOG_BYTES
        with self._log.open("w" if full else "a", encoding="utf-8", errors="replace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {platform.platform()}\n{trace}\n")
