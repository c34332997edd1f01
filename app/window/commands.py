"""Every command, once. The menus, the buttons and the shortcut sheet all come from this table."""

from typing import TYPE_CHECKING

from ...core.text import counted
from . import help
from .actions import Command as AnyCommand
from .actions import Submenu
from .filters import conditions
from .toolbar import MATCHES
from .views import SEARCH_VIEWS, View

if TYPE_CHECKING:
    from .main_window import MainWindow

Command = AnyCommand["MainWindow"]


def _open(w: "MainWindow") -> bool:
    return w.session.collection is not None


def _own(w: "MainWindow") -> bool:
    return _open(w) and not w.library.in_demo


def _browsing(w: "MainWindow") -> bool:
    return _open(w) and not w.stage.viewing


def _marks(w: "MainWindow") -> bool:
    return bool(w.session.state.marks)


def _pointing(w: "MainWindow") -> bool:
    return w.stage.current is not None or w.stage.chosen_count > 0


def _keepable(w: "MainWindow") -> bool:
    return w.keeping.count > 0


def _boxed(w: "MainWindow") -> bool:
    return w.stage.viewer.canvas.box is not None


def _viewing(w: "MainWindow") -> bool:
    return w.stage.viewing


def _marked(w: "MainWindow", liked: bool) -> bool:
    return w.stage.current is not None and w.session.mark_of(w.stage.current) is liked


def _with_count(title: str, count: int) -> str:
    return f"{title} ({count:,})" if count else title


def _view(name: str, view: View, keys: str, icon: str) -> Command:
    return Command(
        name, view.value, lambda w: w.marking.show(view), keys, icon,
        enabled=_marks if view in SEARCH_VIEWS else _open,
        checked=lambda w: w.navigation.view is view,
    )  # fmt: skip


def _match(title: str) -> Command:
    def choose(w: "MainWindow") -> None:
        if title == "Subject" and not w.learning.has("subject"):
            w.learning.offer("subject")
        else:
            w.session.adjust(features=MATCHES[title])

    return Command(
        f"match_{title.lower()}", title, choose,
        enabled=_open, checked=lambda w: w.session.search.features == MATCHES[title],
    )  # fmt: skip


def _theme(choice: str, title: str) -> Command:
    return Command(
        f"theme_{choice}", title, lambda w: w.choose_theme(choice),
        checked=lambda w: w.services.theme.choice == choice,
    )  # fmt: skip


# fmt: off
COLLECTION = Submenu("&Collection", [
    Command("open_folder", "Open a folder…", lambda w: w.library.choose(), "Ctrl+O", "folder"),
    Submenu("Open &recent"),
    Command("demo", "Open the demo", lambda w: w.library.open_demo()),
    None,
    Command("add_folder", "Add a folder…", lambda w: w.upkeep.add(), "", "add", _own),
    Command("manage", "Manage folders…", lambda w: w.upkeep.manage(), enabled=_own),
    Command("rescan", "Look for changes", lambda w: w.upkeep.rescan(), "Ctrl+R", "rescan", _open),
    Command("pause", "Pause indexing", lambda w: w.indexer.toggle_pause(), "", "pause",
            lambda w: w.indexer.running or w.indexer.paused,
            label=lambda w: "Resume indexing" if w.indexer.paused else "Pause indexing"),
    Command("skipped", "Skipped files…", lambda w: w.upkeep.show_skipped(), "", "warning",
            lambda w: w.indexer.status and w.indexer.status.skipped),
    None,
    Command("learn_subject", "Recognise subjects…", lambda w: w.learning.offer("subject"), "",
            "download", lambda w: w.learning.can_offer("subject")),
    Command("learn_words", "Better results, and search by words…",
            lambda w: w.learning.offer("words"), "", "download",
            lambda w: w.learning.can_offer("words")),
    None,
    Command("close", "Close", lambda w: w.library.close(), "Ctrl+W", enabled=_open),
    Command("forget", "Forget this collection…", lambda w: w.library.forget(), enabled=_own),
    Command("quit", "Quit", lambda w: w.close(), "Ctrl+Q"),
])

EDIT = Submenu("&Edit", [
    Command("undo", "Undo", lambda w: w.session.undo(), "Ctrl+Z", "undo",
            lambda w: w.session.undo_states),
    Command("redo", "Redo", lambda w: w.session.redo(), "Ctrl+Shift+Z Ctrl+Y", "redo",
            lambda w: w.session.redo_states),
    None,
    Command("copy", "Copy photos", lambda w: w.keeping.copy(), "Ctrl+C", "copy", _keepable),
    Command("paste", "Search by the copied picture", lambda w: w.intake.paste(), "Ctrl+V",
            enabled=_open),
    None,
    Command("select_all", "Select all", lambda w: w.stage.select_all(), "Ctrl+A",
            enabled=_browsing, on_photos=True),
    Command("select", "Select or deselect this photo", lambda w: w.stage.grid.toggle_current(),
            "Ctrl+Space", enabled=lambda w: _browsing(w) and w.stage.current, on_photos=True),
])

SEARCH = Submenu("&Search", [
    Command("like", "Like", lambda w: w.marking.toggle(True), "L", "like", _pointing,
            lambda w: _marked(w, True), on_photos=True),
    Command("unlike", "Unlike", lambda w: w.marking.toggle(False), "U X", "unlike", _pointing,
            lambda w: _marked(w, False), on_photos=True),
    Command("unlike_rest", "Unlike the rest", lambda w: w.marking.unlike_rest(), "Shift+U",
            "unlike-rest", lambda w: w.marking.rest(), on_photos=True,
            label=lambda w: _with_count("Unlike the rest", len(w.marking.rest()))),
    Command("refine", "Refine", lambda w: w.marking.refine(), "Return Enter", "refine",
            lambda w: w.session.state.pending or _boxed(w), on_photos=True,
            label=lambda w: _with_count("Refine", w.session.state.pending)),
    Command("start_over", "Start over", lambda w: w.session.start(), "Ctrl+N", "restart", _marks),
    None,
    Command("more_like", "More like this", lambda w: w.marking.more_like(), "M", "more",
            _pointing, on_photos=True),
    Command("picture", "Search by a picture…", lambda w: w.intake.choose(), "Ctrl+I", "picture",
            _open),
    Command("words", "Search by words", lambda w: w.focus_words(), "Ctrl+F", "search", _open),
    Command("region", "Choose a part", lambda w: w.marking.begin_region(), "R", "region",
            _pointing, on_photos=True),
    Command("find_region", "Find this part", lambda w: w.marking.use_region(add=False), "",
            "search", _boxed),
    Command("add_region", "Add part to this search", lambda w: w.marking.use_region(add=True),
            "Shift+Return", "add", lambda w: _boxed(w) and _marks(w), on_photos=True),
    None,
    Command("filter", "Filter…", lambda w: w.toolbar.open_filters(), "Ctrl+L", "filter",
            lambda w: _browsing(w) and w.navigation.view is not View.DUPLICATES,
            label=lambda w: _with_count("Filter", conditions(w.session.where))),
    Command("clear_filter", "Clear the filter", lambda w: w.session.adjust(where=None),
            enabled=lambda w: w.session.where),
    Submenu("&Match on", [_match(title) for title in MATCHES]),
    None,
    Command("save", "Save this search…", lambda w: w.searches.save(), "Ctrl+S", "save", _marks),
    Command("history", "Earlier searches…", lambda w: w.searches.show_history(), "Ctrl+Shift+H",
            "history", _open),
    Command("clear_history", "Clear the history…", lambda w: w.searches.clear_history(),
            enabled=_open),
])

PHOTOS = Submenu("&Photos", [
    Command("view", "View large", lambda w: w.stage.toggle_viewer(), "Space", "view",
            lambda w: _viewing(w) or len(w.stage.grid.pages), on_photos=True),
    Command("previous", "Previous photo", lambda w: w.stage.viewer.step(-1), "PgUp", "left",
            _viewing, on_photos=True),
    Command("next", "Next photo", lambda w: w.stage.viewer.step(1), "PgDown", "right",
            _viewing, on_photos=True),
    Command("open_stack", "Open the stack", lambda w: w.stage.open_stack(), "S", "stack",
            lambda w: (tile := w.stage.grid.current_tile) and tile.stack, on_photos=True),
    Command("cut", "Cut off after this photo", lambda w: w.marking.cut(), "C", "cut",
            lambda w: w.navigation.view in SEARCH_VIEWS and w.stage.current, on_photos=True),
    None,
    Command("open", "Open in another program", lambda w: w.keeping.open(), "Ctrl+Return", "open",
            _keepable),
    Command("reveal", "Show in the file manager", lambda w: w.keeping.reveal(), "Ctrl+Shift+O",
            "folder", _keepable),
    Command("copy_to", "Copy to a folder…", lambda w: w.keeping.copy_to(), "Ctrl+Shift+C", "send",
            _keepable,
            label=lambda w: f"Copy {counted(w.keeping.count)} to…" if _keepable(w) else "Copy to…"),
    Command("export", "Export a list…", lambda w: w.keeping.export(), "Ctrl+E", "list", _keepable),
])

VIEW = Submenu("&View", [
    _view("explore", View.EXPLORE, "Ctrl+1", "explore"),
    _view("dates", View.DATES, "Ctrl+2", "dates"),
    _view("folders", View.FOLDERS, "Ctrl+3", "folder"),
    _view("duplicates", View.DUPLICATES, "Ctrl+4", "copy"),
    _view("results", View.RESULTS, "Ctrl+5", "search"),
    _view("found", View.FOUND, "Ctrl+6", "found"),
    Command("back", "Back, or deselect", lambda w: w.stage.back(), "Esc", "back", _open,
            on_photos=True),
    None,
    Command("shuffle", "Shuffle", lambda w: w.navigation.shuffle(), "Shift+S", "shuffle",
            _browsing, on_photos=True),
    Command("refresh", "Show the latest", lambda w: w.stage.refresh(), "F5", "rescan", _browsing),
    None,
    Command("larger", "Zoom in", lambda w: w.stage.zoom(1.25), "+ = Ctrl++ Ctrl+=", "zoom-in",
            _open, on_photos=True),
    Command("smaller", "Zoom out", lambda w: w.stage.zoom(0.8), "- Ctrl+-", "zoom-out", _open,
            on_photos=True),
    Command("actual", "Actual size, or fit", lambda w: w.stage.viewer.canvas.toggle_zoom(), "Z",
            enabled=_viewing, on_photos=True),
    Command("whole", "Show photos uncropped", lambda w: w.stage.toggle_whole_photos(), "W",
            checked=lambda w: w.stage.grid.whole_photos, on_photos=True),
    None,
    Command("panel", "Side panel", lambda w: w.side.toggle(), "F9", "panel", _open,
            lambda w: not w.side.isHidden()),
    Command("full_screen", "Full screen", lambda w: w.toggle_full_screen(), "F11",
            checked=lambda w: w.isFullScreen()),
    Submenu("&Appearance", [
        _theme("system", "Follow the system"), _theme("light", "Light"), _theme("dark", "Dark"),
    ]),
])

HELP = Submenu("&Help", [
    Command("shortcuts", "Keyboard shortcuts", lambda w: help.show_shortcuts(w, MENUS), "F1"),
    Command("about_demo", "About the demo", help.show_demo_credits),
    Command("about", "About Morelike", help.show_about),
])
# fmt: on

MENUS = (COLLECTION, EDIT, SEARCH, PHOTOS, VIEW, HELP)
