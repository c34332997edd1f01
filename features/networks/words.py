"""The `words` set: SigLIP puts pictures, their parts and phrases in one space."""

import string
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from PIL import Image

from ..sets import Box
from .parts import box_codes, coverage
from .runtime import copied_file, direction_codes, patches, session

IMAGE_GRAPH = "image.onnx"
TEXT_GRAPH = "text.onnx"
VOCABULARY = "spiece.model"
GRID = 14
PATCH = 16
REACH = 15  # a few components are far larger than the rest
TEXT_LENGTH = 64
END_PIECE = 1  # also pads
# The parts: 5 x 5 overlapping squares of 4 patches a side.
WINDOWS: list[Box] = [
    (left / GRID, top / GRID, (left + 4) / GRID, (top + 4) / GRID)
    for top in (0, 2.5, 5, 7.5, 10)
    for left in (0, 2.5, 5, 7.5, 10)
]


def window_vectors(image: Image.Image, network: Any, windows: Sequence[Box]) -> np.ndarray:
    """The pooling head's vector over each window of the picture's tokens."""
    shares = np.array([coverage(window, GRID, GRID) for window in windows], np.float32)
    logs = np.log(shares / shares.max(axis=1, keepdims=True) + 1e-30)
    return network.run(None, {"pixels": patches(image, GRID, GRID, PATCH), "windows": logs})[0]


def image_codes(image: Image.Image, box: Box | None = None) -> np.ndarray:
    """A row of the matrix. With a box, every part is that box."""
    windows = [box] * len(WINDOWS) if box else WINDOWS
    vectors = window_vectors(image, session("words", IMAGE_GRAPH), [(0, 0, 1, 1), *windows])
    return np.concatenate([direction_codes(vectors, REACH).ravel(), box_codes(np.array(windows))])


def text_vector(phrase: str, network: Any) -> np.ndarray:
    """A unit vector for the first 63 word pieces, in lower case and without punctuation."""
    plain = phrase.lower().translate(str.maketrans("", "", string.punctuation))
    pieces = _vocabulary().encode(" ".join(plain.split()).encode(errors="replace"))
    padded = (pieces[: TEXT_LENGTH - 1] + [END_PIECE] * TEXT_LENGTH)[:TEXT_LENGTH]
    vector = network.run(None, {"pieces": np.array([padded])})[0].ravel()
    return vector / np.linalg.norm(vector)


@lru_cache(maxsize=256)
def phrase_vector(phrase: str) -> np.ndarray:
    return text_vector(phrase, session("words", TEXT_GRAPH))


@cache
def _vocabulary() -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=copied_file("words", VOCABULARY))
