"""Files that a cloud service lists without keeping them here. Opening one would download it."""

import errno
import os

REASON = "online only: it is not downloaded to this computer"
_WINDOWS_ATTRIBUTES = 0x1000 | 0x40000 | 0x400000  # offline, recall on open, recall on data access
_MACOS_DATALESS = 0x40000000


def is_online_only(status: os.stat_result) -> bool:
    return bool(
        getattr(status, "st_file_attributes", 0) & _WINDOWS_ATTRIBUTES
        or getattr(status, "st_flags", 0) & _MACOS_DATALESS
    )


def require_local(status: os.stat_result) -> None:
    if is_online_only(status):
        raise OSError(errno.EAGAIN, REASON)


def name_behind_stub(name: str) -> str:
    """Before macOS 14, iCloud replaces such a file with .NAME.icloud. Empty for any other name."""
    return name[1:].removesuffix(".icloud") if name[0] == "." and name.endswith(".icloud") else ""
