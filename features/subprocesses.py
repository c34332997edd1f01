"""Starting a Python subprocess that works for us, and its side of the pipe."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO


def start(command: Sequence[str], environment: Mapping[str, str] = {}) -> "subprocess.Popen[Any]":
    """It has binary pipes in and out, and Ctrl-C does not reach it: the parent ends it."""
    environment = {**os.environ, **environment}
    options: dict[str, Any] = {"process_group": 0}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.BELOW_NORMAL_PRIORITY_CLASS
        options = {"creationflags": flags}
        if command[0] == sys.executable != sys._base_executable:
            # A virtual environment's python.exe starts the real one, which a kill could miss.
            command = [sys._base_executable, *command[1:]]
            environment["__PYVENV_LAUNCHER__"] = sys.executable
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=nowhere, env=environment, **options
    )


def take_standard_input() -> BinaryIO:
    """On Windows, numpy hangs as it loads if another thread is reading descriptor 0."""
    pipe = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe
