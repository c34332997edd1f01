"""The lines under a tile, shortened so that they still tell alike files apart."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from ....core import Photo
from ....core.text import readable
from ..support.text import byte_size

Fits = Callable[[str], bool]
_PIECES = re.compile(r"\d+|.", re.DOTALL)  # A number is kept or left out whole.


def caption_lines(photo: Photo, others: Sequence[Photo], fits: Fits, lines: int) -> list[str]:
    """Its name, its folder, and its pixels and bytes: on one line, or on two if there are four."""
    name = shortened(photo.path.name, (each.path.name for each in others), fits)
    folder = shortened(_folder(photo), map(_folder, others), fits)
    pixels, size = f"{photo.width} × {photo.height}", byte_size(photo.size)
    tight = pixels.replace(" ", "")
    choices = [[pixels, tight], [size]] if lines > 3 else [[f"{pixels} · {size}", tight]]
    return [name, folder, *(next(filter(fits, each), "") for each in choices)]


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


def _folder(photo: Photo) -> str:
    return photo.relative.rpartition("/")[0] or photo.path.parent.name
