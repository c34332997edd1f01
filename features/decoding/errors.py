"""Why a file could not be decoded, when reading it was not the problem."""

import re

from ..errors import MorelikeError

_BYTES_REPR = re.compile(r"""\bb(['"])((?:\\.|(?!\1).)*)\1""")


def plain_text(error: Exception) -> str:
    """A library's message on one short line. Some quote theirs, or a file's, as Python's bytes."""
    text = _BYTES_REPR.sub(lambda found: re.sub(r"\\x..|\\.", " ", found[2]), str(error))
    return " ".join(text.split())[:120]


class Undecodable(MorelikeError):
    """The content is at fault. Trying again is pointless until the file or the decoders change."""


class BrokenDecoder(MorelikeError):
    """The installation is at fault, and the file may be fine."""

    def __init__(self, title: str, cause: Exception) -> None:
        detail = plain_text(cause)
        super().__init__(f"the {title} decoder cannot be loaded ({detail}): install Morelike again")
