"""The lines under a tile, shortened so that they still tell alike files apart."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from ....core import Photo
from ....core.text import readable
from ..support.text import byte_size, date_taken

Fits = Callable[[str], bool]
_PIECES = re.compile(r"\d+|.", re.DOTALL)  # A number is kept or left out whole.


def caption_lines(photo: Photo, others: Sequence[Photo], fits: Fits) -> list[tuple[str, bool]]:
    """Its name, folder, pixels, bytes, date and tags; and whether each tells it from the others."""
    lines = []
    for fact in (_name, _folder, _pixels, _bytes, _date, _tags):
        theirs = {fact(each) for each in others} - {fact(photo)}
        lines.append((shortened(fact(photo), theirs, fits), bool(theirs) or len(others) < 2))
    return lines


def shortened(text: str, others: Iterable[str], fits: Fits) -> str:
    """Leave out what lies farthest from the places where `text` parts from the others."""
    text = readable(text)
    if fits(text):
        return text
    pieces = _PIECES.findall(text)
    rivals = [_PIECES.findall(each) for each in set(map(readable, others)) - {text}]
    forks = {_first_difference(pieces, each) for each in rivals}
    # The last fork is the one from the most similar text.
    anchor = max(forks, default=len(_PIECES.findall(text[: text.rfind("/") + 1])))
    depths = list(accumulate(piece == "/" for piece in pieces))
    telling = {depths[fork] for fork in forks}

    def remoteness(at: int) -> tuple[bool, bool, float]:
        distance = max(at - anchor, 1.5 * (anchor - at))  # What follows a fork says more.
        return depths[at] != depths[anchor], depths[at] not in telling, distance

    kept: list[str] = list(pieces)
    for at in sorted(range(len(pieces)), key=remoteness, reverse=True):
        kept[at] = "…"
        if fits(text := re.sub("…+", "…", "".join(kept))):
            break
    return text


def _first_difference(pieces: Sequence[str], others: Sequence[str]) -> int:
    differing = (at for at, piece in enumerate(pieces) if at >= len(others) or piece != others[at])
    return next(differing, len(pieces) - 1)


def _name(photo: Photo) -> str:
    return photo.path.name


def _pixels(photo: Photo) -> str:
    return f"{photo.width}×{photo.height}"


def _bytes(photo: Photo) -> str:
    return byte_size(photo.size)


def _date(photo: Photo) -> str:
    return date_taken(photo.taken) if photo.taken else "No date"


def _tags(photo: Photo) -> str:
    return " ".join(filter(None, ["★" * (photo.rating or 0), ", ".join(photo.keywords)]))


def _folder(photo: Photo) -> str:
    return photo.relative.rpartition("/")[0] or photo.path.parent.name
