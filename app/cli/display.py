"""Checking that the window can open. On Linux Qt would abort where it cannot."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from ...core import MorelikeError

_XCB = "libxkbcommon-x11 xcb-util-cursor xcb-util-wm xcb-util-keysyms"
_INSTALL = {
    "apt-get": "apt-get install -y libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 "
    "libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-image0 "
    "libxcb-render-util0 libxcb-shape0 libxcb-xkb1",
    "dnf": f"dnf install -y libglvnd-egl libglvnd-glx glib2 dbus-libs fontconfig {_XCB}",
    "pacman": f"pacman -S --needed --noconfirm libglvnd glib2 dbus fontconfig {_XCB}",
}
_WIDGETS = "lib/libQt6Widgets.so*"
_X11 = "plugins/platforms/libqxcb.so"


def require_display() -> None:
    if sys.platform != "linux":
        return
    qt = _qt_folder()
    require_libraries(qt.glob(_WIDGETS))
    chosen = os.environ.get("QT_QPA_PLATFORM") or "wayland;xcb"
    platforms = {name.partition(":")[0].partition("-")[0] for name in chosen.split(";")}
    if platforms - {"wayland", "xcb"}:  # as offscreen, which needs no display
        return
    if "wayland" in platforms and _has_wayland():
        require_libraries(qt.glob("plugins/platforms/libqwayland*.so"))
        return
    if "xcb" in platforms and os.environ.get("DISPLAY"):
        require_libraries(qt.glob(_X11))
        if _x_server_answers():
            return
    raise MorelikeError(
        "There is no display to open the window on. Start it from a desktop or through ssh -X; "
        "to work in the terminal instead, run: morelike --help"
    )


def require_libraries(needing: Iterable[Path]) -> None:
    """Load parts of Qt, to learn whether the system has the libraries that they need."""
    import ctypes

    try:
        for path in needing:
            ctypes.CDLL(str(path))
    except OSError as error:
        problem = f"The window needs a system library ({str(error).partition(':')[0]})."
        if install := _install_command():
            sudo = "sudo " if os.getuid() else ""
            raise MorelikeError(f"{problem} Run: {sudo}{install}") from None
        raise MorelikeError(f"{problem} Install the package that provides it") from None


def _install_command() -> str | None:
    from shutil import which

    return next((command for tool, command in _INSTALL.items() if which(tool)), None)


def _qt_folder() -> Path:
    from importlib.util import find_spec

    spec = find_spec("PySide6")
    if not (spec and spec.origin):
        raise MorelikeError("The window needs Qt. Run: pip install PySide6-Essentials")
    return Path(spec.origin).parent / "Qt"


def _has_wayland() -> bool:
    name = os.environ.get("WAYLAND_DISPLAY")
    return bool(name) and Path(os.environ.get("XDG_RUNTIME_DIR", "/"), name).exists()


def _x_server_answers() -> bool:
    import ctypes

    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a server whose last client leaves resets itself, just as Qt would connect.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


if __name__ == "__main__" and sys.platform == "linux":  # for `make qt`
    try:
        require_libraries([*_qt_folder().glob(_WIDGETS), *_qt_folder().glob(_X11)])
    except MorelikeError as error:
        sys.exit(str(error))
