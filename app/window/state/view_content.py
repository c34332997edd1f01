"""What each view holds. Call the functions that take a collection off the GUI thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from ....core import Collection, Filter, Hit, Photo, Results
from ....core.text import counted
from ....core.work import Search
from .paging import PhotoOrPicture, TileSource, read_tiles
from .selection import Selection

DEFAULT_CUTOFF = 20
PART_PREFIX = "Part of "  # Starts the name of an example that was cut from a photo.


class View(Enum):
    RESULTS = "Results"
    FOUND = "Found"
    EXPLORE = "Explore"
    DATES = "Dates"
    FOLDERS = "Folders"
    DUPLICATES = "Duplicates"
    STACK = "Stack"


SEARCH_VIEWS = (View.RESULTS, View.FOUND)


@dataclass(frozen=True)
class Sections:
    sizes: Sequence[int] | np.ndarray
    title: Callable[[int], str]
    faded: int | None = None  # A section that is shown for context only.


@dataclass(frozen=True)
class ViewContent:
    source: TileSource = ()
    summary: str = ""
    sections: Sections | None = None
    captions: bool = False


@dataclass(frozen=True)
class FoundPhotos:
    """The liked photos, then every result. Those down to the cut-off count as found."""

    liked: Sequence[Photo]
    results: Results

    def __len__(self) -> int:
        return len(self.liked) + len(self.results)

    def __getitem__(self, ranks: slice) -> list[Hit | PhotoOrPicture]:
        start, stop = (max(0, end - len(self.liked)) for end in (ranks.start, ranks.stop))
        return [*self.liked[ranks], *self.results[start:stop]]

    def cutoff(self, search: Search) -> int:
        return min(DEFAULT_CUTOFF if search.cutoff is None else search.cutoff, len(self.results))

    def sections(self, search: Search) -> Sections:
        cutoff = self.cutoff(search)
        titles = [
            f"Liked: {len(self.liked):,}",
            f"Best results: {cutoff:,}",
            "Below the cut-off, and not included. Use a photo's scissors to cut after it.",
        ]
        return Sections(
            [len(self.liked), cutoff, len(self.results) - cutoff], titles.__getitem__, 2
        )

    def selection(self, search: Search) -> Selection:
        """The tiles above the cut-off, less those unliked or unmarked since the round."""
        count = len(self.liked) + self.cutoff(search)
        selection = Selection.span(0, count - 1) if count else Selection()
        kept = set(self.photos(search))
        for rank, tile in enumerate(read_tiles(self, range(count))):
            if tile.example not in kept:
                selection = selection.toggled(rank)
        return selection

    def photos(self, search: Search) -> list[Photo]:
        """What is found, with the marks made since the round counted too."""
        liked = [example for example in search.like if isinstance(example, Photo)]
        best = [hit.photo for hit in self.results[: self.cutoff(search)]]
        unliked = set(search.unlike)
        return [photo for photo in dict.fromkeys([*liked, *best]) if photo not in unliked]


def results(ranked: Results, search: Search) -> ViewContent:
    from_part = any(
        not isinstance(e, Photo) and e.name.startswith(PART_PREFIX) for e in search.like
    )
    advice = (
        "Photos that show mainly the part you chose. Mark some, then Refine."
        if from_part
        else "Best first. Mark some as liked or unliked, then Refine."
    )
    return ViewContent(ranked, advice)


def found(ranked: Results, search: Search) -> ViewContent:
    return ViewContent(
        FoundPhotos([each for each in search.like if isinstance(each, Photo)], ranked)
    )


def explore(collection: Collection, where: Filter, seed: int) -> ViewContent:
    source = collection.overview(seed, where, stacked=True)
    return ViewContent(source, "A varied sample comes first. Like a photo to find more like it.")


def browse(collection: Collection, where: Filter, scope: Filter, view: View) -> ViewContent:
    """`scope` is the month or folder chosen in the tree; `where` holds as well."""
    folders = sorted(filter(None, (where.folder, scope.folder)), key=lambda path: len(path.parts))
    if len(folders) == 2 and not folders[1].is_relative_to(folders[0]):
        return ViewContent()
    both = replace(
        where,
        folder=folders[-1] if folders else None,
        after=max(filter(None, (where.after, scope.after)), default=None),
        before=min(filter(None, (where.before, scope.before)), default=None),
    )
    source = collection.browse(both, order="date" if view is View.DATES else "folder", stacked=True)
    return ViewContent(source)


def position_label(view: View, photo: Photo) -> str:
    """The month or folder of a photo, to show how far a long listing is scrolled."""
    if view is View.DATES:
        return f"{photo.taken:%B %Y}" if photo.taken else "No date taken: sorted by the file's date"
    return photo.relative.rpartition("/")[0] if view is View.FOLDERS else ""


def duplicates(collection: Collection) -> ViewContent:
    if not (groups := collection.duplicates()):
        return ViewContent()
    photos = [photo for group in groups for photo in group]

    def title(index: int) -> str:
        group = groups[index]
        exact = len({photo.fingerprint for photo in group}) == 1
        return (
            counted(len(group), "identical copy", "identical copies")
            if exact
            else f"{counted(len(group), 'version')} of one photo"
        )

    summary = f"{counted(len(groups), 'group')} of copies. Morelike never deletes a photo."
    return ViewContent(photos, summary, Sections(np.array(list(map(len, groups))), title), True)


def stack(photos: Sequence[Photo]) -> ViewContent:
    return ViewContent(
        list(photos),
        f"{counted(len(photos), 'file holds', 'files hold')} this photo.",
        captions=True,
    )
