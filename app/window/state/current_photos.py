"""The photos that commands act on: the cursor, the selection, the viewed photo and its box."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QRectF, Signal

from ....core import Photo
from ..support.tasks import Tasks
from . import boxes
from .navigation import Navigation
from .paging import PagedTiles, PhotoOrPicture, Tile, TileSource, read_photos
from .selection import Selection
from .session import Session
from .view_content import View


class PhotoList(QObject):
    """What one grid holds, with its cursor, its selection and the part that is in view."""

    changed = Signal()
    tiles_changed = Signal()  # The part of `changed` that needs a repaint.
    reveal_wanted = Signal(int)  # Asks the grid to scroll to a rank.

    def __init__(self, tasks: Tasks, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks = tasks
        self.tiles_changed.connect(self.changed)
        self._reset(())

    @property
    def tile_at_cursor(self) -> Tile | None:
        return None if self.cursor is None else self.tiles.get(self.cursor)

    def visible_photos(self) -> list[Photo]:
        return self.tiles.photos_at(self.visible)

    def show(self, source: TileSource) -> None:
        self._reset(source)
        self.tiles.get(0)
        self.select(Selection())

    def set_visible(self, ranks: range, top: int) -> None:
        if (ranks, top) != (self.visible, self.top):
            self.visible, self.top = ranks, top
            self.changed.emit()

    def select(self, selection: Selection) -> None:
        self.selection = selection
        self.tiles_changed.emit()

    def set_cursor(self, rank: int | None) -> None:
        self.cursor = rank
        self.tiles_changed.emit()

    def pick(self, rank: int) -> None:
        self.cursor = self._anchor = rank
        self.select(Selection.span(rank, rank))

    def extend_to(self, rank: int) -> None:
        self.cursor = rank
        self.select(Selection.span(self._anchor, rank))

    def toggle(self, rank: int) -> None:
        self.cursor = self._anchor = rank
        self.select(self.selection.toggled(rank))

    def toggle_at_cursor(self) -> None:
        if self.cursor is not None:
            self.toggle(self.cursor)

    def _reset(self, source: TileSource) -> None:
        self.tiles = PagedTiles(source, self._tasks, self.tiles_changed.emit)
        self.cursor: int | None = None
        self.selection = Selection()
        self.visible = range(0)  # The tiles that are in view from top to bottom.
        self.top = 0  # The first tile that is in view at all.
        self._anchor = 0


class CurrentPhotos(PhotoList):
    """The main grid's list, and the viewer's photo and box."""

    photo_changed = Signal()
    viewer_changed = Signal()  # It opened, closed or went to another rank.
    box_changed = Signal()
    box_drawn = Signal()  # The drag that `drawing` awaited has ended.
    focus_wanted = Signal()  # Asks for the keyboard focus to go to the photos.

    def __init__(
        self, tasks: Tasks, session: Session, navigation: Navigation, parent: QObject
    ) -> None:
        super().__init__(tasks, parent)
        self._session, self._navigation = session, navigation
        self.viewed_tiles: PagedTiles | None = None  # The grid's, or an example strip's.
        self.viewed_rank = 0
        self.zoomed_part = boxes.WHOLE  # What the viewer shows of its photo.
        self.box: QRectF | None = None
        self.drawing = False  # The viewer was opened for one drag, which searches as it ends.
        self._examples: PhotoList | None = None  # Of the example strip that has the focus.
        self._announced: PhotoOrPicture | None = None
        self.note_of: Callable[[Tile], str] = lambda tile: ""  # The side panel's, while it is open.
        self.changed.connect(self._announce_photo)
        for signal in (self.viewer_changed, self.box_changed):
            signal.connect(self.changed)
        for signal in (session.round_changed, session.collection_changed):
            signal.connect(self.close_viewer)

    @property
    def viewing(self) -> bool:
        return self.viewed_tiles is not None

    @property
    def tile(self) -> Tile | None:
        """The one in the viewer, or else at the cursor."""
        viewed = self.viewed_tiles
        return self.tile_at_cursor if viewed is None else viewed.get(self.viewed_rank)

    @property
    def photo(self) -> PhotoOrPicture | None:
        return tile.example if (tile := self.tile) else None

    @property
    def part(self) -> QRectF | None:
        """The part of `photo` that counts in the search."""
        box = self._session.part_of(tile) if (tile := self.tile) else None
        return boxes.as_rect(box) if box else None

    @property
    def chosen_examples(self) -> list[Photo] | None:
        """The photos selected in an example strip, while it has the focus and a selection."""
        strip = self._examples
        if strip is None or not strip.selection or self.viewing:
            return None
        return read_photos(strip.tiles.source, strip.selection)

    def focus_examples(self, examples: PhotoList | None) -> None:
        self._examples = examples
        self.changed.emit()

    @property
    def rank(self) -> int | None:
        """Where `photo` lies in the grid. An example in the viewer lies nowhere."""
        return self.cursor if self.viewed_tiles in (None, self.tiles) else None

    @property
    def uses_selection(self) -> bool:
        """Whether commands act on the selection, and not on `photo`."""
        return bool(self.selection) and not self.viewing

    @property
    def chosen_count(self) -> int:
        return len(self.selection) if self.uses_selection else int(isinstance(self.photo, Photo))

    def select_all(self) -> None:
        found, count = self._navigation.found, len(self.tiles)
        if found is None or not found.has_line:
            self.select(Selection.span(0, count - 1) if count else Selection())
        else:
            self.select(found.selection(self._session.search))

    def go(self, view: View) -> None:
        self.close_viewer()
        self._navigation.go(view)
        self.focus_wanted.emit()

    def open_stack(self, rank: int | None = None) -> None:
        tile = self.tile_at_cursor if rank is None else self.tiles.get(rank)
        if tile and isinstance(tile.example, Photo):
            self.close_viewer()
            self._navigation.open_stack([tile.example, *tile.stack])

    def view(self, tiles: PagedTiles | None, rank: int = 0) -> None:
        """Show one of these tiles in the viewer. The grid's cursor follows if they are its own."""
        self.viewed_tiles, self.viewed_rank = tiles, rank
        self.box, self.drawing = None, False
        self.viewer_changed.emit()
        self.box_changed.emit()
        if tiles is self.tiles:
            self.reveal_wanted.emit(rank)
            self.pick(rank)

    def step_viewer(self, step: int) -> None:
        if self.viewed_tiles is not None and 0 <= self.viewed_rank + step < len(self.viewed_tiles):
            self.view(self.viewed_tiles, self.viewed_rank + step)

    def close_viewer(self) -> None:
        if self.viewing:
            self.view(None)

    def toggle_viewer(self) -> None:
        rank = next(iter(self.visible), 0) if self.cursor is None else self.cursor
        self.view(None if self.viewing else self.tiles, rank)

    def set_box(self, box: QRectF | None) -> None:
        self.box = box
        self.box_changed.emit()

    def toggle_box(self) -> None:
        if not self.viewing:
            self.toggle_viewer()
        part, zoomed = self.part, self.zoomed_part
        start = part if part is not None and zoomed.contains(part) else boxes.middle(zoomed)
        self.drawing = False
        self.set_box(start if self.box is None else None)

    def begin_drawing(self, rank: int | None = None) -> None:
        """Open this tile, or the current photo, for a box to be dragged on it."""
        if rank is not None:
            self.view(self.tiles, rank)
        elif not self.viewing:
            self.toggle_viewer()
        self.drawing = True
        self.set_box(None)

    def end_drag(self) -> None:
        if self.drawing and self.box is not None:
            self.drawing = False
            self.box_changed.emit()
            self.box_drawn.emit()

    def back(self) -> None:
        """Leave the innermost thing: a box, the viewer, a stack or a day, a selection."""
        if self.box is not None:
            self.set_box(None)
        elif self.viewing:
            self.close_viewer()
        elif self._navigation.can_go_back:
            self._navigation.go_back()
        else:
            self.cursor = None
            self.select(Selection())

    def _announce_photo(self) -> None:
        if self.photo != self._announced:
            self._announced = self.photo
            self.photo_changed.emit()
