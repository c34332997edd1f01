"""The process that fetches, checks and builds one model. It reports in lines of JSON."""

import hashlib
import json
import os
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from tqdm import tqdm

from ..errors import ModelUnavailable
from ..sets import SETS, Model, SourceFile, load_function
from ..subprocesses import take_standard_input
from .models import builds, delete_partial_downloads, is_built, model_folder, model_lock, model_of

REPORT_SECONDS = 0.2


@dataclass
class ByteCount:
    done: int = 0


def source_files(model: Model, folder: Path | None, progress: ByteCount) -> dict[str, Path]:
    """The maker's files by name, each checked against its SHA-256."""
    paths = {}
    for file in model.files:
        finished = progress.done + file.size
        path = folder / file.name if folder else _download(model, file, progress)
        if not path.is_file():
            raise ModelUnavailable(f"{folder} has no {file.name}; get it from {model.repo}.")
        with path.open("rb") as stream:
            intact = hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256
        if not intact:
            if not folder:
                path.resolve().unlink()  # so that the next try downloads it afresh
            raise ModelUnavailable(f"{path} is damaged, or is not the file from {model.repo}.")
        paths[file.name], progress.done = path, finished
    return paths


def counter_class(progress: ByteCount, size: int) -> type[tqdm]:
    """A progress bar for the hub that only counts the bytes of one file."""
    before = progress.done
    counts: list[int] = []  # Xet makes two bars, for the bytes received and those written

    class Counter(tqdm):
        def __init__(self, *_: Any, **options: Any) -> None:
            super().__init__(disable=True)
            self._number = len(counts)
            counts.append(options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            counts[self._number] += int(n or 0)
            progress.done = before + min(max(counts), size)

    return Counter


def _download(model: Model, file: SourceFile, progress: ByteCount) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    delete_partial_downloads(model)
    counter = counter_class(progress, file.size)
    try:
        return Path(
            hf_hub_download(
                model.repo, file.name, revision=model.revision, token=False, tqdm_class=counter
            )
        )
    except Exception as error:
        cause = getattr(error, "strerror", None) or "check the network connection"
        raise ModelUnavailable(f"{model.repo} could not be downloaded; {cause}.") from error


def build(name: str, folder: Path | None, progress: ByteCount) -> None:
    target = model_folder(name)
    with model_lock(name):
        if is_built(name):
            return
        model = model_of(name)
        files = source_files(model, folder, progress)
        draft = target.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        for file_name, content in load_function(model.builder)(files):
            with (draft / file_name).open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
        for other in builds(name):  # a higher recipe's belongs to a newer Morelike, and stays
            if other.stem in {f"{name}-{recipe}" for recipe in range(SETS[name].recipe)}:
                shutil.rmtree(other, ignore_errors=True)
        draft.rename(target)


def _stop_with_parent(pipe: BinaryIO) -> None:
    os.read(pipe.fileno(), 1)
    os._exit(1)


def main(name: str, folder: str | None = None) -> None:
    threading.Thread(target=_stop_with_parent, args=[take_standard_input()], daemon=True).start()
    progress = ByteCount()
    job = ThreadPoolExecutor(1).submit(build, name, Path(folder) if folder else None, progress)
    while not job.done():
        wait([job], REPORT_SECONDS)
        print(json.dumps({"done": progress.done}), flush=True)
    if error := job.exception():
        print(json.dumps({"error": str(error)}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
