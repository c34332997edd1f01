"""Reads a label file, which is a table, TREC qrels or COCO's JSON, into rows."""

import codecs
import json
from pathlib import Path

from .coco import read_coco
from .qrels import is_qrels, read_qrels
from .rows import IsPhoto, LabelError, LabelFile
from .table import read_table

MAX_TEXT_BYTES, MAX_JSON_BYTES = 256 * 2**20, 2**30
_JSON_STARTS = (b"{", b"[{", b"[\n", b"[\r")
_SPREADSHEET_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_file(file: Path, is_photo: IsPhoto) -> LabelFile:
    """`is_photo` says whether a text names a photo of the collection."""
    data = _contents(file).removeprefix(codecs.BOM_UTF8)
    if data[:100].lstrip().startswith(_JSON_STARTS):
        parsed = read_coco(file, data)
    else:
        text = _text(file, data)
        read = read_qrels if is_qrels(text, is_photo) else read_table
        parsed = read(file, text, is_photo)
    if not parsed.rows:
        raise LabelError(file, None, "no row has both a photo and a label")
    return parsed


def _contents(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_JSON_BYTES:
            raise LabelError(file, None, f"a label file may have up to {MAX_JSON_BYTES >> 20} MB")
        return file.read_bytes()
    except OSError as error:
        raise LabelError(file, None, error.strerror or "cannot be read") from error


def _text(file: Path, data: bytes) -> str:
    if data.startswith(_SPREADSHEET_STARTS):
        raise LabelError(file, None, "this is a workbook or an archive; save it as CSV UTF-8")
    if len(data) > MAX_TEXT_BYTES:
        raise LabelError(file, None, f"a table or qrels may have up to {MAX_TEXT_BYTES >> 20} MB")
    try:
        text = data.decode(json.detect_encoding(data))  # tells UTF-8, -16 and -32 apart
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        raise LabelError(file, line, "this is not UTF-8 text; save it as CSV UTF-8") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")
