import re
from collections import Counter
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFormLayout

from morelike.app import window
from morelike.app.window.chrome.help import shortcut_groups
from morelike.app.window.commands import TABLE
from morelike.app.window.widgets.actions import commands_in

COMMANDS = [command for group in TABLE for command in commands_in(group.entries)]


def keys_at_focus():
    """The enabled actions' keys, from the focused widget out to the window."""
    widget, keys = QApplication.focusWidget(), []
    while widget:
        keys += [
            (a, k.toString()) for a in widget.actions() if a.isEnabled() for k in a.shortcuts()
        ]
        widget = widget.parentWidget()
    return Counter(key for _, key in set(keys))


def test_no_two_commands_of_a_group_or_of_the_menus_share_a_key():
    menus = [group for group in TABLE if "&" in group.title]
    for entries in (menus, *(group.entries for group in TABLE)):
        keys = Counter(key.toString() for each in commands_in(entries) for key in each.shortcuts)
        assert "" not in keys
        assert max(keys.values()) == 1


def test_wherever_the_focus_is_a_key_has_one_meaning(browsing):
    user, sidebar = browsing, browsing.window.sidebar
    user.press("Right", "L", "Ctrl+S")
    user.type("Mine")
    user.press("Return")
    for widget, own_key in [
        (user.grid, "PgUp"),
        (sidebar.liked.grid, "F"),
        (sidebar.albums, "F2"),
        (user.window.toolbar.words, "Shift+Return"),
    ]:
        widget.setFocus()
        assert keys_at_focus()[own_key] == max(keys_at_focus().values()) == 1
    user.trigger("view")
    assert keys_at_focus()["PgUp"] == max(keys_at_focus().values()) == 1


def test_no_widget_handles_a_key_by_itself():
    own_keys = re.compile(
        r"key(Press|Release)Event|Type\.Key(Press|Release)|Key_|StandardKey|QShortcut|setShortcuts?\("
    )
    sources = Path(window.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if own_keys.search(path.read_text("utf-8"))] == [
        "actions.py"
    ]


def test_the_shortcut_sheet_has_a_line_for_each_command_with_a_key_and_no_other(user):
    user.launch()
    user.press("F1")
    lines = [
        tuple(form.itemAt(2 * row + column).widget().text() for column in (0, 1))
        for form in user.dialog.findChildren(QFormLayout)
        for row in range(form.rowCount())
    ]
    assert {title for title, _ in lines} == {c.title.rstrip("…") for c in COMMANDS if c.keys}
    assert sorted(lines) == sorted(
        line for each in shortcut_groups(TABLE).values() for line in each
    )
    assert {
        ("Remove", "Del, Backspace"),
        ("Resize the box", "Shift+Arrows"),
        ("Relevant", "Y"),
    } <= set(lines)


def test_the_keys_of_the_examples_and_of_the_field_for_words(browsing):
    user = browsing
    user.press("Right", "L")
    user.window.sidebar.liked.grid.setFocus()
    user.press("Right", "F")
    assert (user.search.like, user.search.unlike) == ((), (user.photos(1)[0],))
    for key in ("Esc", "Down"):
        user.press("Ctrl+F", key)
        assert user.grid.hasFocus()
    QApplication.clipboard().setText("red bus")
    user.press("Ctrl+F", "Ctrl+V")
    QApplication.clipboard().clear()
    assert user.window.toolbar.words.text() == "red bus"
