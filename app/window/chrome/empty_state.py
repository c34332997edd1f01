"""Takes the grid's place when it is empty, and says what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ....core.text import readable
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.session import Session
from ..state.view_content import View
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, column, label, row
from ..widgets.services import Services

SUGGESTED_COMMANDS = ("clear_filter", "add_folder", "undo", "explore", "pause", "rescan")
Advice = tuple[str, str, str, str]  # An icon, a title, a sentence, and the command on offer.


def advise(session: Session, navigation: Navigation, indexer: Indexer) -> Advice:
    view = navigation.view
    if navigation.loading and view is View.DUPLICATES:
        return "copy", "Looking for copies…", "You can go on browsing meanwhile.", ""
    if navigation.loading and view is View.RESULTS:
        return "search", "Searching…", "", ""
    if navigation.loading or indexer.status is None:
        return "picture", "Loading…", "", ""
    if not indexer.status.photos:
        if indexer.paused:
            return "pause", "Indexing is paused", "Resume it to see your photos.", "pause"
        if indexer.running or indexer.busy:
            return "picture", "Looking for photos…", "They appear here as they are read.", ""
        return "folder", "No photos here", "Add a folder that holds some.", "add_folder"
    if navigation.error:
        command = "undo" if view is View.RESULTS and session.undo_states else "rescan"
        return "warning", "That did not work", navigation.error, command
    if view is View.DUPLICATES:
        if caveats := navigation.content.summary:
            return "copy", "No duplicates found", caveats, "explore"
        return "found", "No duplicates", "No photo has a copy in this collection.", "explore"
    if view is View.ALBUM and not session.where:
        return "album", "This album is empty", "Select photos anywhere, and press A.", "explore"
    if session.where:
        return "filter", "No photo passes the filter", "Widen it, or clear it.", "clear_filter"
    if view is View.RESULTS:
        return "found", "No photos are left", "Every photo is already an example.", "explore"
    return "picture", "No photos here", "They are no longer in this place.", "rescan"


class EmptyState(QFrame):
    def __init__(self, services: Services, actions: Actions) -> None:
        super().__init__()
        self._theme = services.theme
        self._icon, self.title, self.text = label(), label(role="title"), label("", "muted", True)
        self._buttons = {name: actions.text_button(name, role="") for name in SUGGESTED_COMMANDS}
        for each in (self._icon, self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choices = row(STRETCH, *self._buttons.values(), STRETCH)
        parts = (self._icon, self.title, self.text, 8, choices)
        self.setLayout(column(STRETCH, *parts, STRETCH, margins=(40, 0, 40, 60), spacing=8))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def present(self, advice: Advice) -> None:
        icon, title, text, command = advice
        self._icon.setPixmap(self._theme.glyph(icon, self._theme.colours.faint, 56))
        self.title.setText(title)
        self.text.setText(readable(text))
        for name, button in self._buttons.items():
            button.setVisible(name == command)
