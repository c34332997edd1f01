"""What a subprocess needs to hear from its parent."""

import os
from typing import BinaryIO


def take_standard_input() -> BinaryIO:
    """On Windows, numpy hangs as it loads if another thread is reading descriptor 0."""
    pipe = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe
