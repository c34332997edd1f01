"""What differs between the systems that the tests run on."""

import ctypes
import os
import sys
from importlib import import_module

import pytest

ON_WINDOWS = os.name == "nt"
ON_WINE = ON_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")

if ON_WINE:
    import _winapi

    vars(_winapi).pop("CopyFile2", None)  # Wine aborts in it; without it, shutil copies by itself
    # The Windows build of OpenBLAS crashes when it is forced onto another processor's kernels.
    os.environ.pop("OPENBLAS_CORETYPE", None)


def not_on_wine(reason):
    return pytest.mark.skipif(ON_WINE, reason=f"Wine {reason}")


def not_on_windows(reason):
    return pytest.mark.skipif(ON_WINDOWS, reason=f"Windows {reason}")


links = not_on_wine("makes no symbolic links")
limits = not_on_windows("has no resource limits")
# As odd as each system lets a name be.
ODD = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "café"
TWO_LINES = "two ^lines&" if ON_WINDOWS else 'two\n"lines"\x1b[2J'


def peer(name):
    """A package that our figures are checked against. Only a Python under Wine may lack it."""
    if ON_WINE:
        return pytest.importorskip(name, reason=f"Wine's Python has no {name}")
    return import_module(name)
