"""What every kind of label file is read into."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ....features.errors import MorelikeError
from ....features.sets import Box

IsPhoto = Callable[[str], bool]


class LabelError(MorelikeError):
    def __init__(self, file: Path, line: int | None, problem: str) -> None:
        super().__init__(f"{file.name}{f', line {line}' if line else ''}: {problem}")


class Row(NamedTuple):
    """A photo's verdict for one label. None leaves it unjudged."""

    line: int | None
    photo: str
    label: str
    relevant: bool | None
    box: Box | None = None


@dataclass(frozen=True)
class LabelFile:
    """`notes` are sentences on how the file was read, and on all that was not used.

    The photos in `listed`, given with their lines, lack every label for which they have no row.
    A data set's file gives their `sizes`, and may list photos that the collection does not have.
    """

    rows: Sequence[Row]
    notes: Sequence[str]
    listed: Mapping[str, int | None] = field(default_factory=dict)
    sizes: Mapping[str, tuple[float, float]] | None = None


def first_few(names: Sequence[object], most: int = 5) -> str:
    """The start of a list, for a message."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + more
