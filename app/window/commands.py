"""Every command and every key, once. The menus, buttons and shortcut sheet come from here."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ...core import Filter, Photo
from ...core.options import RankingOptions
from ...core.text import counted
from ...features.sets import SETS, with_models
from .chrome import help
from .chrome.filter_popup import count_conditions
from .chrome.toolbar import MATCHES
from .flows.keywords import write_keywords
from .panel.presentation import PAGES
from .state.following import can_follow
from .state.found import Line
from .state.view_content import View
from .widget_keys import WIDGET_KEYS
from .widgets.actions import Command as AnyCommand
from .widgets.actions import Submenu

if TYPE_CHECKING:
    from .main_window import MainWindow

Command = AnyCommand["MainWindow"]


def _open(w: "MainWindow") -> bool:
    return w.session.collection is not None


def _not_demo(w: "MainWindow") -> bool:
    return _open(w) and not w.opener.in_demo


def _browsing(w: "MainWindow") -> bool:
    return _open(w) and not w.current.viewing


def _has_marks(w: "MainWindow") -> bool:
    return bool(w.session.state.marks)


def _has_photo(w: "MainWindow") -> bool:
    return w.current.photo is not None or w.current.chosen_count > 0


def _in_grid(w: "MainWindow") -> bool:
    return w.current.photo is not None and w.current.rank is not None


def _is_result(w: "MainWindow") -> bool:
    return w.navigation.found is not None and _in_grid(w)


def _is_asked(w: "MainWindow") -> bool:
    if w.current.viewing:
        return w.current.viewed_tiles is w.questions.tiles
    if w.navigation.album:
        return not w.photo_area.suggestions.isHidden()
    return not w.photo_area.strip.isHidden() and w.questions.cursor is not None


def _move_line(after: int) -> Callable[["MainWindow"], None]:
    return lambda w: w.marking.move_line((w.current.cursor or 0) + after)


def _has_chosen(w: "MainWindow") -> bool:
    return w.current.chosen_count > 0


def _in_album(w: "MainWindow") -> bool:
    return w.navigation.album is not None


def _keep_title(w: "MainWindow") -> str:
    name = w.albums.searched
    return f"Add to “{name[:16]}{'…' * (len(name) > 16)}”" if name else "Make album…"


def _undo(w: "MainWindow") -> None:
    (w.albums.put_back if w.albums.can_put_back else w.session.undo)()


def _switch(name: str, title: str) -> Command:
    def toggle(w: "MainWindow") -> None:
        w.services.settings[name] = not w.services.settings[name]

    return Command(name, title, toggle, checked=lambda w: w.services.settings[name])


def _can_send(w: "MainWindow") -> bool:
    return w.photo_sender.count > 0


def _has_box(w: "MainWindow") -> bool:
    return w.current.box is not None


def _viewing(w: "MainWindow") -> bool:
    return w.current.viewing


def _can_view(w: "MainWindow") -> bool:
    return w.current.viewing or len(w.current.tiles) > 0


def _marked(w: "MainWindow", liked: bool) -> bool:
    return w.current.photo is not None and w.session.mark_of(w.current.photo) is liked


def _zoom(w: "MainWindow", factor: float) -> None:
    if w.current.viewing:
        w.viewer.canvas.zoom_by(factor**2)
    else:
        w.photo_area.zoom_by(factor)


def _with_count(title: str, count: int) -> str:
    return f"{title} ({count:,})" if count else title


def _copy_title(count: int) -> str:
    return f"Copy {counted(count)} to…" if count else "Copy to…"


def _view(name: str, view: View, keys: str, icon: str) -> Command:
    return Command(
        name, view.value, lambda w: w.marking.show(view), keys, icon,
        enabled=_has_marks if view is View.RESULTS else _open,
        checked=lambda w: w.navigation.view is view,
    )  # fmt: skip


def _match(name: str) -> Command:
    match = MATCHES[name]
    options = {"features": match.features, "follow": None}
    if match.follow:  # Only the default method can be told what to follow.
        options = RankingOptions(follow=match.follow).ranking_options

    def choose(w: "MainWindow") -> None:
        adjust = partial(w.session.adjust, **options)
        needs_model = name == "subject" or (name == "thing" and not w.indexer.has_parts)
        w.models.when_ready("subject", adjust) if needs_model else adjust()

    def possible(w: "MainWindow") -> bool:
        shown = w.session.state.shown_round
        return _open(w) and (shown is None or can_follow(shown, match.follow))

    return Command(
        f"match_{name}", match.title, choose,
        enabled=possible, checked=lambda w: match.holds_for(w.session.search),
    )  # fmt: skip


def _page(at: int) -> Command:
    return Command(
        f"present_{at}", PAGES[at], lambda w: w.presentation.show_page(at), f"Alt+{at + 1}",
        enabled=lambda w: w.presentation.is_on,
    )  # fmt: skip


def _theme(choice: str, title: str) -> Command:
    return Command(
        f"theme_{choice}", title, lambda w: w.choose_theme(choice),
        checked=lambda w: w.services.theme.choice == choice,
    )  # fmt: skip


def _add_set(name: str) -> Command:
    return Command(
        f"add_{name}", f"{SETS[name].title}…", lambda w: w.models.offer(name), "", "download",
        lambda w: w.models.can_offer(name),
    )  # fmt: skip


# fmt: off
COLLECTION = Submenu("&Collection", [
    Command("open_folder", "Open a folder…", lambda w: w.opener.choose(), "Ctrl+O", "folder"),
    Submenu("Open &recent"),
    Command("demo", "Open the demo", lambda w: w.opener.open_demo()),
    None,
    Command("add_folder", "Add a folder…", lambda w: w.folders.add(), "", "add", _not_demo),
    Command("manage", "Manage folders…", lambda w: w.folders.manage(), enabled=_not_demo),
    Command("rescan", "Look for changes", lambda w: w.folders.rescan(), "Ctrl+R", "rescan", _open),
    Command("pause", "Pause indexing", lambda w: w.indexer.toggle_pause(), "", "pause",
            lambda w: w.indexer.running or w.indexer.paused,
            label=lambda w: "Resume indexing" if w.indexer.paused else "Pause indexing"),
    Command("skipped", "Skipped files…", lambda w: w.folders.show_skipped(), "", "warning",
            lambda w: w.indexer.status and w.indexer.status.skipped),
    None,
    *map(_add_set, with_models()),
    None,
    Command("close", "Close", lambda w: w.opener.close(), "Ctrl+W", enabled=_open),
    Command("forget", "Forget this collection…", lambda w: w.opener.forget(), enabled=_not_demo),
    Command("quit", "Quit", lambda w: w.close(), "Ctrl+Q"),
])

EDIT = Submenu("&Edit", [
    Command("undo", "Undo", _undo, "Ctrl+Z", "undo",
            lambda w: w.session.undo_states or w.albums.can_put_back),
    Command("redo", "Redo", lambda w: w.session.redo(), "Ctrl+Shift+Z Ctrl+Y", "redo",
            lambda w: w.session.redo_states),
    None,
    Command("copy", "Copy photos", lambda w: w.photo_sender.copy(), "Ctrl+C", "copy", _can_send),
    Command("paste", "Search by the copied picture", lambda w: w.picture_input.paste(),
            "Ctrl+V Shift+Ins", enabled=_open),
    None,
    Command("select_all", "Select all", lambda w: w.current.select_all(), "Ctrl+A",
            enabled=_browsing, on_photos=True),
    Command("select", "Select or deselect this photo", lambda w: w.current.toggle_at_cursor(),
            "Ctrl+Space", enabled=lambda w: _browsing(w) and w.current.photo, on_photos=True),
])

SEARCH = Submenu("&Search", [
    Command("like", "More like this", lambda w: w.marking.toggle(True), "L", "like", _has_photo,
            lambda w: _marked(w, True), on_photos=True),
    Command("unlike", "Less like this", lambda w: w.marking.toggle(False), "U X", "unlike",
            _has_photo, lambda w: _marked(w, False), on_photos=True),
    Command("unlike_rest", "Less like the rest", lambda w: w.marking.unlike_rest(), "Shift+U",
            "unlike-rest", lambda w: w.marking.unmarked_in_view(), on_photos=True,
            label=lambda w: _with_count("Less like the rest", len(w.marking.unmarked_in_view()))),
    Command("yes", "It belongs", lambda w: w.photo_area.answer(True), "Y", enabled=_is_asked,
            on_photos=True, repeats=False),
    Command("no", "It does not belong", lambda w: w.photo_area.answer(False), "N",
            enabled=_is_asked, on_photos=True, repeats=False),
    Command("enlarge", "Answer on large photos",
            lambda w: w.current.view(w.questions.tiles, w.questions.cursor or 0), "Q",
            enabled=lambda w: _is_asked(w) and _browsing(w) and not w.navigation.album,
            on_photos=True),
    Command("refine", "Refine", lambda w: w.marking.refine(), "Return Enter", "refine",
            lambda w: w.session.state.pending or _has_box(w), on_photos=True,
            label=lambda w: _with_count("Refine", w.session.state.pending)),
    Command("start_over", "Start over", lambda w: w.session.start(), "Ctrl+N", "restart",
            _has_marks),
    None,
    Command("more_like", "New search from this", lambda w: w.marking.more_like(), "M", "more",
            _has_photo, on_photos=True),
    Command("picture", "Search by a picture…", lambda w: w.picture_input.choose(), "Ctrl+I",
            "picture", _open, button=lambda w: "Picture"),
    Command("words", "Search by words, name or date", lambda w: w.focus_words(), "Ctrl+F",
            "search", _open),
    Command("draw_box", "Draw a box on a thing", lambda w: w.current.begin_drawing(), "B",
            "region", _can_view, on_photos=True),
    Command("choose_part", "Choose a part", lambda w: w.current.toggle_box(), "R", "region",
            _has_photo, on_photos=True),
    Command("find_part", "Find this part", lambda w: w.marking.use_box(), "", "search", _has_box,
            label=lambda w: "Refine with this part" if w.marking.redraws else "Find this part"),
    Command("add_part", "Add part to this search", lambda w: w.marking.add_box(True),
            "Shift+Return", "add", lambda w: _has_box(w) and _has_marks(w), on_photos=True),
    Command("unlike_part", "Less like this part", lambda w: w.marking.add_box(False),
            "Shift+X", "unlike", _has_box, on_photos=True),
    None,
    Command("filter", "Filter…", lambda w: w.toolbar.open_filters(), "Ctrl+L", "filter",
            lambda w: _browsing(w) and w.navigation.view is not View.DUPLICATES,
            label=lambda w: _with_count("Filter", count_conditions(w.session.where))),
    Command("clear_filter", "Clear the filter", lambda w: w.session.adjust(where=None),
            enabled=lambda w: w.session.where),
    Submenu("&Match on", [
        *map(_match, ("automatic", "thing", "look", "whole")),
        None,
        *map(_match, ("subject", "colour", "texture")),
    ]),
    None,
    Command("history", "Earlier searches…", lambda w: w.history.show(), "Ctrl+Shift+H", "history",
            _open),
    Command("clear_history", "Clear the history…", lambda w: w.history.clear(), enabled=_open),
])

ALBUMS = Submenu("&Albums", [
    Command("save", "Make an album of what is found…", lambda w: w.albums.make_of_found(),
            "Ctrl+S", "album", _has_marks),
    Command("keep_found", "Add what is found to its album",
            lambda w: w.albums.make_of_found(ask=False), "", "album", _has_marks,
            button=_keep_title),
    Command("add_to_album", "Add to an album…", lambda w: w.albums.add_chosen(), "A", "album",
            _can_send, on_photos=True),
    Command("take_out", "Take out of the album", lambda w: w.albums.take_out(), "Del Backspace",
            "close", lambda w: _in_album(w) and _has_chosen(w), on_photos=True, repeats=False,
            button=lambda w: "Take out"),
    None,
    Command("find_more", "Find more", lambda w: w.albums.find_more(w.navigation.title), "",
            "search", _in_album),
    Command("rename_album", "Rename…", lambda w: w.albums.rename(w.navigation.title),
            enabled=_in_album),
    Command("delete_album", "Delete…", lambda w: w.albums.delete(w.navigation.title),
            enabled=_in_album),
    None,
    Command("write_keywords", "Write keywords…", lambda w: write_keywords(w.services, w.session),
            "", "tag", lambda w: w.album_cache.albums),
    _switch("copies_with_keywords", "Put albums’ names into copies, as keywords"),
])

PHOTOS = Submenu("&Photos", [
    Command("view", "View large", lambda w: w.current.toggle_viewer(), "Space", "view", _can_view,
            on_photos=True),
    Command("previous", "Previous photo", lambda w: w.current.step_viewer(-1), "PgUp", "left",
            _viewing, button=lambda w: "Previous", on_photos=True),
    Command("next", "Next photo", lambda w: w.current.step_viewer(1), "PgDown", "right",
            _viewing, button=lambda w: "Next", on_photos=True),
    Command("info", "Info", lambda w: w.viewer.toggle_info(), "I", "info", _can_view,
            lambda w: _viewing(w) and w.services.settings["viewer_info"], on_photos=True),
    Command("slideshow", "Slideshow", lambda w: w.viewer.toggle_slideshow(), "P", "play",
            _can_view, on_photos=True),
    Command("its_day", "See this day", lambda w: w.marking.show_surroundings(View.NAMED), "D",
            "dates", lambda w: isinstance(w.current.photo, Photo), on_photos=True),
    Command("its_folder", "See this folder", lambda w: w.marking.show_surroundings(View.FOLDERS),
            "G", "folder", lambda w: isinstance(w.current.photo, Photo), on_photos=True),
    Command("open_stack", "Open the stack", lambda w: w.current.open_stack(), "S", "stack",
            lambda w: _in_grid(w) and (tile := w.current.tile_at_cursor) and tile.stack,
            on_photos=True),
    None,
    Command("cut", "Put the line after this photo", _move_line(1), "C", "cut", _is_result,
            on_photos=True),
    Command("cut_before", "Put the line before this photo", _move_line(0), "Shift+C",
            enabled=_is_result, on_photos=True),
    Command("reset_line", "Let Morelike place the line", lambda w: w.session.set_line(Line()),
            enabled=lambda w: Line.of(w.session.search) != Line()),
    None,
    Command("open", "Open in another program", lambda w: w.photo_sender.open(), "Ctrl+Return",
            "open", _can_send),
    Command("reveal", "Show in the file manager", lambda w: w.photo_sender.reveal(),
            "Ctrl+Shift+O", "folder", _can_send),
    Command("copy_to", "Copy to a folder…", lambda w: w.photo_sender.copy_to(), "Ctrl+Shift+C",
            "send", _can_send, label=lambda w: _copy_title(w.photo_sender.count)),
    Command("copy_all", "Copy all, whatever is selected…", lambda w: w.photo_sender.copy_to(True),
            "", "send", lambda w: w.photo_sender.whole_count,
            button=lambda w: _copy_title(w.photo_sender.whole_count)),
    Command("export", "Export a list…", lambda w: w.photo_sender.export(), "Ctrl+E", "list",
            _can_send),
    None,
    Command("select_spares", "Select the spare copies", lambda w: w.trash.select_spares(),
            enabled=lambda w: _browsing(w) and w.navigation.content.groups),
    Command("trash", "Move to the trash…", lambda w: w.trash.ask(), "Ctrl+Del Ctrl+Backspace",
            "trash", lambda w: _has_chosen(w) and w.current.chosen_examples is None,
            on_photos=True, repeats=False),
])

VIEW = Submenu("&View", [
    _view("explore", View.EXPLORE, "Ctrl+1", "explore"),
    _view("dates", View.DATES, "Ctrl+2", "dates"),
    _view("folders", View.FOLDERS, "Ctrl+3", "folder"),
    _view("duplicates", View.DUPLICATES, "Ctrl+4", "copy"),
    _view("results", View.RESULTS, "Ctrl+5", "search"),
    Command("examples", "All the examples", lambda w: w.navigation.visit(View.EXAMPLES, Filter()),
            enabled=lambda w: _browsing(w) and _has_marks(w)),
    Command("latest_round", "Go to the latest round",
            lambda w: w.session.go_to_round(len(w.session.state.rounds) - 1),
            enabled=lambda w: w.session.state.index < len(w.session.state.rounds) - 1),
    Command("show_liked", "Show my + photos first", lambda w: w.navigation.toggle_liked(), "Ctrl+6",
            enabled=lambda w: (shown := w.session.state.shown_round) and shown.like,
            checked=lambda w: (found := w.navigation.found) is not None and found.liked,
            button=lambda w: "Show mine"),
    Command("back", "Back, or deselect", lambda w: w.go_back(), "Esc", "back", _open,
            button=lambda w: "Back", on_photos=True),
    None,
    Command("shuffle", "Shuffle", lambda w: w.navigation.shuffle(), "Shift+S", "shuffle",
            _browsing, on_photos=True),
    Command("refresh", "Show the latest", lambda w: w.navigation.refresh(), "F5", "rescan",
            _browsing),
    None,
    Command("larger", "Zoom in", lambda w: _zoom(w, 1.25), "+ = Ctrl++ Ctrl+=", "zoom-in", _open,
            on_photos=True),
    Command("smaller", "Zoom out", lambda w: _zoom(w, 0.8), "- Ctrl+-", "zoom-out", _open,
            on_photos=True),
    Command("actual", "Actual size, or fit", lambda w: w.viewer.canvas.toggle_zoom(), "Z",
            enabled=_viewing, on_photos=True),
    Command("questions", "Ask “Do these belong?”", lambda w: w.photo_area.toggle_questions(),
            checked=lambda w: w.services.settings["questions"]),
    None,
    Command("panel", "Side panel", lambda w: w.panel_slot.toggle(), "F9", "panel",
            lambda w: _open(w) and not w.presentation.is_on,
            lambda w: not w.panel_slot.isHidden(), button=lambda w: "Panel"),
    Command("present", "Presentation mode", lambda w: w.presentation.toggle(), "Shift+F9",
            enabled=_open, checked=lambda w: w.presentation.is_on),
    Submenu("&Present", [*map(_page, range(len(PAGES)))]),
    Command("full_screen", "Full screen", lambda w: w.toggle_full_screen(), "F11", "full-screen",
            checked=lambda w: w.isFullScreen()),
    Submenu("&Appearance", [
        _theme("system", "Follow the system"), _theme("light", "Light"), _theme("dark", "Dark"),
    ]),
])

HELP = Submenu("&Help", [
    Command("shortcuts", "Keyboard shortcuts", lambda w: help.show_shortcuts(w, TABLE), "F1"),
    Command("about_demo", "About the demo", help.show_demo_credits),
    Command("about", "About Morelike", help.show_about),
])

TABLE = (COLLECTION, EDIT, SEARCH, PHOTOS, ALBUMS, VIEW, HELP, *WIDGET_KEYS)
PHOTO_MENU = (
    "view", "open_stack", "its_day", "its_folder", None,
    "like", "unlike", "more_like", "draw_box", "cut", None,
    "add_to_album", "take_out", None, "open", "reveal", "copy", "copy_to", "export", None, "trash",
)
# fmt: on
