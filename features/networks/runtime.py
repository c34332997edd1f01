"""Running a built graph, and storing what comes out."""

import os
import shutil
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ..errors import ModelUnavailable
from .models import is_ready, model_folder

ZERO_CODE = 128


def open_session(graph: Path | bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def built_file(name: str, file: str) -> Path:
    if not is_ready(name):
        raise ModelUnavailable(
            f"The model for '{name}' is not on this computer; indexing that set downloads it."
        )
    return model_folder(name) / file


def session(name: str, file: str) -> Any:
    return _session(built_file(name, file))


@cache
def _session(path: Path) -> Any:
    try:
        return open_session(path)
    except Exception as error:  # ONNX Runtime's errors share no base class
        if type(error).__name__ not in {"InvalidProtobuf", "NoSuchFile", "InvalidGraph"}:
            raise
        shutil.rmtree(path.parent, ignore_errors=True)
        raise ModelUnavailable(f"{path} was damaged; the next update builds it again.") from error


def patches(
    image: Image.Image, grid: int, side: int, box: tuple[float, float, float, float] | None = None
) -> np.ndarray:
    """Stretch a picture over a square grid, and cut it: (1, grid * grid, side * side * 3)."""
    pixels = np.asarray(image.resize((grid * side, grid * side), Image.Resampling.BICUBIC, box))
    cut = pixels.reshape(grid, side, grid, side, 3).transpose(0, 2, 1, 3, 4)
    return cut.reshape(1, grid * grid, -1).astype(np.float32)


def direction_codes(vector: np.ndarray, reach: int) -> np.ndarray:
    """A vector's direction. A byte spans `reach` times the root mean square, either way."""
    steps = vector * (127 // reach / np.sqrt(np.mean(vector**2)))
    return np.clip(np.rint(steps) + ZERO_CODE, 0, 255).astype(np.uint8)
