"""Starts Qt and opens the window."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_limits

from .main_window import MainWindow

# Painting releases the GIL often, and each time waits this long to get it from a busy thread.
SWITCH_SECONDS = 0.0002


def open_window(folders: list[Path], demo: bool = False) -> MainWindow:
    QApplication.setStyle("Fusion")
    window = MainWindow()
    if demo:
        window.opener.open_demo()
    elif folders:
        window.opener.open(folders)
    else:
        window.opener.resume()
    window.show()
    return window


def start_application() -> QApplication:
    sys.setswitchinterval(SWITCH_SECONDS)
    threadpool_limits(1, "blas")  # After any product, its idle threads would spin through a round.
    application = QApplication(["Morelike"])
    application.setApplicationName("Morelike")
    application.setDesktopFileName("morelike")
    _keep_collector_off_imports()
    return application


def _keep_collector_off_imports() -> None:
    """Freeze what libraries define: a full garbage collection over it would stall every thread."""
    modules = 0

    def freeze_if_imported(phase: str, info: object) -> None:
        nonlocal modules
        if phase == "stop" and len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()

    gc.set_threshold(10_000)
    gc.callbacks.append(freeze_if_imported)
    freeze_if_imported("stop", None)


def run(folders: list[Path], demo: bool = False) -> int:
    application = start_application()
    window = open_window(folders, demo)
    sys.excepthook = lambda kind, error, trace: window.services.tasks.report(error)

    def end() -> None:
        window.services.jobs.cancel_all()  # Nobody is there to be asked about them.
        application.quit()

    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: QTimer.singleShot(0, end))
    # Python handles a signal only when some Python runs.
    heartbeat = QTimer(window, interval=300)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    return application.exec()
