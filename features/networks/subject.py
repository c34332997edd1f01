"""The `subject` set: what DINOv2 sees in a picture."""

from math import log
from typing import Any

import numpy as np
from PIL import Image

from .runtime import direction_codes, patches, session

GRAPH = "dinov2.onnx"
PATCH = 14
# Rows and columns of patches. Each costs no more than a 154 px square, and they keep shapes true.
_WIDE = ((10, 12), (9, 13), (8, 15), (7, 17))
GRIDS = ((11, 11), *_WIDE, *((columns, rows) for rows, columns in _WIDE))


def tokens(image: Image.Image, network: Any) -> np.ndarray:
    """The network's outputs for the class token, then for each patch."""
    aspect = image.width / image.height
    rows, columns = min(GRIDS, key=lambda grid: abs(log(grid[1] / grid[0] / aspect)))
    first = sum(down * across for down, across in GRIDS[: GRIDS.index((rows, columns))])
    inputs = {
        "pixels": patches(image, rows, columns, PATCH),
        "places": np.arange(first, first + rows * columns),
    }
    return network.run(None, inputs)[0][0]


def subject_codes(image: Image.Image) -> np.ndarray:
    outputs = tokens(image, session("subject", GRAPH))
    return np.concatenate([direction_codes(outputs[0]), direction_codes(outputs[1:].mean(axis=0))])
