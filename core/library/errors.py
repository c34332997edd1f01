"""What can go wrong with an index."""

from ...features.errors import MorelikeError


class Busy(MorelikeError):
    """Another process is writing to the index. Reading it still works."""


class Damaged(MorelikeError):
    """Part of the index fails its checks. An update rebuilds that part."""

    def __init__(self, part: str) -> None:
        super().__init__(f"The index's {part} needs rebuilding: update the collection to do that")


class Merged(Damaged):
    """The index that some results came from has since been merged into another, and deleted."""

    def __init__(self) -> None:
        MorelikeError.__init__(self, "This collection has been merged with another: search again")


class NewerIndex(MorelikeError):
    def __init__(self, folder: object) -> None:
        super().__init__(
            f"The index in {folder} was made by a newer Morelike: upgrade Morelike to open it, "
            "or set MORELIKE_HOME to another folder to index afresh"
        )


class CannotRead(MorelikeError):
    def __init__(self, folder: object, cause: Exception) -> None:
        reason = getattr(cause, "strerror", None) or cause
        super().__init__(
            f"Cannot read the index in {folder} ({reason}). Nothing in it was changed: "
            "check that drive and the folder's permissions, and try again"
        )


class CannotWrite(MorelikeError):
    def __init__(self, folder: object, cause: Exception) -> None:
        reason = getattr(cause, "strerror", None) or cause
        super().__init__(
            f"Cannot write the index in {folder} ({reason}). Finished work is kept: "
            "free some space there, or check that it is writable, and update again"
        )
