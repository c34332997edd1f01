"""The line above the grid: what it shows, and the commands that belong to that view."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QSlider, QSpinBox

from ....core import Photo
from ....core.text import counted
from ..state.current_photos import CurrentPhotos
from ..state.following import Following, drawn_box
from ..state.indexer import Indexer
from ..state.navigation import Navigation
from ..state.selection import Selection
from ..state.session import Session
from ..state.view_content import View, position_label
from ..widgets.actions import Actions
from ..widgets.controls import ElidedLabel, frame, label, named, row
from ..widgets.services import Services
from .followed_thing import FollowedThing

SLIDER_REACH = 200
ROOM_FOR_EXTRAS = 680
WITHOUT_PARTS = "Without “Recognise subjects”, these show mainly the part you chose."


class GridHeader(QFrame):
    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        indexer: Indexer,
        current: CurrentPhotos,
        actions: Actions,
    ) -> None:
        super().__init__()
        self._session, self._navigation, self._current = session, navigation, current
        self.title, self.summary = label(role="title"), ElidedLabel("muted")
        self._indexer = indexer
        self.thing, self.following = FollowedThing(services.thumbnails), ElidedLabel()
        # The advice gives way first when there is little room.
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Cut-off")
        self.slider.setMinimumWidth(60)
        self.slider.setMaximumWidth(180)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.count = named(QSpinBox(), "Results to include")
        self.count.setKeyboardTracking(False)
        self.count.setFixedWidth(76)
        for control in (self.slider, self.count):
            control.valueChanged.connect(self._move_cutoff)
        text, icon = actions.text_button, actions.icon_button
        self._back, self._refresh = icon("back"), text("refresh", role="")
        self._cutoff = frame(row(label("Cut-off", "muted"), self.slider, self.count, 6))
        self._marking = frame(row(text("unlike_rest"), text("found", "See what is found", role="")))
        self._shuffle = text("shuffle")
        self._extras = frame(row(*map(icon, ("open", "reveal", "copy", "export")), spacing=2))
        self._sending = frame(row(self._extras, text("copy_to", role=""), spacing=2))
        parts = (self._refresh, self._cutoff, self._sending, self._marking, self._shuffle)
        texts = (self.title, 6, self.thing, self.following, self.summary)
        layout = row(self._back, *texts, *parts, margins=(14, 0, 12, 0))
        layout.setStretchFactor(self.summary, 1)
        self.following.setContentsMargins(0, 0, 8, 0)
        self.setLayout(layout)
        self.setFixedHeight(50)
        current.changed.connect(self.present)
        self.present()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._extras.setVisible(self.width() >= ROOM_FOR_EXTRAS)  # The Photos menu has them too.

    def _move_cutoff(self, count: int) -> None:
        self._navigation.cut(count)
        self._current.select(Selection())  # It would be sent in place of what is now found.

    def present(self) -> None:
        selected, tile = len(self._current.selection), self._current.tiles.get(self._current.top)
        top = tile.example if tile and isinstance(tile.example, Photo) else None
        navigation, search = self._navigation, self._session.search
        view, found = navigation.view, navigation.found
        several = selected > 1
        self.title.setText(view.value)
        summary = navigation.content.summary or (position_label(view, top) if top else "")
        ranked = view is View.RESULTS and not several and len(self._current.tiles)
        following, shown = (
            self._session.following if ranked else Following(),
            self._session.state.shown_round,
        )
        self.thing.present(following)
        self.following.setText(f"Following: {following.words}")
        self.following.setVisible(bool(following.words))
        if ranked and shown and not self._indexer.has_parts and any(map(drawn_box, shown.like)):
            summary = WITHOUT_PARTS
        self.summary.setText(f"{counted(selected)} selected" if several else summary)
        self._back.setVisible(view is View.STACK)
        self._refresh.setVisible(navigation.outdated)
        self._cutoff.setVisible(found is not None)
        self._sending.setVisible(view is View.FOUND or several)
        self._marking.setVisible(view is View.RESULTS and not several)
        self._shuffle.setVisible(view is View.EXPLORE and not several)
        if found is not None:
            cutoff, most = found.cutoff(search), len(found.results)
            with QSignalBlocker(self.slider), QSignalBlocker(self.count):
                if not self.slider.isSliderDown():
                    self.slider.setMaximum(min(most, max(SLIDER_REACH, 2 * cutoff)))
                self.slider.setValue(cutoff)
                self.count.setMaximum(most)
                self.count.setValue(cutoff)
