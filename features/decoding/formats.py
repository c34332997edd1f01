"""Which reader a file needs, by its first bytes. A reader is imported when first needed."""

import re
from collections.abc import Callable
from importlib import import_module

from .errors import BrokenDecoder, Undecodable
from .request import Request, StoredImage

HEADER_BYTES = 64

# Signature, the format's name in messages, and its reader as module.function. First match wins.
_FORMATS = [
    (re.compile(signature, re.DOTALL), title, reader)
    for signature, title, reader in (
        (rb"\xff\xd8\xff", "JPEG", "jpeg.read_jpeg"),
        (rb"\x89PNG", "PNG", "common.read_png"),
        (rb"GIF8[79]a", "GIF", "common.read_gif"),
        (rb"BM.{13}\0\0\0", "BMP", "common.read_bmp"),
        (rb"RIFF....WEBP", "WebP", "common.read_webp"),
        (rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51", "JPEG 2000", "common.read_jp2"),
        (rb"\0\0\0\x0cJXL |\xff\x0a", "JPEG XL", "jxl.read_jxl"),
        (rb"II[*+]\0|MM\0[*+]", "TIFF or RAW", "tiff.read_tiff"),
        (rb"....ftypcrx |IIR[OS]|MMOR|IIU\0|FUJIFILM", "RAW", "raw.read_raw"),
        (rb"II....HEAPCCDR|\0MRM|FOVb", "RAW", "raw.read_raw"),
        (rb"....ftyp(....)*?avi[fs]", "AVIF", "avif.read_avif"),
        (rb"....ftyp(....)*?(he[iv][cxms]|m[is]f1)", "HEIC", "heic.read_heic"),
    )
]


def identify(header: bytes) -> tuple[str, Callable[[Request], StoredImage]]:
    for signature, title, reader in _FORMATS:
        if signature.match(header):
            module, function = reader.split(".")
            try:
                return title, getattr(import_module(f".{module}", __package__), function)
            except Exception as error:  # a library that cannot load may raise anything
                raise BrokenDecoder(title, error) from error
    if not header:
        raise Undecodable("the file is empty")
    if header.lstrip().startswith(b"<"):
        raise Undecodable("not a picture: it holds a web page or other markup")
    raise Undecodable("not a picture in a format that Morelike reads")
