"""Light and dark colours, the style sheet, and icons tinted to match."""

import tomllib
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

RESOURCES = Path(str(files("morelike.resources")))
APP_ICON = RESOURCES / "icons" / "morelike.svg"
ICON_SIZE = 18
SMOOTH = QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
LARGE_TYPE = '* { font-size: 22px; } QLabel[role="title"] { font-size: 32px; }'
ENLARGEMENT = 1.8  # of that type


@dataclass(frozen=True)
class Colours:
    dark: bool
    window: str
    surface: str
    raised: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    like: str
    unlike: str
    warning: str

    @property
    def tint(self) -> str:
        return _mix(self.window, self.accent, 0.26 if self.dark else 0.14)

    @property
    def faint(self) -> str:
        return _mix(self.window, self.muted, 0.55)


def _mix(first: str, second: str, share: float) -> str:
    pairs = zip(bytes.fromhex(first[1:]), bytes.fromhex(second[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


class Theme(QObject):
    """Applies "light", "dark" or "system" to the application."""

    changed = Signal()

    def __init__(self, choice: str, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._palettes = tomllib.loads((RESOURCES / "palettes.toml").read_text("utf-8"))
        self._sheet = Template((RESOURCES / "window.qss").read_text("utf-8"))
        self._drawings = {p.stem: p.read_text("utf-8") for p in APP_ICON.parent.glob("*.svg")}
        self._glyphs: dict[tuple[str, str, int], QPixmap] = {}
        self.is_large = False
        self._dark_parts: list[QWidget] = []
        self.choose(choice)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._apply()

    def enlarge(self, large: bool) -> None:
        """Type that reads from the back of a room."""
        self.is_large = large
        self._apply()

    def glyph(self, name: str, colour: str, size: int = ICON_SIZE) -> QPixmap:
        ratio = self._window.devicePixelRatioF()
        key = (name, colour, round(size * ratio))
        if key not in self._glyphs:
            pixmap = QPixmap(key[2], key[2])
            pixmap.fill(Qt.GlobalColor.transparent)
            drawing = self._drawings[name].replace("currentColor", colour)
            with QPainter(pixmap) as painter:
                QSvgRenderer(QByteArray(drawing.encode())).render(painter)
            pixmap.setDevicePixelRatio(ratio)
            self._glyphs[key] = pixmap
        return self._glyphs[key]

    def decorate(self, target: QAction | QAbstractButton, name: str) -> None:
        """Give a button or action an icon that follows the theme."""
        target.setProperty("glyph", name)
        in_dark = isinstance(target, QWidget) and any(
            p.isAncestorOf(target) for p in self._dark_parts
        )
        colours = self._colours(True) if in_dark else self.colours
        primary = target.property("role") == "primary"
        icon = QIcon(self.glyph(name, colours.on_accent if primary else colours.text))
        icon.addPixmap(self.glyph(name, colours.faint), QIcon.Mode.Disabled)
        target.setIcon(icon)

    def keep_dark(self, part: QWidget) -> None:
        """Whatever the theme is. Call it once the part has its buttons."""
        self._dark_parts.append(part)
        part.setStyleSheet(self._style(self._colours(True)))
        self._decorate_within(part)

    def _colours(self, dark: bool) -> Colours:
        return Colours(dark, **self._palettes["dark" if dark else "light"])

    def _style(self, colours: Colours) -> str:
        return self._sheet.safe_substitute(
            asdict(colours),
            tint=colours.tint,
            faint=colours.faint,
            accent_hover=_mix(colours.accent, colours.text, 0.15),
            icons=APP_ICON.parent.as_posix(),
        )

    def _decorate_within(self, part: QWidget) -> None:
        for kind in (QAction, QAbstractButton):
            for target in part.findChildren(kind):
                if name := target.property("glyph"):
                    self.decorate(target, name)

    def _apply(self) -> None:
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = self._colours(
            system_dark if self.choice == "system" else self.choice == "dark"
        )
        QApplication.setPalette(_palette(self.colours))
        self._window.setStyleSheet(self._style(self.colours) + LARGE_TYPE * self.is_large)
        self._decorate_within(self._window)
        self.changed.emit()


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.raised), QColor(colours.window))
    for roles, colour in [
        ((role.Base,), colours.surface),
        ((role.AlternateBase, role.ToolTipBase), colours.window),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), colours.text),
        ((role.PlaceholderText,), colours.muted),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.faint))
    return palette
