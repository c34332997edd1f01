"""Which decoders are installed, and telling their faults from a photo's."""

import os
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from traceback import walk_tb
from zlib import crc32

DECODING_VERSION = 2  # goes up whenever our code learns to read files that it refused
_LIBRARIES = {
    "pillow": "PIL",
    "pillow-heif": "pillow_heif",
    "pillow-jxl-plugin": "pillow_jxl",
    "rawpy": "rawpy",
    "tifffile": "tifffile",
    "imagecodecs": "imagecodecs",
}


def decoders_id() -> str:
    """A text that changes when a decoder is upgraded or installed again. None is imported."""
    facts: list[object] = [DECODING_VERSION]
    for distribution, module in _LIBRARIES.items():
        with suppress(metadata.PackageNotFoundError):
            facts.append(metadata.version(distribution))
        if (spec := find_spec(module)) and spec.origin:
            facts.append(os.stat(spec.origin).st_mtime_ns)
    return f"{crc32(repr(facts).encode()):08x}"


def is_import_failure(error: BaseException | None) -> bool:
    """Whether this error, or one that led to it, came from importing a module."""
    while error:
        frames = [frame for frame, _ in walk_tb(error.__traceback__)]
        # A library that cannot load may raise anything, such as ctypes' OSError.
        in_module = any(frame.f_code.co_name == "<module>" for frame in frames)
        if in_module or isinstance(error, ImportError):
            return True
        error = error.__cause__ or error.__context__
    return False
