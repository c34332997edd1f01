"""The networks we use, and getting one ready. Importing this loads no runtime."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..cache import cache_folder
from ..errors import ModelUnavailable
from ..sets import SETS


class SourceFile(NamedTuple):
    name: str
    size: int
    sha256: str


@dataclass(frozen=True)
class Model:
    repo: str
    revision: str
    files: tuple[SourceFile, ...]
    seconds_per_photo: float  # on one core of a recent desktop; for estimates shown beforehand

    @property
    def download_bytes(self) -> int:
        return sum(file.size for file in self.files)


MODELS = {
    "subject": Model(
        "facebook/dinov2-small",
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        (
            SourceFile(
                "model.safetensors",
                88_249_960,
                "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
            ),
        ),
        seconds_per_photo=0.02,
    ),
    "words": Model(
        "google/siglip-base-patch16-224",
        "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed",
        (
            SourceFile(
                "spiece.model",
                798_330,
                "1e5036bed065526c3c212dfbe288752391797c4bb1a284aa18c9a0b23fcaf8ec",
            ),
            SourceFile(
                "model.safetensors",
                812_672_320,
                "2c63cb7d1f2e95ba501893cbb8faeb4ea9a3af295498d35097126228659c2af8",
            ),
        ),
        seconds_per_photo=0.1,
    ),
}


def model_folder(name: str) -> Path:
    """Where the built graphs lie. It appears whole or not at all."""
    return cache_folder() / "models" / f"{name}-{SETS[name].recipe}"


def is_ready(name: str) -> bool:
    return name not in MODELS or model_folder(name).is_dir()


def prepare(
    name: str,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
    folder: Path | None = None,
) -> bool:
    """Download a set's weights, or take them from `folder`; check them and build the graphs.

    `progress` gets bytes done and in all. Returns False if cancelled.
    """
    if is_ready(name):
        return True
    # A download cannot be interrupted, but a process can.
    command = [sys.executable, "-P", "-m", f"{__package__}.build", name]
    builder = subprocess.Popen(
        command + ([os.fspath(folder)] if folder else []),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    reason = "the process that builds it stopped"
    with builder:
        try:
            for line in builder.stdout or ():
                if cancel and cancel.is_set():
                    return False
                news = json.loads(line)
                reason = news.get("error", reason)
                if progress and "done" in news:
                    progress(news["done"], MODELS[name].download_bytes)
        finally:
            builder.kill()
    if not is_ready(name):
        raise ModelUnavailable(f"The model for '{name}' is not available: {reason}")
    return True
