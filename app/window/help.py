"""The shortcut sheet, made from the table of commands, and the About boxes."""

from collections.abc import Sequence
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QScrollArea, QWidget

from . import dialogs
from .actions import Submenu, commands_in
from .widgets import STRETCH, column, frame, label, named, row

GESTURES = [
    ("Move between photos", "Arrows, Home, End"),
    ("Extend the selection", "Shift+Arrows"),
    ("Select one more", "Ctrl+Click"),
    ("Move, resize the box", "Arrows, Shift+Arrows"),
    ("Flip, remove an example", "F, Del"),
    ("Add words to this search", "Shift+Enter"),
]
COLUMNS = 3


def shortcut_groups(table: Sequence[Submenu]) -> dict[str, list[tuple[str, str]]]:
    groups = {
        menu.title.replace("&", ""): [
            (command.title.replace("&", "").rstrip("…"), ", ".join(command.key_names[:2]))
            for command in commands_in(menu.entries)
            if command.keys
        ]
        for menu in table
    }
    return {**groups, "Without a menu": GESTURES}


def show_shortcuts(window: QWidget, table: Sequence[Submenu]) -> None:
    columns, lines = [column(spacing=4) for _ in range(COLUMNS)], [0] * COLUMNS
    for title, shortcuts in sorted(
        shortcut_groups(table).items(), key=lambda group: -len(group[1])
    ):
        form = QFormLayout(horizontalSpacing=14, verticalSpacing=4)
        for name, keys in shortcuts:
            key_label = label(keys, "muted")
            key_label.setAlignment(Qt.AlignmentFlag.AlignRight)
            form.addRow(label(name), key_label)
        shortest = lines.index(min(lines))
        lines[shortest] += len(shortcuts) + 2
        columns[shortest].addLayout(column(label(title, "heading"), form, 12))
    for each in columns:
        each.addLayout(column(STRETCH), 1)
    content = frame(row(*columns, spacing=36, margins=(0, 0, 12, 0)))
    area = named(QScrollArea(widgetResizable=True), "Keyboard shortcuts")
    area.setWidget(content)
    wanted = content.sizeHint()
    area.setMinimumHeight(min(wanted.height() + 10, window.height() - 150))
    dialogs.Sheet(window, "Keyboard shortcuts", area, width=wanted.width() + 100).open()


def show_about(window: QWidget) -> None:
    dialogs.tell(
        window,
        f"Morelike {version('morelike')}",
        "Find photos by example. Each round works out which features tell your liked photos "
        "from your unliked ones, and ranks the collection by them.\n\n"
        "Your photos are only read, and never leave this computer. Free software, MIT licence.",
    )


def show_demo_credits(window: QWidget) -> None:
    from ...core.demo import demo_description

    dialogs.tell(window, "About the demo", demo_description(), width=680)
