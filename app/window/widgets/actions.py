"""Turns the table of commands into Qt actions, menus and buttons."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QPushButton, QToolButton, QWidget

from .controls import button, icon_button
from .theme import Theme

W = TypeVar("W")
KEY_NAMES = {"Return": "Enter", "Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}


def key_name(key: QKeySequence) -> str:
    name = key.toString(QKeySequence.SequenceFormat.NativeText)
    return re.sub(r"\w+", lambda word: KEY_NAMES.get(word[0], word[0]), name)


@dataclass(frozen=True)
class Command(Generic[W]):
    """Its functions get the main window or, in a `WidgetKeys`, the widget that has the keys."""

    name: str
    title: str
    run: Callable[[W], object]
    keys: str = ""  # Alternatives are separated by spaces.
    icon: str = ""
    enabled: Callable[[W], object] = lambda window: True
    checked: Callable[[W], object] | None = None
    label: Callable[[W], str] | None = None  # A title that changes, such as with a count.
    button: Callable[[W], str] | None = None  # What its button says, if not the title.
    on_photos: bool = False  # Its keys work only while photos have the focus, not while typing.
    repeats: bool = True  # Whether holding its key down runs it again.

    @property
    def shortcuts(self) -> list[QKeySequence]:
        return [QKeySequence(key) for key in self.keys.split()]

    @property
    def key_names(self) -> list[str]:
        return list(dict.fromkeys(map(key_name, self.shortcuts)))


@dataclass(frozen=True)
class Submenu:
    title: str
    entries: Sequence["Entry"] = ()  # One without entries is filled by its owner as it opens.


@dataclass(frozen=True)
class WidgetKeys:
    """Commands that are in no top menu, and work while one kind of widget has the focus."""

    name: str
    title: str
    entries: Sequence[Command[Any]]


Entry = Command[Any] | Submenu | None  # None is a separator.


def commands_in(entries: Sequence[Entry]) -> list[Command[Any]]:
    return [
        command
        for entry in entries
        if entry is not None
        for command in (commands_in(entry.entries) if isinstance(entry, Submenu) else [entry])
    ]


class Actions(QObject):
    def __init__(
        self, table: Sequence[Submenu | WidgetKeys], theme: Theme, window: QWidget
    ) -> None:
        super().__init__(window)
        self._window = window
        self._theme = theme
        menus = [group for group in table if isinstance(group, Submenu)]
        self._widget_keys = {group.name: group for group in table if isinstance(group, WidgetKeys)}
        self._commands = {command.name: command for command in commands_in(menus)}
        self._actions = {name: self._action(each) for name, each in self._commands.items()}
        self.menus: dict[str, QMenu] = {}
        self.top_menus = [self._menu(submenu) for submenu in menus]

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def refresh(self) -> None:
        for name, command in self._commands.items():
            action = self._actions[name]
            action.setEnabled(bool(command.enabled(self._window)))
            if command.checked:
                action.setChecked(bool(command.checked(self._window)))
            if command.label:
                action.setText(command.label(self._window))
            if command.button:
                action.setIconText(command.button(self._window))

    def attach_to_photos(self, widget: QWidget) -> None:
        widget.addActions([self[name] for name, each in self._commands.items() if each.on_photos])

    def bind_keys(self, name: str, widget: QWidget) -> dict[str, QAction]:
        """Give a widget the commands of the `WidgetKeys` with this name. Returns their actions."""
        actions = {}
        for command in self._widget_keys[name].entries:
            actions[command.name] = action = self._plain_action(command, widget)
            action.setShortcutVisibleInContextMenu(True)
            if not isinstance(widget, QDialog):
                action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            action.triggered.connect(lambda _=False, run=command.run: run(widget))
            widget.addAction(action)
        return actions

    def menu_of(self, names: Sequence[str | None]) -> QMenu:
        menu = QMenu(self._window)
        for name in names:
            menu.addAction(self[name]) if name else menu.addSeparator()
        return menu

    def icon_button(self, name: str) -> QToolButton:
        return icon_button(self[name])

    def text_button(
        self, name: str, text: str = "", primary: bool = False, role: str = "flat"
    ) -> QPushButton:
        """A button that follows its action, with a fixed `text` if the title does not suit."""
        action, icon = self[name], "" if text else self._commands[name].icon
        widget, own = button(text, action.trigger, primary, role), self._commands[name].button
        widget.setCheckable(action.isCheckable())
        widget.setToolTip(action.toolTip())
        if icon:
            self._theme.decorate(widget, icon)

        def follow() -> None:
            widget.setText(
                text or (" " if icon else "") + (action.iconText() if own else action.text())
            )
            widget.setEnabled(action.isEnabled())
            widget.setChecked(action.isChecked())

        follow()
        action.changed.connect(follow)
        widget.clicked.connect(follow)
        return widget

    def _plain_action(self, command: Command[Any], owner: QWidget) -> QAction:
        action = QAction(command.title, owner, autoRepeat=command.repeats)
        action.setShortcuts(command.shortcuts)
        action.setCheckable(command.checked is not None)
        action.setToolTip(action.iconText() + "".join(f"  ({k})" for k in command.key_names[:1]))
        return action

    def _action(self, command: Command[Any]) -> QAction:
        action = self._plain_action(command, self._window)
        if command.on_photos:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        else:
            self._window.addAction(action)
        if command.icon:
            self._theme.decorate(action, command.icon)
            action.setIconVisibleInMenu(command.checked is None)

        def run() -> None:
            command.run(self._window)
            self.refresh()

        action.triggered.connect(run)
        return action

    def _menu(self, submenu: Submenu) -> QMenu:
        self.menus[submenu.title] = menu = QMenu(submenu.title, self._window)
        for entry in submenu.entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                menu.addMenu(self._menu(entry))
            else:
                menu.addAction(self[entry.name])
        return menu
