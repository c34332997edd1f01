"""The fault of a file's content, as opposed to a failure to read it."""

from ..errors import MorelikeError


class Undecodable(MorelikeError):
    """Trying again is pointless until the file changes."""
