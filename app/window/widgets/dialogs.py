"""Questions to the user. None blocks: each calls `then` if it is answered with yes."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QWidget

from ....core.text import readable
from .controls import LayoutItem, button, column, label


class Dialog(QDialog):
    """A title, some content, and a row of buttons of which `verb` accepts.

    Enter accepts too, unless the dialog is `risky`.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        *parts: LayoutItem,
        verb: str = "",
        then: Callable[[], object] | None = None,
        width: int = 460,
        risky: bool = False,
        cancel: str = "Cancel",
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(readable(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons = QDialogButtonBox()
        reject = button(cancel if verb else "Close", self.reject)
        self.buttons.addButton(reject, QDialogButtonBox.ButtonRole.RejectRole)
        default = reject
        if verb:
            accept = button(verb, self.accept, primary=True)
            self.buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
            default = reject if risky else accept
        if then:
            self.accepted.connect(then)
        heading = label(title, "title", wrap=True)
        self.setLayout(
            column(heading, *parts, 6, self.buttons, margins=(22, 20, 22, 18), spacing=12)
        )
        default.setDefault(True)
        next((part for part in parts if isinstance(part, QLineEdit)), default).setFocus()
        self.setMinimumWidth(width)
        self.resize(width, self.heightForWidth(width))

    def add_choice(self, text: str, then: Callable[[], object]) -> None:
        """A further button, which closes the dialog and calls `then`."""
        choice = button(text, self.reject)
        choice.clicked.connect(lambda: then())
        self.buttons.addButton(choice, QDialogButtonBox.ButtonRole.ResetRole)


def tell(parent: QWidget, title: str, text: str, width: int = 520) -> None:
    body = label(text, wrap=True)
    body.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    Dialog(parent, title, body, width=width).open()


def confirm(parent: QWidget, title: str, text: str, verb: str, then: Callable[[], object]) -> None:
    """Ask before something that cannot be undone. Enter alone does not agree."""
    Dialog(parent, title, label(text, wrap=True), verb=verb, then=then, risky=True).open()


def ask_text(
    parent: QWidget, title: str, prompt: str, text: str, then: Callable[[str], object]
) -> None:
    field = QLineEdit(text)
    field.setAccessibleName(prompt)
    field.selectAll()

    def answer() -> None:
        if entered := field.text().strip():
            then(entered)

    Dialog(parent, title, label(prompt, "muted", wrap=True), field, verb="OK", then=answer).open()


def choose_folder(
    parent: QWidget, title: str, then: Callable[[Path], object], start: Path | None = None
) -> None:
    dialog = _file_dialog(parent, title, "", lambda paths: then(paths[0]))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    if start:
        dialog.setDirectory(str(start))
    dialog.open()


def choose_files(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]
) -> None:
    dialog = _file_dialog(parent, title, kinds, then)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def choose_new_file(
    parent: QWidget, title: str, name: str, kinds: str, then: Callable[[Path], object]
) -> None:
    """`kinds` is a Qt name filter; a name without a suffix gets that of the chosen kind."""
    dialog = _file_dialog(parent, title, kinds, lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.filterSelected.connect(
        lambda kind: dialog.setDefaultSuffix(kind.rpartition("*.")[2].rstrip(")"))
    )
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, readable(title), filter=kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(lambda: then([Path(name) for name in dialog.selectedFiles()]))
    return dialog
