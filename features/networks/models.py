"""Gets a feature set's model ready. Importing this loads no runtime."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

from ..cache import cache_folder
from ..errors import ModelUnavailable
from ..sets import SETS, Model


def model_of(name: str) -> Model:
    model = SETS[name].model
    assert model, f"the set {name} needs no model"
    return model


def model_folder(name: str) -> Path:
    """Where the built graphs lie. It appears whole or not at all."""
    return cache_folder() / "models" / f"{name}-{SETS[name].recipe}"


def is_ready(name: str) -> bool:
    return SETS[name].model is None or model_folder(name).is_dir()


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
                    progress(news["done"], model_of(name).download_bytes)
        finally:
            builder.kill()
    if not is_ready(name):
        raise ModelUnavailable(f"The model for '{name}' is not available: {reason}")
    return True
