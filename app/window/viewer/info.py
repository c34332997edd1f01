"""The viewer's side panel: all that is known of the photo."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from ....core import Collection, Photo
from ..state.paging import PhotoOrPicture
from ..state.session import Session
from ..support.text import byte_size, date_taken, dotted
from ..widgets.actions import Actions
from ..widgets.controls import STRETCH, clear, column, label
from ..widgets.services import Services

WIDTH = 280


def facts_of(collection: Collection, photo: Photo) -> dict[str, str]:
    """Not for the GUI thread."""
    stars = "Rejected" if photo.rating == -1 else "★" * (photo.rating or 0)
    pixels = f"{photo.width} × {photo.height}"
    related = [*collection.shot(photo), *collection.companions(photo)]
    return {
        "Taken": date_taken(photo.taken) if photo.taken else "Not known",
        "Camera": photo.camera or "",
        "File": dotted(photo.format.upper(), pixels, byte_size(photo.size)),
        "Folder": str(photo.path.parent).replace("/", "/\u200b") + " (offline)" * photo.offline,
        "Rating": stars,
        "Keywords": ", ".join(photo.keywords),
        "Albums": ", ".join(collection.work.albums.keywords([photo]).get(photo, ())),
        "Goes with": "\n".join(each.path.name for each in related),
    }


class InfoPanel(QFrame):
    def __init__(self, services: Services, session: Session, actions: Actions) -> None:
        super().__init__()
        self._tasks, self._session = services.tasks, session
        self._facts = column(spacing=2)
        links = [actions.text_button(name, role="place") for name in ("its_day", "its_folder")]
        self.setLayout(
            column(self._facts, 16, *links, STRETCH, margins=(16, 10, 12, 12), spacing=0)
        )
        self.setProperty("role", "page")
        self.setFixedWidth(WIDTH)

    def describe(self, example: PhotoOrPicture | None) -> None:
        if isinstance(example, Photo) and (collection := self._session.collection):
            self._tasks.run(
                "background", partial(facts_of, collection, example), self._show, key=self
            )
        else:
            self._tasks.cancel(self)
            self._show({})

    def _show(self, facts: dict[str, str]) -> None:
        clear(self._facts)
        for title, text in facts.items():
            if text:
                heading, value = label(title, "muted"), label(text, wrap=True)
                heading.setContentsMargins(0, 10, 0, 0)
                value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                value.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                self._facts.addWidget(heading)
                self._facts.addWidget(value)
