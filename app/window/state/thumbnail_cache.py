"""Pictures for tiles: asked for while painting, made off the GUI thread, kept in QPixmapCache."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from PIL import Image
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage, QPixmap, QPixmapCache

from ....core import Collection, MorelikeError, Photo
from ....core.threads import shared_out
from ....features.decoding.request import scaled
from ....features.resampling import resized
from ....features.thumbnail import THUMBNAIL_SIZE, open_thumbnail
from ..support.tasks import Lane, Tasks
from .paging import PhotoOrPicture

# Longer sides. A tile paints from the next one up, so resizing the grid seldom reloads it.
SIZES = (112, 160, 224, THUMBNAIL_SIZE, 448, 640, 900, 1280, 1800, 2560)
ENLARGEMENT_ALLOWED = 1.2
BATCH: dict[Lane, int] = {"tiles": 32, "originals": 3}
LEAST_BYTES = 64 << 20
SCREENS_KEPT = 6

Key = tuple[str, int]  # What is pictured, and the longer side.


def to_qimage(image: Image.Image) -> QImage:
    pixels = image.convert("RGB").tobytes()
    shared = QImage(pixels, image.width, image.height, 3 * image.width, QImage.Format.Format_RGB888)
    return shared.convertToFormat(QImage.Format.Format_RGB32)


class ThumbnailCache(QObject):
    """Loads one batch at a time. Each ends in a repaint, which asks for what is still missing."""

    arrived = Signal()

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.use(None)
        pixels = max(
            screen.size().width() * screen.size().height() * screen.devicePixelRatio() ** 2
            for screen in QGuiApplication.screens()
        )
        QPixmapCache.setCacheLimit(max(LEAST_BYTES, round(4 * pixels * SCREENS_KEPT)) >> 10)

    def use(self, collection: Collection | None) -> None:
        self._collection = collection
        self._wanted: dict[Lane, dict[Key, PhotoOrPicture]] = {lane: {} for lane in BATCH}
        self.retry_failures()

    def retry_failures(self) -> None:
        self._failed: set[Key] = set()

    def pixmap(
        self, example: PhotoOrPicture, side: int, crop: bool = False, shown: QPixmap | None = None
    ) -> QPixmap | None:
        """The best picture so far to fit (or, cropped, to fill) a square of `side` pixels.

        Qt empties its cache while the window is idle. So pass what this gave last time as `shown`,
        which stands in until the picture is back.
        """
        name = example.fingerprint if isinstance(example, Photo) else str(hash(example))
        wanted = _size_for(example, side, crop)
        if (exact := _cached((name, wanted))) is not None:
            return exact
        first = (name, min(wanted, THUMBNAIL_SIZE))  # The thumbnail comes before the original.
        key = (name, wanted) if first in self._failed or _cached(first) is not None else first
        if key not in self._failed:
            self._ask(key, example)
        others = (shown, *(_cached((name, size)) for size in SIZES))
        return max((each for each in others if each is not None), key=QPixmap.width, default=None)

    def _ask(self, key: Key, example: PhotoOrPicture) -> None:
        lane: Lane = "originals" if key[1] > THUMBNAIL_SIZE else "tiles"
        if not self._wanted[lane]:
            self._tasks.post(lambda: self._load(lane))
        self._wanted[lane][key] = example

    def _load(self, lane: Lane) -> None:
        batch = dict(islice(self._wanted[lane].items(), BATCH[lane]))
        collection = self._collection

        def read() -> dict[Key, QImage]:
            wanted = [(example, size) for (_, size), example in batch.items()]
            return dict(zip(batch, read_images(collection, wanted), strict=True))

        def keep(images: dict[Key, QImage]) -> None:
            self._wanted[lane].clear()
            for key, image in images.items():
                if image.isNull() or not QPixmapCache.insert(str(key), QPixmap.fromImage(image)):
                    self._failed.add(key)
            self.arrived.emit()

        def fail(error: BaseException) -> None:
            keep(dict.fromkeys(batch, QImage()))
            self._tasks.report(error)

        self._tasks.run(lane, read, keep, fail, key=(self, lane))


def _cached(key: Key) -> QPixmap | None:
    pixmap = QPixmap()
    return pixmap if QPixmapCache.find(str(key), pixmap) else None


def _size_for(example: PhotoOrPicture, side: int, crop: bool) -> int:
    if not isinstance(example, Photo):
        return THUMBNAIL_SIZE if side > SIZES[0] else SIZES[2]
    shorter, longer = sorted((example.width, example.height))
    needed = min(longer, side * min(longer / shorter, 3) if crop else side)
    if example.offline or needed <= THUMBNAIL_SIZE * ENLARGEMENT_ALLOWED:
        needed = min(needed, THUMBNAIL_SIZE)
    return next((size for size in SIZES if size >= needed), SIZES[-1])


def read_images(
    collection: Collection | None, wanted: Sequence[tuple[PhotoOrPicture, int]]
) -> list[QImage]:
    """Each at its longer side. One that cannot be read is null, and its tile stays as it is."""
    small = [each for each, size in wanted if isinstance(each, Photo) and size <= THUMBNAIL_SIZE]
    jpegs = dict(zip(small, _stored_jpegs(collection, small), strict=True))

    def read(one: tuple[PhotoOrPicture, int]) -> QImage:
        example, size = one
        if isinstance(example, Photo) and size > THUMBNAIL_SIZE:
            return _from_original(example, size)
        jpeg = jpegs[example] if isinstance(example, Photo) else example.thumbnail
        return _from_thumbnail(jpeg, size) if jpeg else QImage()

    # Originals are read one by one, or they would hold up a round.
    return shared_out(read, wanted) if small else list(map(read, wanted))


def _stored_jpegs(collection: Collection | None, photos: list[Photo]) -> list[bytes | None]:
    if collection is None or not photos:
        return [None] * len(photos)
    try:
        return collection.thumbnails_bytes(photos)
    except MorelikeError:  # One damaged thumbnail must not blank the others.
        return [_stored_jpegs(collection, [p])[0] for p in photos] if photos[1:] else [None]


def _from_thumbnail(jpeg: bytes, size: int) -> QImage:
    with suppress(OSError):
        image = open_thumbnail(jpeg)
        return to_qimage(resized(image, scaled(image.size, min(size / max(image.size), 1))))
    return QImage()


def _from_original(photo: Photo, size: int) -> QImage:
    from ....features.decoding import decode

    with suppress(MorelikeError, OSError):
        # If it was edited since, it must not be kept under the old fingerprint.
        if photo.path.stat().st_size == photo.size:
            return to_qimage(decode(photo.path, size).image)
    return QImage()
