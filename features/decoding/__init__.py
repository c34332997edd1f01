"""Any photo file to an upright sRGB picture. Pillow is imported on first use of `decode`."""

from typing import TYPE_CHECKING, Any

from . import online_only
from .errors import BrokenDecoder, Undecodable
from .suffixes import FORMATS, RAW_SUFFIXES, looks_like_photo

if TYPE_CHECKING:
    from .pipeline import Decoded, decode

__all__ = [
    "FORMATS",
    "RAW_SUFFIXES",
    "BrokenDecoder",
    "Decoded",
    "Undecodable",
    "decode",
    "looks_like_photo",
    "online_only",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    from . import pipeline

    return getattr(pipeline, name)
