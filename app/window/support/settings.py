"""What the window remembers between runs, in an INI file beside the indexes."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings

DEFAULTS: dict[str, Any] = {
    "theme": "system",
    "tile_size": 176,
    "questions": True,
    "copies_with_keywords": False,
    "viewer_info": False,
    "geometry": "",
    "last_collection": "",
    "declined_subject": False,
}


class Settings(QSettings):
    def __init__(self, home: Path, parent: QObject | None = None) -> None:
        super().__init__(str(home / "window.ini"), QSettings.Format.IniFormat, parent)
        if not self.allKeys():
            self._take_over(home / "window.json")

    def __getitem__(self, name: str) -> Any:
        return self.value(name, DEFAULTS[name], type(DEFAULTS[name]))

    def __setitem__(self, name: str, value: Any) -> None:
        self.setValue(name, value)

    def _take_over(self, file: Path) -> None:
        """Copy the settings of Morelike 0.1.0. A damaged file gives the defaults."""
        with suppress(OSError, ValueError):
            stored = json.loads(file.read_bytes())
            for name, default in DEFAULTS.items():
                if isinstance(stored, dict) and isinstance(stored.get(name), type(default)):
                    self[name] = stored[name]
