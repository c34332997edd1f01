"""When a file last changed in any way. It reveals an edit that kept the size and the date.

That is `st_ctime`, except on Windows, where Python gives the time of creation under that name.
"""

import os
import sys
from collections.abc import Callable

ChangeTime = Callable[[str, os.stat_result], int]  # from a file's name and status, in nanoseconds

if sys.platform != "win32":

    def change_time(path: str | os.PathLike[str], status: os.stat_result) -> int:
        return status.st_ctime_ns

    def change_times_in(folder: str) -> ChangeTime:
        return change_time

else:
    import ctypes
    import struct
    from collections.abc import Iterator
    from contextlib import closing
    from ctypes import wintypes

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.restype = wintypes.HANDLE
    _READ_ATTRIBUTES, _LIST_FOLDER = 0x80, 0x1
    _SHARE_ALL, _OPEN_EXISTING, _FOLDERS_TOO = 7, 3, 0x02000000
    _BASIC_INFO, _FOLDER_INFO = 0, 10  # FILE_BASIC_INFO and FILE_ID_BOTH_DIR_INFO
    _BASIC_CHANGE = struct.Struct("<24xq")
    _FOLDER_ENTRY = struct.Struct("<I28xq20xI40x")  # the next entry's offset, the time, name bytes

    def change_time(path: str | os.PathLike[str], status: os.stat_result) -> int:
        """0 if the drive does not say."""
        with closing(_answers(path, _READ_ATTRIBUTES, _BASIC_INFO, 40)) as answers:
            return 100 * _BASIC_CHANGE.unpack_from(next(answers, bytes(40)))[0]

    def change_times_in(folder: str) -> ChangeTime:
        """Lists the folder once, because opening each of its files would take far longer."""
        times = {}
        for entries in _answers(folder, _LIST_FOLDER, _FOLDER_INFO, 1 << 16):
            start, step = 0, 1
            while step:
                step, time, length = _FOLDER_ENTRY.unpack_from(entries, start)
                name = entries[start + _FOLDER_ENTRY.size :][:length]
                times[str(name, "utf-16-le", "surrogatepass")] = 100 * time
                start += step
        return lambda name, status: times.get(name, 0)

    def _answers(
        path: str | os.PathLike[str], access: int, kind: int, size: int
    ) -> Iterator[memoryview]:
        """Asks Windows about a file until it has no more to say, or cannot."""
        arguments = (access, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_TOO, None)
        handle = wintypes.HANDLE(_kernel.CreateFileW(os.fspath(path), *arguments))
        buffer = ctypes.create_string_buffer(size)
        try:
            while _kernel.GetFileInformationByHandleEx(handle, kind, buffer, size):
                yield memoryview(buffer.raw)
        finally:
            _kernel.CloseHandle(handle)
