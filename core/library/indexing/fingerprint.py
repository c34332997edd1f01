"""Telling contents apart without decoding them."""

import errno
import os
import stat

from xxhash import xxh3_128

from ....features.decoding import RAW_SUFFIXES, Undecodable, online_only
from ..store.records import FileState

_CHUNK = 1 << 18
_READ_WHOLE_UP_TO = 2 << 30
# Sampling a RAW is enough: only its metadata, near an end, is edited, and sensor noise differs.
_SAMPLED_HEAD, _SAMPLED_TAIL, _SAMPLE, _SAMPLES = 128 << 10, 32 << 10, 4 << 10, 8


def file_state(path: str) -> FileState:
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):
        raise Undecodable("a device, pipe or socket, not a file")
    online_only.require_local(status)
    return FileState.of(path, status)


def is_sampled(name: str, size: int) -> bool:
    """Whether a file's fingerprint leaves some of its bytes out."""
    is_raw = os.path.splitext(name)[1].lower() in RAW_SUFFIXES
    return size > (4 * _SAMPLED_HEAD if is_raw else _READ_WHOLE_UP_TO)


def fingerprint(path: str) -> tuple[bytes, FileState]:
    """Hash a file. It is read whole, which also has it cached for the decoder, unless it is RAW."""
    try:
        state = file_state(path)
    except FileNotFoundError:
        if os.path.islink(path):
            raise OSError(errno.ENOENT, "a link to a file that is missing") from None
        raise
    digest = xxh3_128(b"%d " % state.size)
    with open(path, "rb", buffering=0) as file:
        if is_sampled(path, state.size):
            middle = [(state.size * n // (_SAMPLES + 1), _SAMPLE) for n in range(1, _SAMPLES + 1)]
            parts = [(0, _SAMPLED_HEAD), *middle, (state.size - _SAMPLED_TAIL, _SAMPLED_TAIL)]
            for start, length in parts:
                file.seek(start)
                digest.update(file.read(length))
        else:
            buffer = memoryview(bytearray(min(state.size, _CHUNK)))
            while length := file.readinto(buffer):
                digest.update(buffer[:length])
    return digest.digest(), state
