"""What the window remembers between runs, kept beside the indexes."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from .tasks import Tasks

VERSION = 1
DEFAULTS: dict[str, Any] = {
    "theme": "system",
    "tile_size": 176,
    "whole_photos": False,
    "geometry": "",
    "last_collection": "",
    "declined_subject": False,
}


class Settings:
    def __init__(self, path: Path, tasks: Tasks) -> None:
        self._path = path
        self._tasks = tasks
        self._values = dict(DEFAULTS)
        with suppress(OSError, ValueError):  # Nothing here is worth refusing to start over.
            stored = json.loads(path.read_bytes())
            if isinstance(stored, dict) and stored.get("version") == VERSION:
                self._values |= {
                    name: stored[name]
                    for name, default in DEFAULTS.items()
                    if isinstance(stored.get(name), type(default))
                }

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if self._values[name] != value:
            self._values[name] = value
            text = json.dumps({"version": VERSION, **self._values}, indent=2)
            self._tasks.run("save", lambda: self._write(text), key=self)

    def _write(self, text: str) -> None:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = self._path.with_suffix(".new")
        draft.write_text(text, "utf-8")
        draft.replace(self._path)
