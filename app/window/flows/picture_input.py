"""Makes examples of pictures that are opened, dropped, pasted, or cut from a photo."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData
from PySide6.QtGui import QGuiApplication, QImage

from ....core import Collection, Photo, Picture
from ....core.photos import PhotoRef
from ....core.text import counted
from ....core.work import PART_PREFIX
from ....features.decoding.suffixes import PHOTO_SUFFIXES
from ..state.boxes import Box
from ..state.paging import PhotoOrPicture, name_of
from ..state.session import Session
from ..widgets import dialogs
from ..widgets.services import Services

IMAGE_MIME_TYPES = ("image/png", "image/jpeg", "image/webp", "image/gif", "image/tiff", "image/bmp")
ORIGINALS_KEPT = 8
MOST_FILES = 1000

UseExamples = Callable[[Sequence[PhotoOrPicture]], object]
Original = Path | bytes


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def may_hold_picture(data: QMimeData) -> bool:
    return data.hasUrls() or data.hasImage() or any(map(data.hasFormat, IMAGE_MIME_TYPES))


class PictureInput:
    def __init__(self, services: Services, session: Session) -> None:
        self._services, self._session = services, session
        # A Picture holds only a thumbnail. The viewer and the box use its original, if kept.
        self._originals: OrderedDict[Picture, Original] = OrderedDict()

    def original_of(self, example: PhotoOrPicture) -> Original:
        """For a box, the picture that it is on. Not for the GUI thread."""
        if isinstance(example, Photo):
            return example.path
        if (photo := _photo_under(self._session.collection, example)) and photo.path.exists():
            return photo.path
        return self._originals.get(example, example.whole or example.thumbnail)

    def choose(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(PHOTO_SUFFIXES))
        dialogs.choose_files(
            self._services.window,
            "Search by a picture",
            f"Pictures ({patterns});;All files (*)",
            lambda paths: self.read(paths, self._session.start),
        )

    def paste(self) -> None:
        self.read_mime_data(QGuiApplication.clipboard().mimeData(), self._session.start)

    def read_mime_data(self, data: QMimeData | None, then: UseExamples) -> None:
        data = data or QMimeData()
        if paths := local_paths(data):
            self.read(paths, then)
        elif kind := next(filter(data.hasFormat, IMAGE_MIME_TYPES), None):
            self.read([bytes(data.data(kind).data())], then)
        elif data.hasImage():
            image = QImage(data.imageData())
            self._services.tasks.run(
                "viewer", lambda: _encode(image), lambda b: self.read([b], then)
            )
        elif data.hasUrls() or data.text().startswith(("http://", "https://")):
            self._services.notify(
                "That is a link, and Morelike does not go online. "
                "Choose Copy Image in your browser, then paste it here."
            )
        else:
            self._services.notify("There is no picture on the clipboard. Copy one, then paste.")

    def read(self, sources: Sequence[Original], then: UseExamples) -> None:
        collection = self._session.collection
        if collection is None:
            self._services.notify("Open a folder of photos to search in first.")
        elif len(sources) > MOST_FILES:
            self._services.notify(f"Use at most {counted(MOST_FILES, 'picture')} at once.")
        else:
            self._deliver(lambda: {_example(collection, each): each for each in sources}, then)

    def cut_out(self, example: PhotoOrPicture, box: Box, then: UseExamples) -> None:
        collection = self._session.collection
        name = PART_PREFIX + name_of(example).removeprefix(PART_PREFIX)

        def cut() -> dict[PhotoOrPicture, Original]:
            photo = _photo_under(collection, example)
            if collection and photo:
                if not photo.path.exists():
                    offline = "The original is offline: the part is cut from its thumbnail."
                    self._services.notify(offline)
                part = collection.boxed(photo, box, name)
                return {part: part.whole}
            source = self.original_of(example)
            part = Picture.read(source, box, name)
            if isinstance(example, Picture):  # Its bytes tell which picture the box is on.
                whole = example.whole or example.thumbnail
                part = replace(part, whole=whole, source=example.source)
            return {part: source}

        self._deliver(cut, then)

    def _deliver(
        self, read: Callable[[], dict[PhotoOrPicture, Original]], then: UseExamples
    ) -> None:
        def keep(examples: dict[PhotoOrPicture, Original]) -> None:
            self._originals.update({e: o for e, o in examples.items() if isinstance(e, Picture)})
            while len(self._originals) > ORIGINALS_KEPT:
                self._originals.popitem(last=False)
            then(list(examples))

        self._services.tasks.run("background", read, keep)


def _photo_under(collection: Collection | None, example: PhotoOrPicture) -> Photo | None:
    """The photo as it is now, or the one that a box is on, unless that has been edited since."""
    if isinstance(example, Photo):  # Its tile may date from before the photo was moved.
        return (collection and collection.find(example.ref)) or example
    if collection is None or not (example.box and isinstance(example.source, PhotoRef)):
        return None
    photo = collection.find(example.source)
    return photo if photo and collection.thumbnail_bytes(photo) == example.whole else None


def _example(collection: Collection, source: Original) -> PhotoOrPicture:
    indexed = collection.photo(source) if isinstance(source, Path) else None
    return indexed or Picture.read(source)


def _encode(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG", 100)  # pyright: ignore[reportArgumentType, reportCallIssue]
    return bytes(buffer.data().data())
