"""The shortcut sheet, made from the table of commands, and the About boxes."""

import re
from collections.abc import Sequence
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QScrollArea, QWidget

from ..widgets import dialogs
from ..widgets.actions import Submenu, WidgetKeys, commands_in
from ..widgets.controls import STRETCH, column, frame, label, named, row

COLUMNS = 3
KEYS_SHOWN = 2
CommandTable = Sequence[Submenu | WidgetKeys]


def shortcut_groups(table: CommandTable) -> dict[str, list[tuple[str, str]]]:
    """The titles and keys of each group's commands. Commands with one title share a line."""
    groups = {}
    for group in table:
        keys: dict[str, list[str]] = {}
        for command in commands_in(group.entries):
            if command.keys:
                keys.setdefault(command.title.rstrip("…"), []).extend(command.key_names)
        groups[group.title.replace("&", "")] = [(title, _joined(keys[title])) for title in keys]
    return groups


def _joined(keys: list[str]) -> str:
    keys = re.sub(r"(\S*)←, \1→, \1↑, \1↓", r"\1Arrows", ", ".join(keys)).split(", ")
    return ", ".join(keys[:KEYS_SHOWN])


def show_shortcuts(window: QWidget, table: CommandTable) -> None:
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
    dialogs.Dialog(window, "Keyboard shortcuts", area, width=wanted.width() + 100).open()


def show_about(window: QWidget) -> None:
    dialogs.tell(
        window,
        f"Morelike {version('morelike')}",
        "Find photos by example. Each round works out which features tell your liked photos "
        "from your unliked ones, and ranks the collection by them.\n\n"
        "Your photos are never changed, and never leave this computer. Free software, MIT licence.",
    )


def show_demo_credits(window: QWidget) -> None:
    from ....core.demo import demo_description

    dialogs.tell(window, "About the demo", demo_description(), width=680)
