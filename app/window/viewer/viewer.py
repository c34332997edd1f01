"""One photo, large: at once from its thumbnail, then sharp from the original."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QFrame

from ....core import Photo
from ....features.thumbnail import THUMBNAIL_SIZE
from ..state import boxes
from ..state.current_photos import CurrentPhotos
from ..state.following import drawn_box
from ..state.indexer import Indexer
from ..state.paging import PagedTiles, PhotoOrPicture, name_of
from ..state.session import Session
from ..state.thumbnail_cache import to_qimage
from ..support.tasks import OnError
from ..support.text import date_taken, dotted
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, ElidedLabel, column, frame, label, row
from ..widgets.services import Services
from .canvas import Canvas
from .info import InfoPanel

SETTLE_MS, SLIDE_MS = 120, 4000
HINT = "Drag a box to search for a part"
MATCHED_HINT = "The outline is where it matched"
TAKEN_HINT = "The outline is the part that counts. Drag a box to redraw it"
OFFLINE_HINT = "The original is offline or unreadable: this is its thumbnail"
DRAWING_HINT = "Drag a box around the thing that you want. The search runs when you let go."
BOX_HINT = "Arrows move the box; Shift resizes."
WITHOUT_PARTS = (
    "Without “Recognise subjects”, this finds photos that show mainly what is in the box."
)


class Viewer(QFrame):
    sharpened = Signal()
    menu_wanted = Signal(QPoint)
    filling_changed = Signal(bool)  # It wants the whole screen, or gives it back.

    def __init__(
        self,
        services: Services,
        session: Session,
        indexer: Indexer,
        current: CurrentPhotos,
        actions: Actions,
        original_of: Callable[[PhotoOrPicture], Path | bytes],
    ) -> None:
        super().__init__()
        self._services, self._current, self._original_of = services, current, original_of
        self._session, self._indexer = session, indexer
        self._offline = False
        self._example: PhotoOrPicture | None = None  # The one that the labels describe.
        self._sharp: dict[PhotoOrPicture, QPixmap] = {}  # This photo and the next.
        self._last_rank, self._step = 0, 1
        self.canvas = Canvas(current)
        self._name = ElidedLabel("heading", Qt.TextElideMode.ElideMiddle)
        self._place, self._facts, self._hint = label(role="muted"), label(), ElidedLabel("muted")
        self.info = InfoPanel(services, session, actions)
        self.fills_screen = False
        self.slideshow = QTimer(self, interval=SLIDE_MS)
        self.slideshow.timeout.connect(self._next_slide)
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._load_detail)
        self._build(actions)
        services.theme.keep_dark(self)
        self.setFocusProxy(self.canvas)
        actions.attach_to_photos(self.canvas)
        actions.bind_keys("viewer", self.canvas)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.canvas.customContextMenuRequested.connect(
            lambda point: self.menu_wanted.emit(self.canvas.mapToGlobal(point))
        )
        self.canvas.view_changed.connect(self._settle.start)
        current.viewer_changed.connect(self._change_photo)
        for signal in (current.box_changed, session.changed, session.results_changed):
            signal.connect(self._show_bars)
        for signal in (current.tiles_changed, services.thumbnails.arrived):
            signal.connect(self._present)

    def fill_screen(self, fills: bool) -> None:
        """With nothing but the photo."""
        if not fills:
            self.slideshow.stop()
        if fills != self.fills_screen:
            self.fills_screen = fills
            self._show_bars()
            self.filling_changed.emit(fills)

    def toggle_slideshow(self) -> None:
        if self.slideshow.isActive():
            self.slideshow.stop()
            self._services.notify("Paused. P goes on, and Esc leaves.")
            return
        if not self._current.viewing:
            self._current.toggle_viewer()
        self.fill_screen(True)
        self.slideshow.start()

    def toggle_info(self) -> None:
        settings = self._services.settings
        settings["viewer_info"] = not (settings["viewer_info"] and self._current.viewing)
        if not self._current.viewing:
            self._current.toggle_viewer()
        self._show_bars()
        self.info.describe(self._example)

    def _next_slide(self) -> None:
        current = self._current
        if current.box is None and current.viewed_rank + 1 < len(current.viewed_tiles or ()):
            current.step_viewer(1)
        else:
            self.fill_screen(False)

    def _build(self, actions: Actions) -> None:
        text = actions.text_button
        marking = (text("like"), text("unlike"), 10, text("more_like"), text("choose_part"))
        top = row(
            text("back"), self._name, 6, self._place, STRETCH, *marking, margins=(10, 8, 10, 8)
        )
        looking = map(text, ("previous", "next", "info", "slideshow", "full_screen"))
        self._facts_bar = frame(row(self._facts, 10, self._hint, STRETCH, *looking, spacing=2))
        self._advice = ElidedLabel()
        choices = (text("add_part"), text("unlike_part"), text("find_part", primary=True))
        self._box_bar = frame(row(self._advice, STRETCH, text("back", "Cancel"), *choices))
        prompt = label(DRAWING_HINT, "heading")
        self._drawing_bar = frame(row(STRETCH, prompt, 10, text("back", "Cancel"), STRETCH))
        answers = (text("yes", "Yes (Y)", role=""), text("no", "No (N)", role=""))
        self._question = frame(row(label("Does it belong?", "heading"), *answers))
        self._question.hide()
        actions["yes"].enabledChanged.connect(self._question.setVisible)
        top.insertWidget(4, self._question)
        bars = (self._facts_bar, self._box_bar, self._drawing_bar)
        self._top = frame(top, "toolbar")
        self._bottom = frame(column(*bars, margins=(16, 0, 12, 0)), "status")
        self._bottom.setFixedHeight(48)
        self.setProperty("role", "cinema")
        middle = row(self.canvas, self.info, spacing=0)
        middle.setStretchFactor(self.canvas, 1)
        layout = column(self._top, middle, self._bottom, spacing=0)
        layout.setStretchFactor(middle, 1)
        self.setLayout(layout)
        self._show_bars()

    def _change_photo(self) -> None:
        for key in ("whole", "detail"):
            self._services.tasks.cancel((self, key))
        rank = self._current.viewed_rank
        self._step, self._last_rank = -1 if rank < self._last_rank else 1, rank
        self._example, self._offline = None, False
        if not self._current.viewing:
            self._sharp.clear()
            self.fill_screen(False)
        elif self.slideshow.isActive():
            self.slideshow.start()  # A photo that was stepped to gets its whole time.
        self.canvas.reset()
        self._present()

    def _present(self) -> None:
        """Show the best there is so far. Called again as pages and pictures arrive."""
        tiles, example = self._current.viewed_tiles, self._current.photo
        if tiles is None or example is None:
            return
        if self._example is None:
            self._example = example
            self._describe(example, len(tiles))
            self._sharpen(example, tiles)
        picture = self._sharp.get(example)
        if picture is None and not drawn_box(example):  # A box's thumbnail is only its cut-out.
            thumbnails = self._services.thumbnails
            picture = thumbnails.pixmap(example, THUMBNAIL_SIZE, shown=self.canvas.picture)
        if isinstance(example, Photo):
            size = QSizeF(example.width, example.height)
            if picture is not None and example in self._sharp:
                # The file may have been cropped or turned since it was indexed.
                fit = Qt.AspectRatioMode.KeepAspectRatioByExpanding
                size = QSizeF(picture.size()).scaled(size, fit)
            self.canvas.show_picture(picture, size)
        elif picture is not None:
            self.canvas.show_picture(picture, QSizeF(picture.size()))

    def _describe(self, example: PhotoOrPicture, count: int) -> None:
        self._name.setText(name_of(example))
        self._place.setText(f"{self._current.viewed_rank + 1:,} of {count:,}" if count > 1 else "")
        self._show_bars()
        self.canvas.setAccessibleDescription(self._name.text())
        if self._services.settings["viewer_info"]:
            self.info.describe(example)
        if isinstance(example, Photo):
            taken, pixels = example.taken, f"{example.width} × {example.height}"
            self._facts.setText(dotted(taken and date_taken(taken), pixels))
        else:
            outside = "A picture from outside the collection"
            self._facts.setText("The picture that this box is on" if example.box else outside)

    def _show_bars(self) -> None:
        current = self._current
        boxed = current.box is not None
        self._top.setVisible(not self.fills_screen)
        self._bottom.setVisible(not self.fills_screen or boxed or current.drawing)
        self.info.setVisible(self._services.settings["viewer_info"] and not self.fills_screen)
        self.canvas.shows_part = not self.fills_screen
        self._facts_bar.setVisible(not (boxed or current.drawing))
        self._box_bar.setVisible(boxed and not current.drawing)
        self._drawing_bar.setVisible(current.drawing)
        if current.viewing:
            self._advice.setText(BOX_HINT if self._indexer.has_parts else WITHOUT_PARTS)
            self._hint.setText(self._hint_text())
            self.canvas.update()

    def _hint_text(self) -> str:
        tile = self._current.tile
        if self._offline:
            return OFFLINE_HINT
        if tile is None or (part := self._session.part_of(tile)) is None:
            return HINT
        return MATCHED_HINT if part == tile.matched else TAKEN_HINT

    def _sharpen(self, example: PhotoOrPicture, tiles: PagedTiles) -> None:
        """Decode this photo, then the one that is likely to come next."""
        self._sharp = {kept: pixmap for kept, pixmap in self._sharp.items() if kept == example}
        # The canvas may not be laid out yet, but it is never larger than the window.
        room = QSizeF(self.window().size())

        def show(pixmap: QPixmap) -> None:
            self._sharp[example] = pixmap
            self._present()
            self._sharpen(example, tiles)

        if example not in self._sharp:
            self._decode(example, boxes.WHOLE, room, show, self._say_offline, "whole")
            return
        self.sharpened.emit()
        if tile := tiles.get(self._current.viewed_rank + self._step):
            keep = partial(self._sharp.__setitem__, tile.example)
            self._decode(tile.example, boxes.WHOLE, room, keep, lambda error: None, "whole")

    def _load_detail(self) -> None:
        example, part = self._example, self.canvas.visible_part

        def show(pixmap: QPixmap | None) -> None:
            self.canvas.detail = None if pixmap is None else (part, pixmap)
            self.canvas.update()

        if example is None or self.canvas.zoom == 1:
            show(None)
        else:
            room = self.canvas.on_screen(part).size()
            self._decode(example, part, room, show, self._say_offline, "detail")

    def _say_offline(self, error: BaseException) -> None:
        self._offline = True
        self._show_bars()

    def _decode(
        self,
        example: PhotoOrPicture,
        part: QRectF,
        room: QSizeF,
        keep: Callable[[QPixmap], None],
        failed: OnError,
        key: str,
    ) -> None:
        box = boxes.as_box(part)
        if isinstance(example, Photo) and part == boxes.WHOLE:
            shape = QSizeF(example.width, example.height)
            room = shape.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        longest = round(max(room.width(), room.height()) * self.devicePixelRatioF())

        def read() -> QImage:
            from ....features.decoding import decode

            return to_qimage(decode(self._original_of(example), longest, box=box).image)

        self._services.tasks.run(
            "viewer", read, lambda image: keep(QPixmap.fromImage(image)), failed, key=(self, key)
        )
