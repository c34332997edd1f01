"""The first screen: choose a folder, or try the demo."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame

from ..flows.open_collection import CollectionOpener
from ..support.text import listed
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, button, clear, column, frame, label, row, shortened, tooltip
from ..widgets.theme import APP_ICON

RECENT_SHOWN = 4


class Welcome(QFrame):
    def __init__(self, opener: CollectionOpener, actions: Actions) -> None:
        super().__init__()
        self._opener = opener
        logo = label()
        logo.setPixmap(QIcon(str(APP_ICON)).pixmap(QSize(96, 96), self.devicePixelRatioF()))
        name = label("Morelike", "hero")
        description = label("Find photos by example: mark a few, and the rest follow.", "muted")
        hint = label("Drop a folder of photos here")
        promise = label("Your photos are never changed, and never leave this computer.", "muted")
        self._opening = label(role="muted")
        for each in (logo, name, description, hint, promise, self._opening):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = actions.text_button("open_folder", "Choose a folder…", primary=True)
        demo = actions.text_button("demo", "Try the demo", role="")
        for each in (choose, demo):
            each.setMinimumSize(160, 38)
            each.setAutoDefault(True)
        drop = frame(
            column(hint, row(choose, demo, spacing=10), margins=(70, 34, 70, 38), spacing=18),
            "drop",
        )
        self._recent = row()
        self._choices = frame(
            column(
                row(STRETCH, drop, STRETCH),
                row(STRETCH, self._recent, STRETCH),
                promise,
                spacing=14,
            )
        )
        policy = self._choices.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self._choices.setSizePolicy(policy)
        self.setLayout(
            column(STRETCH, logo, name, description, self._opening, self._choices, 30, STRETCH)
        )
        self.setProperty("role", "page")
        self.setFocusProxy(choose)
        opener.changed.connect(self._present)

    def _present(self) -> None:
        opener = self._opener
        self._opening.setText(opener.opening)
        self._choices.setVisible(not opener.opening)
        clear(self._recent)
        if opener.recent:
            self._recent.addWidget(label("Recent:", "muted"))
        for info in opener.recent[:RECENT_SHOWN]:
            name = shortened(info.name, self, 160)
            choice = button(name, partial(opener.open, info.roots), role="flat")
            choice.setToolTip(tooltip(listed(info.roots)))
            self._recent.addWidget(choice)
