"""The `subject` set: what DINOv2 sees in a picture.

`object` is its class token. `scene` is the mean patch token after six of its twelve blocks: by the
last block the patches mostly repeat the class token.
"""

from typing import Any

import numpy as np
from PIL import Image

from .runtime import direction_codes, patches, session

GRAPH = "dinov2.onnx"
GRID = 11
PATCH = 14
REACH = 7  # clips a few outliers of `scene`, to store the rest finely
LEAST_KEPT = 0.8  # of the longer side


def tokens(image: Image.Image, network: Any) -> np.ndarray:
    """The network's outputs for the class token, then for each patch."""
    return network.run(None, {"pixels": patches(image, GRID, PATCH, _middle(*image.size))})[0][0]


def subject_codes(image: Image.Image) -> np.ndarray:
    outputs = tokens(image, session("subject", GRAPH))
    vectors = outputs[0], outputs[1:].mean(axis=0)
    return np.concatenate([direction_codes(vector, REACH) for vector in vectors])


def _middle(width: int, height: int) -> tuple[float, float, float, float]:
    """Halfway between cropping to a square and squashing into one."""
    side = (width * height) ** 0.5
    across, down = (min(full, max(side, LEAST_KEPT * full)) for full in (width, height))
    return (width - across) / 2, (height - down) / 2, (width + across) / 2, (height + down) / 2
