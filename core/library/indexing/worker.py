"""An indexing subprocess. It answers pickled requests in order, and ends when its parent does."""

import faulthandler
import gc
import os
import pickle
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from PIL import Image

from ....features import decoding
from ....features.decoding.dates import Date
from ....features.decoding.installation import is_import_failure
from ....features.decoding.request import MAX_JPEG_PIXELS
from ....features.errors import MorelikeError
from ....features.sets import load_extractor
from ....features.subprocesses import take_standard_input
from ....features.thumbnail import encode_thumbnail, open_thumbnail
from ..store.records import DecodedPhoto, FileState, HeaderFacts
from ..store.thumbnail_packs import PackLocation, read_thumbnail
from .compare_files import compare_files
from .fingerprint import file_state

if TYPE_CHECKING:
    from ....features.decoding.header import Header

UNRESERVED_BYTES = 24 << 20  # a decoding may take this much memory without asking the parent
# For when a decoder hangs holding the GIL and the parent is dead, so that nobody else can end it.
_LAST_RESORT_SECONDS = 1800


def decode_file(path: str, state: FileState, reserve: Callable[[int], None]) -> DecodedPhoto:
    try:
        decoded = decoding.decode(Path(path), reserve=reserve)
        date, camera = decoded.metadata.date, decoded.metadata.camera
        header = _header(path)
        tags = header.tags()
        # A RAW's own tags may be newer than its preview's.
        if decoded.format == "raw" or not (date and date.is_original):
            header_date, header_camera = _date_and_camera(header, decoded.format)
            is_better = header_date and (not date or header_date.is_original >= date.is_original)
            date, camera = header_date if is_better else date, header_camera or camera
    finally:
        _require_unchanged(path, state.stamp)
    thumbnail = encode_thumbnail(decoded.image)
    facts = (decoded.width, decoded.height, decoded.format, date.moment if date else None, camera)
    codes = {"look": _codes("look", thumbnail)}
    return DecodedPhoto(thumbnail, *facts, codes, bool(date and date.is_original), tags)


def read_header(path: str, stamp: int, format: str, size: tuple[int, int]) -> HeaderFacts:
    """For a photo that is indexed already, with this format and size."""
    _require_unchanged(path, stamp)
    if format == "raw":
        from ....features.decoding.raw import on_sensor, sensor_size

        size = on_sensor(size, sensor_size(Path(path)))
    header = _header(path)
    return HeaderFacts(*_date_and_camera(header, format), size, header.tags())


def _header(path: str) -> "Header":
    from ....features.decoding.header import Header  # within a task, which can report a failure

    return Header.of(Path(path))


def _date_and_camera(header: "Header", format: str) -> tuple[Date | None, str | None]:
    metadata = header.metadata()
    date = metadata.date
    # A RAW is neither scanned nor edited, so any date in it is the camera's.
    date = Date(date.moment, True) if date and format == "raw" else date
    return date, metadata.camera


def _require_unchanged(path: str, stamp: int) -> None:
    if file_state(path).stamp != stamp:  # the fingerprint would be of another content
        raise OSError("it was still being written")


def extract(name: str, index: Path, place: PackLocation) -> bytes:
    return _codes(name, read_thumbnail(index, place))


def _codes(name: str, thumbnail: bytes) -> bytes:
    return load_extractor(name)(open_thumbnail(thumbnail)).tobytes()


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(5)  # a search, or any other program, goes first
    # Decoders print, so the answers get a descriptor of their own.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    pipe = take_standard_input()
    Image.MAX_IMAGE_PIXELS = MAX_JPEG_PIXELS  # also for the headers that comparing reads
    requests: SimpleQueue[tuple[Any, ...]] = SimpleQueue()
    granted = threading.Semaphore(0)

    def listen() -> None:
        try:
            while True:
                request = pickle.load(pipe)
                granted.release() if request == ("granted",) else requests.put(request)
        finally:
            os._exit(0)

    def say(kind: str, value: object = None) -> None:
        answers.write(pickle.dumps((kind, value)))
        answers.flush()

    def reserve(needed: int) -> None:
        if needed > UNRESERVED_BYTES:
            say("reserve", needed)
            granted.acquire()

    threading.Thread(target=listen, daemon=True).start()
    tasks: dict[str, Callable[..., object]] = {
        "decode": partial(decode_file, reserve=reserve),
        "compare": partial(compare_files, reserve=reserve),
        "extract": extract,
        "header": read_header,
    }
    loaded = set()
    while True:
        task, *arguments = requests.get()
        faulthandler.dump_traceback_later(_LAST_RESORT_SECONDS, exit=True)
        needs = arguments[0] if task == "extract" else "look"
        try:
            # A step of its own, so that no photo is blamed for a slow or broken installation.
            if needs not in loaded:
                say("loading")
                gc.disable()  # it would walk all that the libraries define, again and again
                load_extractor(needs)(Image.new("RGB", (64, 64)))
                gc.freeze()
                gc.enable()
                loaded.add(needs)
                say("loaded")
            say("done", tasks[task](*arguments))
        except Exception as error:
            fault, reason = _describe(error)
            say("failed", (fault if needs in loaded else "loading", reason))
        faulthandler.cancel_dump_traceback_later()


def _describe(error: Exception) -> tuple[str, str]:
    """The kind of fault and its reason, as text: not every exception survives pickling."""
    if isinstance(error, decoding.BrokenDecoder):
        return "reading", str(error)
    if is_import_failure(error):
        return "reading", f"a library cannot be loaded ({error}): install Morelike again"
    if isinstance(error, OSError):
        return "reading", error.strerror or str(error)
    if isinstance(error, MemoryError):
        return "reading", "not enough memory"
    known = isinstance(error, MorelikeError)
    return "content", str(error) if known else f"{type(error).__name__}: {error}"


if __name__ == "__main__":
    main()
