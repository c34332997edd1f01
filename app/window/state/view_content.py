"""What each view holds. Call the functions that take a collection off the GUI thread."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum

import numpy as np

from ....core import Collection, Filter, Photo
from ....core.search.listings import RowListing
from ....core.starting_points import StartingPoints
from ....core.text import counted
from ....core.work import Search
from .found import FoundPhotos, Line
from .paging import TileSource


class View(Enum):
    RESULTS = "Results"
    EXPLORE = "Explore"
    DATES = "Dates"
    FOLDERS = "Folders"
    DUPLICATES = "Duplicates"
    ALBUM = "Album"
    NAMED = "Photos"  # What a day, a keyword or some typed text names.
    EXAMPLES = "Examples"
    STACK = "Stack"


HOW_TO_START = "Click + on a photo to find more like it, or draw a box on a thing in it (B)."


@dataclass(frozen=True)
class Sections:
    sizes: Sequence[int] | np.ndarray
    title: Callable[[int], str]
    line: int | None = None  # The section whose heading is the line where the good matches end.
    bare_top: bool = False  # The first tiles need no heading.


@dataclass(frozen=True)
class ViewContent:
    source: TileSource = ()
    summary: str = ""
    sections: Sections | None = None
    captions: bool = False
    starts: StartingPoints | None = None  # In Explore.
    days: Sequence[date] = ()  # In Dates: each section's.
    groups: Sequence[Sequence[Photo]] = ()  # In Duplicates.
    chosen: int | None = None  # The tile to open on.


def found_sections(photos: FoundPhotos) -> Sections | None:
    liked, above = len(photos.liked), photos.cutoff
    if not (photos.has_line or liked):
        return None
    moved = photos.line != Line()
    titles = [
        f"Marked with +: {liked:,}",
        f"{'Above your line' if moved else 'These probably belong'}: {above:,}" * bool(liked),
        "Left out from here on" if moved else "Probably not from here on",
    ]
    titles[2] = titles[2] if photos.has_line else "The closest of the others"
    sizes = [liked, above, len(photos.results) - above]
    return Sections(
        sizes, titles.__getitem__, 2 if photos.has_line else None, not liked and above > 0
    )


def explore(collection: Collection, where: Filter, seed: int) -> ViewContent:
    source = collection.overview(seed, where, stacked=True)
    return ViewContent(source, HOW_TO_START, starts=collection.starting_points(seed, where))


def extended(
    collection: Collection, where: Filter, seed: int, shown: ViewContent
) -> ViewContent | None:
    """Explore with new photos behind those that are shown. None if one of those is gone."""
    now, before = collection.overview(seed, where, stacked=True), shown.source
    if not (isinstance(now, RowListing) and isinstance(before, RowListing)):
        return None
    if (source := now.after(before)) is None:
        return None
    advice = "Click + on a photo to find more like it, or Shuffle for a varied sample of them all."
    summary = advice if len(source) > len(before) else shown.summary
    return ViewContent(source, summary, starts=collection.starting_points(seed, where))


def browse(
    collection: Collection, where: Filter, scope: Filter, view: View, chosen: Photo | None
) -> ViewContent:
    """`scope` is what the view is about, such as a month or an album; `where` holds as well."""
    folders = sorted(filter(None, (where.folder, scope.folder)), key=lambda path: len(path.parts))
    if len(folders) == 2 and not folders[1].is_relative_to(folders[0]):
        return ViewContent()
    limits = {
        "folder": folders[-1] if folders else None,
        "after": max(filter(None, (where.after, scope.after)), default=None),
        "before": min(filter(None, (where.before, scope.before)), default=None),
    }
    both = replace(where, **{k: value for k, value in vars(scope).items() if value} | limits)
    order = "folder" if view is View.FOLDERS else "date"
    source = collection.browse(both, order=order, stacked=True)
    content = ViewContent(source, chosen=chosen and source.place_of(chosen))
    if view is View.DATES:
        days, sizes = source.days()
        dates: list[date] = days.tolist()
        return replace(content, sections=Sections(sizes, lambda n: day_title(dates[n])), days=dates)
    return content if view is View.FOLDERS else replace(content, summary=counted(len(source)))


def day_title(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def position_label(view: View, photo: Photo) -> str:
    """The month or folder of a photo, to show how far a long listing is scrolled."""
    if view is View.DATES:
        return f"{photo.taken:%B %Y}" if photo.taken else "No date taken"
    return photo.relative.rpartition("/")[0] if view is View.FOLDERS else ""


def duplicates(
    collection: Collection, progress: Callable[[int, int], object], cancel: threading.Event
) -> ViewContent:
    groups, caveats = collection.duplicates(progress, cancel), ""
    if groups.cancelled:
        caveats += "Stopped before every photo was checked. "
    if groups.unchecked:
        files = counted(groups.unchecked, "file is", "files are")
        caveats += f"{files} left out: offline, changed or unreadable. "
    if not groups:
        return ViewContent(summary=caveats.strip())
    photos = [photo for group in groups for photo in group]

    def title(index: int) -> str:
        group = groups[index]
        exact = len({photo.fingerprint for photo in group}) == 1
        return (
            counted(len(group), "identical copy", "identical copies")
            if exact
            else f"{len(group):,} copies, the best first"
        )

    summary = f"{counted(len(groups), 'group')} of copies. {caveats}Shared details are faint."
    sections = Sections(np.array(list(map(len, groups))), title)
    return ViewContent(photos, summary, sections, True, groups=groups)


def stack(photos: Sequence[Photo]) -> ViewContent:
    return ViewContent(
        list(photos),
        f"{counted(len(photos), 'file')}: copies, versions, or the frames of a burst.",
        captions=True,
    )


def examples(search: Search) -> ViewContent:
    titles = [f"More like these: {len(search.like):,}", f"Less like these: {len(search.unlike):,}"]
    sections = Sections([len(search.like), len(search.unlike)], titles.__getitem__)
    advice = "L and U change a mark, or take it back."
    return ViewContent([*search.like[::-1], *search.unlike[::-1]], advice, sections)
