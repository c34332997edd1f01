"""The `subject` set: what DINOv2 sees in a picture.

`object` is its class token, and the parts are clusters of its last patch tokens. `scene` is the
mean patch token after six of its twelve blocks: the mean of the last ones repeats the class token.
"""

from functools import cache
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from ..sets import SETS, Box
from .parts import box_codes, boxed_part, cluster_parts
from .runtime import direction_codes, patches, session

GRAPH = "dinov2.onnx"
PATCHES = 192  # 16 x 12 for a camera's photo
PATCH = 14
TRAINED_GRID = 37
WIDEST = 3  # a panorama is squeezed to this shape
SURROUNDINGS, LEAST_VIEW = 2.5, 0.3  # the view of a box: times its sides, and of the picture's
REACH = 7  # clips a few outliers of `scene`, to store the rest finely


def tokens(image: Image.Image, network: Any, rows: int, columns: int) -> np.ndarray:
    """The vectors of `scene` and `object`, then a token for each patch."""
    inputs = {
        "pixels": patches(image, rows, columns, PATCH),
        "down": _bicubic(TRAINED_GRID, rows),
        "across": _bicubic(TRAINED_GRID, columns),
    }
    return network.run(None, inputs)[0][0]


def subject_codes(image: Image.Image, box: Box | None = None) -> np.ndarray:
    """A row of the matrix. With a box, every part is that box."""
    layout = SETS["subject"].parts
    assert layout
    whole, scene, grid = _outputs(image, PATCHES)
    if box:
        parts, boxes = (np.tile(each, (layout.count, 1)) for each in (_box_token(image, box), box))
    else:
        parts, boxes = cluster_parts(grid, layout.count)
    codes = direction_codes(np.vstack([whole, scene, parts]), REACH)
    return np.concatenate([codes.ravel(), box_codes(boxes)])


def _outputs(image: Image.Image, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The vectors of `object` and `scene`, and about `count` tokens in the picture's shape."""
    rows = round((count / np.clip(image.width / image.height, 1 / WIDEST, WIDEST)) ** 0.5)
    outputs = tokens(image, session("subject", GRAPH), rows, round(count / rows))
    return outputs[1], outputs[0], outputs[2:].reshape(rows, -1, outputs.shape[1])


def _box_token(image: Image.Image, box: Box) -> np.ndarray:
    """The mean of two closer looks than indexing can afford, both with the box's surroundings."""
    start, stop, size = np.array(box[:2]), np.array(box[2:]), np.array(image.size)
    sides = SURROUNDINGS * (stop - start)
    sides = np.clip(np.maximum(sides, 0.75 * sides[::-1]), LEAST_VIEW, 1)
    corner = np.clip((start + stop - sides) / 2, 0, 1 - sides)
    left, top, right, bottom = np.concatenate([corner * size, (corner + sides) * size]).tolist()
    view = image.resize(
        np.ceil(sides * size).astype(int).tolist(),
        box=(left, top, min(right, image.width), min(bottom, image.height)),
    )
    in_view = np.concatenate([(start - corner) / sides, (stop - corner) / sides]).tolist()
    mirrored = (1 - box[2], box[1], 1 - box[0], box[3])
    looks = (
        boxed_part(_outputs(view, PATCHES)[2], tuple(in_view)),
        boxed_part(_outputs(ImageOps.mirror(image), 2 * PATCHES)[2], mirrored),
    )
    return np.mean([each / np.linalg.norm(each) for each in looks], axis=0)


@cache
def _bicubic(source: int, target: int) -> np.ndarray:
    """Keys' cubic weights (target, source) with a = -0.75 and no smoothing."""
    centres = (np.arange(target)[:, None] + 0.5) * source / target - 0.5
    taps = np.floor(centres).astype(int) + np.arange(-1, 3)
    gap = np.abs(centres - taps)
    weights = np.where(
        gap <= 1, (1.25 * gap - 2.25) * gap**2 + 1, -0.75 * (gap - 1) * (gap - 2) ** 2
    )
    matrix = np.zeros((target, source), np.float32)
    np.add.at(matrix, (np.arange(target)[:, None], np.clip(taps, 0, source - 1)), weights)
    return matrix
