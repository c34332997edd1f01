"""The `words` set: SigLIP puts pictures and phrases in one space."""

import string
from functools import cache, lru_cache
from typing import Any

import numpy as np
from PIL import Image

from .runtime import copied_file, direction_codes, patches, session

IMAGE_GRAPH = "image.onnx"
TEXT_GRAPH = "text.onnx"
VOCABULARY = "spiece.model"
GRID = 14
PATCH = 16
REACH = 15  # a few components are far larger than the rest
TEXT_LENGTH = 64
END_PIECE = 1  # also pads


def image_vector(image: Image.Image, network: Any) -> np.ndarray:
    return network.run(None, {"pixels": patches(image, GRID, PATCH)})[0].ravel()


def image_codes(image: Image.Image) -> np.ndarray:
    return direction_codes(image_vector(image, session("words", IMAGE_GRAPH)), REACH)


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
