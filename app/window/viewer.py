"""One photo, large: at once from its thumbnail, then sharp from the original."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QFrame

from ...core import MorelikeError, Photo
from ...features.thumbnail import THUMBNAIL_SIZE
from . import region
from .actions import Actions
from .canvas import Canvas
from .pages import Pages, Shown, name_of
from .services import Services
from .thumbnails import to_qimage
from .widgets import STRETCH, ElidedLabel, column, frame, label, row
from .wording import byte_size, dotted, moment

SETTLE_MS = 120
HINT = "Drag a box to search for a part"
BOX_HINT = "Finds photos that show mainly what is in the box. Arrows move it; Shift resizes."


class Viewer(QFrame):
    moved = Signal(int)
    sharpened = Signal()

    def __init__(self, services: Services, actions: Actions) -> None:
        super().__init__()
        self._services = services
        self.original_of: Callable[[Shown], Path | bytes] = lambda example: b""
        self.pages: Pages | None = None
        self.rank = 0
        self.example: Shown | None = None
        self._sharp: dict[Shown, QPixmap] = {}  # This photo and the next.
        self._way = 1
        self.canvas = Canvas()
        self._name = ElidedLabel("heading", Qt.TextElideMode.ElideMiddle)
        self._place, self._facts, self._hint = label(role="muted"), label(), ElidedLabel("muted")
        self._path = ElidedLabel("muted", Qt.TextElideMode.ElideMiddle)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._load_detail)
        self._build(actions)
        self.setFocusProxy(self.canvas)
        self.canvas.stepped.connect(self.step)
        self.canvas.view_changed.connect(self._settle.start)
        self.canvas.box_changed.connect(self._show_bars)
        services.thumbnails.arrived.connect(self.present)

    def _build(self, actions: Actions) -> None:
        icon, text = actions.icon_button, actions.text_button
        top = row(
            *(icon("back"), self._name, 6, self._place, STRETCH),
            *(text("like"), text("unlike"), 10, text("more_like"), text("region"), 10),
            *(icon("smaller"), icon("larger"), 10, icon("previous"), icon("next")),
            margins=(10, 8, 10, 8),
        )
        self._about = frame(row(self._facts, 10, self._path, STRETCH, self._hint))
        advice = ElidedLabel()
        advice.setText(BOX_HINT)
        choices = (text("back", "Cancel"), text("add_region"), text("find_region", primary=True))
        self._boxing = frame(row(advice, STRETCH, *choices))
        bottom = frame(column(self._about, self._boxing, margins=(16, 0, 12, 0)), "status")
        bottom.setFixedHeight(48)
        self.setProperty("role", "page")
        layout = column(frame(top, "toolbar"), self.canvas, bottom, spacing=0)
        layout.setStretchFactor(self.canvas, 1)
        self.setLayout(layout)
        self._show_bars()

    def open(self, pages: Pages, rank: int) -> None:
        self.pages, self.rank, self.example = pages, rank, None
        self.canvas.reset()
        self.present()

    def release(self) -> None:
        self.pages = self.example = None
        self._sharp.clear()
        self.canvas.reset()

    def step(self, way: int) -> None:
        if self.pages is not None and 0 <= self.rank + way < len(self.pages):
            self._way = way
            self.open(self.pages, self.rank + way)

    def present(self) -> None:
        """Show the best there is so far. Called again as pages and pictures arrive."""
        if self.pages is None or not (tile := self.pages.get(self.rank)):
            return
        example = tile.example
        if example != self.example:
            self.example = example
            self._describe(example, len(self.pages))
            self._sharpen(example)
            self.moved.emit(self.rank)
        picture = self._sharp.get(example)
        if picture is None:
            picture = self._services.thumbnails.pixmap(example, THUMBNAIL_SIZE)
        if isinstance(example, Photo):
            self.canvas.show_picture(picture, QSizeF(example.width, example.height))
        elif picture is not None:
            self.canvas.show_picture(picture, QSizeF(picture.size()))

    def _describe(self, example: Shown, count: int) -> None:
        self._name.setText(name_of(example))
        self._place.setText(f"{self.rank + 1:,} of {count:,}" if count > 1 else "")
        self._hint.setText(HINT)
        self.canvas.setAccessibleDescription(self._name.text())
        if isinstance(example, Photo):
            taken, pixels = example.taken, f"{example.width} × {example.height}"
            facts = (taken and moment(taken), example.camera, pixels, byte_size(example.size))
            self._facts.setText(dotted(*facts))
            self._path.setText(str(example.path))
        else:
            self._facts.setText("A picture from outside the collection")
            self._path.setText("")

    def _show_bars(self) -> None:
        boxed = self.canvas.box is not None
        self._about.setVisible(not boxed)
        self._boxing.setVisible(boxed)

    def _sharpen(self, example: Shown) -> None:
        """Load this photo, then the one that is likely to come next."""
        self._sharp = {kept: pixmap for kept, pixmap in self._sharp.items() if kept == example}
        if example in self._sharp:
            self.sharpened.emit()
            tile = self.pages.get(self.rank + self._way) if self.pages else None
            if not tile:
                return
            example = tile.example

        def keep(pixmap: QPixmap) -> None:
            self._sharp[example] = pixmap
            if example == self.example:
                self.present()
                self._sharpen(example)

        # The canvas may not be laid out yet, but it is never larger than the window.
        self._decode(example, region.WHOLE, QSizeF(self.window().size()), keep, "whole")

    def _load_detail(self) -> None:
        example, part = self.example, self.canvas.visible_part
        if example is None or self.canvas.zoom == 1:
            self.canvas.detail = None
            self.canvas.update()
            return

        def keep(pixmap: QPixmap) -> None:
            if example == self.example:
                self.canvas.detail = (part, pixmap)
                self.canvas.update()

        self._decode(example, part, self.canvas.on_screen(part).size(), keep, "detail")

    def _decode(
        self, example: Shown, part: QRectF, room: QSizeF, keep: Callable[[QPixmap], None], key: str
    ) -> None:
        source, box = self.original_of(example), region.as_box(part)
        if isinstance(example, Photo) and part == region.WHOLE:
            shape = QSizeF(example.width, example.height)
            room = shape.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        longest = round(max(room.width(), room.height()) * self.devicePixelRatioF())

        def read() -> QImage:
            from ...features.decoding import decode

            return to_qimage(decode(source, longest, box=box).image)

        def fail(error: BaseException) -> None:
            if not isinstance(error, OSError | MorelikeError):
                self._services.tasks.failed.emit(error)
            elif example == self.example:
                self._hint.setText("The original is offline or unreadable: this is its thumbnail")

        self._services.tasks.run(
            "viewer", read, lambda image: keep(QPixmap.fromImage(image)), fail, key=(self, key)
        )
