"""Why a file could not be decoded, when reading it was not the problem."""

from ..errors import MorelikeError


class Undecodable(MorelikeError):
    """The content is at fault. Trying again is pointless until the file or the decoders change."""


class BrokenDecoder(MorelikeError):
    """The installation is at fault, and the file may be fine."""

    def __init__(self, title: str, cause: Exception) -> None:
        detail = " ".join(str(cause).split())[:120]
        super().__init__(f"the {title} decoder cannot be loaded ({detail}): install Morelike again")
