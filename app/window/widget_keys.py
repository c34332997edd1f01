"""The keys that work while one kind of widget has the focus. They are in no top menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from .chrome.album_list import AlbumList
from .chrome.example_strip import ExampleStrip
from .chrome.search_field import SearchField
from .flows.albums import AlbumEditor
from .grid.interactive_grid import InteractiveGrid, Unit
from .state.current_photos import PhotoList
from .viewer.canvas import Canvas
from .widgets.actions import Command as AnyCommand
from .widgets.actions import WidgetKeys

if TYPE_CHECKING:
    from .panel.judging_dialog import JudgingDialog  # noqa: F401 (used in a string below)

OnStrip = AnyCommand[ExampleStrip]
OnField = AnyCommand[SearchField]
OnList = AnyCommand[AlbumList]
OnJudging = AnyCommand["JudgingDialog"]

ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}
CURSOR_KEYS: dict[Unit, tuple[str, str]] = {
    "tile": ("Left", "Right"),
    "row": ("Up", "Down"),
    "all": ("Home", "End"),
    "page": ("PgUp", "PgDown"),
}


def _cursor_moves(
    title: str, modifier: str, place: Callable[[PhotoList, int], None]
) -> list[AnyCommand[InteractiveGrid]]:
    move = partial(InteractiveGrid.move_cursor, place=place)
    return [
        AnyCommand(modifier + key, title, partial(move, unit=unit, step=step), modifier + key)
        for unit, keys in CURSOR_KEYS.items()
        for key, step in zip(keys, (-1, 1), strict=True)
    ]


def _viewer_moves(title: str, modifier: str, resize: bool) -> list[AnyCommand[Canvas]]:
    move = partial(Canvas.move_by_key, resize=resize)
    return [
        AnyCommand(modifier + key, title, partial(move, across=across, down=down), modifier + key)
        for key, (across, down) in ARROWS.items()
    ]


# fmt: off
GRID_KEYS = WidgetKeys("grid", "Among the tiles", [
    *_cursor_moves("Move between photos", "", PhotoList.pick),
    *_cursor_moves("Extend the selection", "Shift+", PhotoList.extend_to),
    *_cursor_moves("Move, keep the selection", "Ctrl+", PhotoList.set_cursor),
])

VIEWER_KEYS = WidgetKeys("viewer", "In the viewer", [
    *_viewer_moves("Step, pan, or move the box", "", resize=False),
    *_viewer_moves("Resize the box", "Shift+", resize=True),
])

EXAMPLE_KEYS = WidgetKeys("examples", "Among the examples", [
    OnStrip("flip", "Move to the other side", lambda strip: strip.apply_to_selection("flip"), "F"),
    OnStrip("remove", "Remove", lambda strip: strip.apply_to_selection("close"), "Del Backspace"),
])

WORDS_KEYS = WidgetKeys("words", "In the search field", [
    OnField("search", "Start a search", lambda field: field.submit(False), "Return Enter"),
    OnField("add", "Add to this search", lambda field: field.submit(True),
            "Shift+Return Shift+Enter"),
    OnField("next", "Choose among the offers", lambda field: field.step(1), "Down"),
    OnField("previous", "Choose among the offers", lambda field: field.step(-1), "Up"),
    OnField("leave", "Back to the photos", SearchField.leave, "Esc"),
])

ALBUM_KEYS = WidgetKeys("albums", "Among the albums", [
    OnList("open", "Open", lambda albums: albums.apply(AlbumEditor.open), "Return Enter"),
    OnList("more", "Find more", lambda albums: albums.apply(AlbumEditor.find_more), "M"),
    OnList("rename", "Rename…", lambda albums: albums.apply(AlbumEditor.rename), "F2"),
    OnList("delete", "Delete…", lambda albums: albums.apply(AlbumEditor.delete), "Del"),
])

JUDGING_KEYS = WidgetKeys("judging", "While judging a study", [
    OnJudging("back", "Back", lambda dialog: dialog.step(-1), "Left"),
    OnJudging("skip", "Skip", lambda dialog: dialog.step(1), "Right"),
    # A key that is held down must not judge photos unseen.
    OnJudging("no", "Not relevant", lambda dialog: dialog.judge(0), "N", repeats=False),
    OnJudging("yes", "Relevant", lambda dialog: dialog.judge(1), "Y", repeats=False),
    OnJudging("highly", "Highly relevant", lambda dialog: dialog.judge(2), "H", repeats=False),
    OnJudging("close", "Close", lambda dialog: dialog.reject(), "Esc", repeats=False),
])

WIDGET_KEYS = GRID_KEYS, VIEWER_KEYS, EXAMPLE_KEYS, WORDS_KEYS, ALBUM_KEYS, JUDGING_KEYS
# fmt: on
