"""Gets a feature set's model ready. Importing this loads no runtime."""

import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .. import subprocesses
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


def is_built(name: str) -> bool:
    return SETS[name].model is None or model_folder(name).is_dir()


def builds(name: str) -> list[Path]:
    """The folders of this set's model, in any recipe, finished or not."""
    return [path for path in model_folder(name).parent.glob(f"{name}-[0-9]*") if path.is_dir()]


def has_weights(name: str) -> bool:
    """Whether the maker's files are in the hub's cache, so that building needs no network."""
    from huggingface_hub import try_to_load_from_cache

    model = model_of(name)
    return all(
        isinstance(try_to_load_from_cache(model.repo, file.name, revision=model.revision), str)
        for file in model.files
    )


def is_ready(name: str) -> bool:
    """Whether the set needs no download: its model is built, or only has to be built again."""
    return is_built(name) or (bool(builds(name)) and has_weights(name))


def delete_partial_downloads(model: Model) -> None:
    """The hub never resumes the file of a download that was stopped, and never deletes it."""
    from filelock import FileLock
    from huggingface_hub import constants

    cache, folder = Path(constants.HF_HUB_CACHE), f"models--{model.repo.replace('/', '--')}"
    for partial in (cache / folder / "blobs").glob("*.incomplete"):
        hubs_lock = cache / ".locks" / folder / f"{partial.name.partition('.')[0]}.lock"
        with suppress(OSError), FileLock(hubs_lock, timeout=0):  # held while any program is at it
            partial.unlink()


@contextmanager
def model_lock(name: str) -> Iterator[None]:
    """Held while the model's folder is made or deleted."""
    from filelock import FileLock

    model_folder(name).parent.mkdir(parents=True, exist_ok=True)
    with FileLock(model_folder(name).with_suffix(".lock")):
        yield


def prepare(
    name: str,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
    folder: Path | None = None,
) -> bool:
    """Download a set's weights, or take them from `folder`; check them and build the graphs.

    `progress` gets bytes done and in all. Returns False if cancelled.
    """
    if is_built(name):
        return True
    # A download cannot be interrupted, but a process can.
    command = [sys.executable, "-P", "-m", f"{__package__}.build", name]
    builder = subprocesses.start(command + ([os.fspath(folder)] if folder else []))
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
            builder.wait()
            if not is_built(name):
                delete_partial_downloads(model_of(name))
    if not is_built(name):
        raise ModelUnavailable(f"The model for '{name}' is not available: {reason}")
    return True
