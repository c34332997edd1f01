"""Opens files in the desktop's default viewer, or shows them in its file manager."""

import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QTimer, QUrl
from PySide6.QtGui import QDesktopServices


def file_url(path: Path) -> QUrl:
    """Percent-encoded from the name's bytes, which need not be text."""
    return QUrl.fromEncoded(path.as_uri().encode())


def open_file(path: Path) -> bool:
    return QDesktopServices.openUrl(file_url(path))


def reveal(paths: Sequence[Path], owner: QObject, failed: Callable[[], object]) -> None:
    """Show files selected in the file manager or, where it cannot do that, their folders."""
    if sys.platform == "darwin":
        QProcess.startDetached("open", ["-R", *map(str, paths)])
    elif sys.platform == "win32":
        for path in {path.parent: path for path in paths}.values():
            # Explorer splits at a comma outside quotes, and Qt quotes only for a space.
            subprocess.Popen(f'explorer /select,"{path}"')
    else:
        _ask_file_manager(paths, owner, failed)


def _ask_file_manager(paths: Sequence[Path], owner: QObject, failed: Callable[[], object]) -> None:
    from PySide6.QtDBus import QDBusConnection, QDBusMessage, QDBusPendingCallWatcher

    service = "org.freedesktop.FileManager1"
    call = QDBusMessage.createMethodCall(
        service, f"/{service.replace('.', '/')}", service, "ShowItems"
    )
    call.setArguments([[path.as_uri() for path in paths], ""])
    watcher = QDBusPendingCallWatcher(QDBusConnection.sessionBus().asyncCall(call), owner)

    def answered() -> None:
        watcher.deleteLater()
        if watcher.isError() and not all(map(open_file, {path.parent for path in paths})):
            failed()

    if watcher.isFinished():  # There is no bus, and there will be no signal.
        QTimer.singleShot(0, watcher, answered)
    else:
        watcher.finished.connect(answered)
