"""Blind judging: one pooled photo at a time, with no sign of which method found it."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QDialog, QWidget

from ....core import Photo
from ....core.evaluation.studies import Studies
from ....core.evaluation.study import GRADES, SETTLED, Case
from ....core.text import readable
from ..grid.photo_grid import PhotoGrid
from ..support.text import dotted
from ..widgets.actions import key_name
from ..widgets.controls import STRETCH, button, column, label, row
from ..widgets.unsaved import UnsavedBanner
from .host import PanelHost

EXAMPLES_SHOWN = 12
MOST_ENLARGED = 3
SIDE_WIDTH = 200


class WholePhoto(QWidget):
    """The thumbnail at once, and the original as soon as it is decoded."""

    def __init__(self, host: PanelHost) -> None:
        super().__init__()
        self._thumbnails = host.services.thumbnails
        self.shown: Photo | None = None
        self._pixmap: QPixmap | None = None
        self.setAccessibleName("The photo to judge")
        self.setMinimumSize(240, 240)
        host.services.thumbnails.arrived.connect(self.update)

    def show_photo(self, photo: Photo) -> None:
        self.shown, self._pixmap = photo, None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        side = round(max(self.width(), self.height()) * self.devicePixelRatioF())
        if self.shown:
            self._pixmap = self._thumbnails.pixmap(self.shown, side, shown=self._pixmap)
        if (pixmap := self._pixmap) is not None:
            room = self.size().boundedTo(pixmap.size() * MOST_ENLARGED)
            target = QRect(QPoint(), pixmap.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
            target.moveCenter(self.rect().center())
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawPixmap(target, pixmap)


class JudgingDialog(QDialog):
    """It covers the window, whose grid would give a ranking away."""

    def __init__(
        self, host: PanelHost, studies: Studies, cases: Sequence[Case], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self._host, self._studies, self._cases = host, studies, cases
        self._verdicts = [
            case.query.by_assessor.get(case.assessor, {}).get(case.key) for case in cases
        ]
        self.at = self._next_unjudged(-1) % len(cases)
        self.setWindowTitle("Judge")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.question = label(role="title", wrap=True)
        self.progress, self.description = label(role="muted"), label(wrap=True)
        self.examples = PhotoGrid(host.services, "The query's examples", 84)
        self.examples.setFixedWidth(SIDE_WIDTH)
        self.photo = WholePhoto(host)
        self.words = label(role="muted", wrap=True)
        self.words.setFixedWidth(SIDE_WIDTH)

        buttons = []
        for action in host.actions.bind_keys("judging", self).values():
            key = key_name(action.shortcut())
            buttons.append(button(f"{action.text()} ({key})", action.trigger))
            buttons[-1].setAutoDefault(False)
        top = row(self.question, self.progress)
        top.setStretch(0, 1)
        middle = row(column(label("Examples", "heading"), self.words, self.examples), self.photo)
        middle.setStretch(1, 1)
        middle.addSpacing(SIDE_WIDTH)  # keeps the photo centred
        self.setLayout(
            column(
                UnsavedBanner(host.services.theme, host.session.saver),
                top,
                self.description,
                middle,
                row(*buttons[:2], STRETCH, *buttons[2:5], STRETCH, buttons[5]),
                margins=(20, 16, 20, 16),
                spacing=12,
            )
        )
        self.setGeometry(parent.window().geometry())
        self._go(self.at)

    def _next_unjudged(self, after: int) -> int:
        """The next photo without a verdict, wrapping round; past the end when there is none."""
        count = len(self._cases)
        order = (at % count for at in range(after + 1, after + 1 + count))
        return next((at for at in order if self._verdicts[at] is None), count)

    def step(self, step: int) -> None:
        self._go(self.at + step)

    def judge(self, grade: int) -> None:
        case, revised = self._cases[self.at], self._verdicts[self.at] is not None
        self._verdicts[self.at] = grade
        self._host.session.saver.write(lambda: self._studies.judge(case, grade))
        following = self.at + 1 if revised else self._next_unjudged(self.at)
        if following == len(self._cases) and None not in self._verdicts:
            self.accept()
        else:
            self._go(following)

    def _go(self, at: int) -> None:
        self.at = min(max(at, 0), len(self._cases) - 1)
        query, search, key, photo, assessor = self._cases[self.at]
        left = self._verdicts.count(None)
        self.question.setText(readable(f"Is this relevant to “{query.name}”?"))
        grade, place = self._verdicts[self.at], f"{self.at + 1:,} of {len(self._cases):,}"
        verdict = grade is not None and f"Judged {GRADES[grade].lower()}"
        self.progress.setText(readable(dotted(assessor, verdict, place, f"{left:,} to go")))
        others = ((name, grades.get(key)) for name, grades in query.by_assessor.items() if name)
        said = [f"{name}: {GRADES[n].lower()}." for name, n in others if n is not None]
        self.description.setText(
            readable("\n".join(filter(None, [query.description, *said * (assessor == SETTLED)])))
        )
        words = [*(f"“{p}”" for p in search.text), *(f"not “{p}”" for p in search.unlike_text)]
        self.words.setText(", ".join(words))
        self.words.setVisible(bool(words))
        self.examples.mark_of = search.mark_of
        self.examples.show_photos([*search.like[:EXAMPLES_SHOWN], *search.unlike[:EXAMPLES_SHOWN]])
        self.photo.show_photo(photo)
