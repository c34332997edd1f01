"""The field at the top: it finds by name and date with no model, and by words with one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QListWidget

from ....core import Filter
from ....core.naming import Named, named_by
from ....core.text import counted, readable
from ..flows.model_downloads import ModelDownloads
from ..flows.picture_input import may_hold_picture
from ..state.current_photos import CurrentPhotos
from ..state.navigation import Navigation
from ..state.session import Session
from ..state.view_content import View
from ..widgets.actions import Actions
from ..widgets.services import Services

TYPING_PAUSE_MS = 150
MOST_OFFERS = 9
KINDS = {"album": "Album: ", "keyword": "Keyword: ", "folder": "Folder: "}


class SearchField(QLineEdit):
    """Enter starts a search, Shift+Enter adds words to it, and a leading minus unlikes them."""

    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        current: CurrentPhotos,
        models: ModelDownloads,
        actions: Actions,
    ) -> None:
        super().__init__(maxLength=200, placeholderText="Words, a folder, a year…")
        self.setAccessibleName("Search")
        self._services, self._session, self._navigation = services, session, navigation
        self._current, self._models = current, models
        self._paste_keys = actions["paste"].shortcuts()
        self._offered: list[Named | None] = []  # None stands for a search by words.
        self.offers = QListWidget(services.window)
        self.offers.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offers.setAccessibleName("What the text may mean")
        self.offers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.offers.itemClicked.connect(lambda item: self.submit(False))
        self.offers.hide()
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(lambda: self._look_up(self._offer))
        actions.bind_keys("words", self)
        self.setToolTip(
            "An album, a keyword, a date, a folder, a file’s name, or what a photo shows.\n"
            "Shift+Enter adds words to this search. Start with a minus to see less of them."
        )
        self.setMinimumWidth(140)
        self.setMaximumWidth(380)
        search, self._add = QAction("Search", self), QAction("Add to this search", self)
        for action, icon, side, adding in [
            (search, "search", QLineEdit.ActionPosition.LeadingPosition, False),
            (self._add, "add", QLineEdit.ActionPosition.TrailingPosition, True),
        ]:
            services.theme.decorate(action, icon)
            action.triggered.connect(lambda _=False, adding=adding: self.submit(adding))
            self.addAction(action, side)
        self._add.setVisible(False)
        self.textChanged.connect(self._note_typing)
        session.collection_changed.connect(self.clear)

    def event(self, event: QEvent) -> bool:
        """Leave the keys that paste to the window's command while the clipboard has a picture."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and QKeySequence(event.keyCombination()) in self._paste_keys
            and _clipboard_has_picture()
        ):
            return False
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.offers.hide()

    def leave(self) -> None:
        self._current.focus_wanted.emit()

    def step(self, by: int) -> None:
        if self.offers.isVisible():
            self.offers.setCurrentRow((self.offers.currentRow() + by) % self.offers.count())
        elif by > 0:
            self.leave()

    def submit(self, adding: bool) -> None:
        if adding or self.text().lstrip().startswith("-"):
            self._search_words(adding=True)
        elif self.offers.isVisible():
            self._take(self._offered[self.offers.currentRow()])
        else:
            self._pause.stop()
            self._look_up(lambda choices: self._take(choices[0]))

    def _note_typing(self, text: str) -> None:
        self._add.setVisible(bool(text and self._session.state.marks))
        self._services.tasks.cancel(self)
        self.offers.hide()
        self._pause.start()

    def _look_up(self, then: Callable[[list[Named | None]], object]) -> None:
        """Words lead, once they can be searched, unless the text is something's very name."""
        text, collection = self.text().strip(), self._session.collection

        def arrange(found: list[Named]) -> None:
            choices: list[Named | None] = [*found[:MOST_OFFERS]]
            if self._models.is_searchable("words") or not found:
                choices.insert(sum(each.is_exact for each in found[:MOST_OFFERS]), None)
            then(choices)

        if collection and text and not text.startswith("-"):
            self._services.tasks.run(
                "background", partial(named_by, collection, text), arrange, key=self
            )

    def _offer(self, choices: list[Named | None]) -> None:
        offers, self._offered = self.offers, choices
        offers.clear()
        for each in choices:
            title = f"Photos that show “{self.text().strip()}”"
            if each:
                title = f"{KINDS.get(each.kind, '')}{each.title}  ·  {counted(each.stacks)}"
            offers.addItem(readable(title).replace("\n", " "))
        offers.setCurrentRow(0)
        offers.move(self.mapTo(self.window(), QPoint(0, self.height() + 2)))
        offers.resize(max(self.width(), 420), offers.count() * offers.sizeHintForRow(0) + 4)
        offers.setVisible(self.hasFocus())
        offers.raise_()

    def _take(self, choice: Named | None) -> None:
        self.offers.hide()
        if choice is None:
            self._search_words(adding=False)
            return
        is_album = choice.where == Filter(album=choice.title)
        self._navigation.visit(View.ALBUM if is_album else View.NAMED, choice.where, choice.title)
        self.clear()
        self.leave()

    def _search_words(self, adding: bool) -> None:
        typed = self.text()
        text = " ".join(typed.split())
        phrase = text.lstrip("- ")

        def search() -> None:
            if self.text() != typed:  # It was changed or cleared while the model was on its way.
                return
            if adding:
                self._session.add([phrase], liked=not text.startswith("-"))
            else:
                self._session.start([phrase])
            self.clear()
            self.leave()

        if phrase:
            self._models.when_ready("words", search)


def _clipboard_has_picture() -> bool:
    data = QGuiApplication.clipboard().mimeData()
    return data is not None and may_hold_picture(data)
