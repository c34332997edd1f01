"""Pictures for tiles: asked for while painting, made off the GUI thread, kept within a budget."""

from collections import OrderedDict
from collections.abc import Hashable
from itertools import islice

from PIL import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage, QPixmap

from ...core import Collection, MorelikeError, Photo
from ...features.thumbnail import THUMBNAIL_SIZE, open_thumbnail
from .pages import Shown
from .tasks import Lane, Tasks

# Longer sides. A tile paints from the next one up, so resizing the grid seldom reloads it.
SIZES = (112, 160, 224, THUMBNAIL_SIZE, 448, 640, 900, 1280, 1800, 2560)
ENLARGEMENT_ALLOWED = 1.2
BATCH: dict[Lane, int] = {"tiles": 32, "originals": 3}
LEAST_BUDGET = 64 << 20
ENTRY_BYTES = 4096

Key = tuple[Hashable, int]


def to_qimage(image: Image.Image) -> QImage:
    pixels = image.convert("RGB").tobytes()
    shared = QImage(pixels, image.width, image.height, 3 * image.width, QImage.Format.Format_RGB888)
    return shared.convertToFormat(QImage.Format.Format_RGB32)


class ThumbnailCache(QObject):
    """There is no queue to go stale: each batch ends in a repaint, which asks for the rest."""

    arrived = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self._collection: Collection | None = None
        self._pixmaps: OrderedDict[Key, QPixmap] = OrderedDict()  # A null one could not be made.
        self._wanted: dict[Lane, dict[Key, Shown]] = {lane: {} for lane in BATCH}
        self.bytes_held = 0
        screens = (
            4 * s.size().width() * s.size().height() * s.devicePixelRatio() ** 2
            for s in QGuiApplication.screens()
        )
        self.budget = max(LEAST_BUDGET, *(round(6 * screen) for screen in screens))

    def use(self, collection: Collection | None) -> None:
        self._collection = collection
        self.retry_failures()

    def retry_failures(self) -> None:
        for key in [key for key, pixmap in self._pixmaps.items() if pixmap.isNull()]:
            self._drop(key)

    def pixmap(self, example: Shown, side: int, crop: bool = False) -> QPixmap | None:
        """The best picture so far to fit (or, cropped, to fill) a square of `side` pixels."""
        identity = example.fingerprint if isinstance(example, Photo) else example
        wanted = _size_for(example, side, crop)
        first = min(wanted, THUMBNAIL_SIZE)
        if (identity, wanted) not in self._pixmaps:
            size = wanted if (identity, first) in self._pixmaps else first
            self._ask((identity, size), example)
        for size in (wanted, *reversed(SIZES)):
            pixmap = self._pixmaps.get((identity, size))
            if pixmap is not None and not pixmap.isNull():
                self._pixmaps.move_to_end((identity, size))
                return pixmap
        return None

    def _ask(self, key: Key, example: Shown) -> None:
        lane: Lane = "originals" if key[1] > THUMBNAIL_SIZE else "tiles"
        if not self._wanted[lane]:
            self._tasks.post(lambda: self._load(lane))
        self._wanted[lane][key] = example

    def _load(self, lane: Lane) -> None:
        batch = dict(islice(self._wanted[lane].items(), BATCH[lane]))
        collection = self._collection

        def keep(images: dict[Key, QImage]) -> None:
            self._wanted[lane].clear()
            for key, image in images.items():
                self._drop(key)
                self._pixmaps[key] = pixmap = QPixmap.fromImage(image)
                self.bytes_held += _cost(pixmap)
            while self.bytes_held > self.budget:
                self._drop(next(iter(self._pixmaps)))
            self.arrived.emit()

        def fail(error: BaseException) -> None:
            keep(dict.fromkeys(batch, QImage()))
            if collection is self._collection:
                self._tasks.failed.emit(error)
            else:
                self.retry_failures()

        self._tasks.run(
            lane, lambda: {k: read_image(collection, e, k[1]) for k, e in batch.items()}, keep, fail
        )

    def _drop(self, key: Key) -> None:
        if key in self._pixmaps:
            self.bytes_held -= _cost(self._pixmaps.pop(key))


def _cost(pixmap: QPixmap) -> int:
    return ENTRY_BYTES + 4 * pixmap.width() * pixmap.height()


def _size_for(example: Shown, side: int, crop: bool) -> int:
    if not isinstance(example, Photo):
        return THUMBNAIL_SIZE if side > SIZES[0] else SIZES[2]
    shorter, longer = sorted((example.width, example.height))
    needed = min(longer, side * min(longer / shorter, 3) if crop else side)
    if example.offline or needed <= THUMBNAIL_SIZE * ENLARGEMENT_ALLOWED:
        needed = min(needed, THUMBNAIL_SIZE)
    return next((size for size in SIZES if size >= needed), SIZES[-1])


def read_image(collection: Collection | None, example: Shown, size: int) -> QImage:
    try:
        if not isinstance(example, Photo):
            image = open_thumbnail(example.thumbnail)
        elif size > THUMBNAIL_SIZE:
            from ...features.decoding import decode

            image = decode(example.path, size).image
        elif collection:
            image = open_thumbnail(collection.thumbnail_bytes(example))
        else:
            return QImage()
    except (MorelikeError, OSError):  # The tile makes do with what it has.
        return QImage()
    image.thumbnail((size, size))
    return to_qimage(image)
