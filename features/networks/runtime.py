"""Loads a built model, building it again if it is damaged, and encodes its input and output."""

import hashlib
import os
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..errors import ModelUnavailable
from ..resampling import resized
from ..sets import ZERO_CODE
from . import models


def open_session(graph: Path | bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def built_file(name: str, file: str) -> Path:
    """A file of a set's model, which is built first if its weights are on this computer."""
    if not models.is_built(name) and not (models.has_weights(name) and models.prepare(name)):
        raise ModelUnavailable(
            f"The model for '{name}' is not on this computer; indexing that set downloads it."
        )
    return models.model_folder(name) / file


def session(name: str, file: str) -> Any:
    return _session(name, models.model_folder(name) / file)


@cache
def _session(name: str, path: Path) -> Any:
    built_file(name, path.name)  # builds a missing model, or says that it cannot
    try:
        return open_session(path)
    except Exception:  # ONNX Runtime's errors share no base class, and do not prove damage
        _delete_if_damaged(name, path, _is_whole_graph)
    return open_session(built_file(name, path.name))


def copied_file(name: str, file: str) -> bytes:
    """The bytes of one of the maker's files that the build copied unchanged."""
    (source,) = (each for each in models.model_of(name).files if each.name == file)

    def is_whole(path: Path) -> bool:
        return hashlib.sha256(path.read_bytes()).hexdigest() == source.sha256

    if not ((path := built_file(name, file)).is_file() and is_whole(path)):
        _delete_if_damaged(name, path, is_whole)
    return built_file(name, file).read_bytes()


def _delete_if_damaged(name: str, path: Path, is_whole: Callable[[Path], bool]) -> None:
    with models.model_lock(name):  # another process may have built it again meanwhile
        if not (path.is_file() and is_whole(path)):
            shutil.rmtree(path.parent, ignore_errors=True)


def _is_whole_graph(path: Path) -> bool:
    import onnx
    from google.protobuf.message import DecodeError

    from .graph import RUNTIME_DOMAIN

    try:
        model = onnx.load_from_string(path.read_bytes())
    except DecodeError:
        return False
    return any(each.domain == RUNTIME_DOMAIN for each in model.opset_import)  # stored last


def patches(image: Image.Image, rows: int, columns: int, side: int) -> np.ndarray:
    """Stretch a picture over a grid, and cut it: (1, rows * columns, side * side * 3)."""
    pixels = np.asarray(resized(image, (columns * side, rows * side)))
    cut = pixels.reshape(rows, side, columns, side * 3).swapaxes(1, 2)
    return cut.astype(np.float32, order="C").reshape(1, rows * columns, -1)


def direction_codes(vectors: np.ndarray, reach: int) -> np.ndarray:
    """Each vector's direction. A byte spans `reach` times its root mean square, either way."""
    steps = vectors * (127 // reach / np.sqrt(np.mean(vectors**2, axis=-1, keepdims=True)))
    return np.clip(np.rint(steps) + ZERO_CODE, 0, 255).astype(np.uint8)
