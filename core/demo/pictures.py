"""Crops and treatments of one photograph, as the demo's recipe describes them."""

import math
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageEnhance, ImageFilter, ImageOps

from ...features.decoding import decode

Recipe = Mapping[str, Any]

_SIZES = ((480, 320), (480, 360), (480, 320), (400, 400), (480, 360), (384, 480))
_ENLARGEMENT = 2  # done once and well, so that the many crops can use a quick filter


def source_picture(subject: Recipe) -> Image.Image:
    # Importing scikit-image takes longer than reading all of its photographs.
    spec = find_spec("skimage")
    assert spec and spec.origin
    image = decode(Path(spec.origin).parent / "data" / subject["file"], None).image
    image = ImageOps.autocontrast(image, cutoff=0.2, preserve_tone=True)
    power = 1 / subject.get("exposure", 1)
    image = image.point([round(255 * (level / 255) ** power) for level in range(256)] * 3)
    return _painted(image, subject["paint"]) if "paint" in subject else image


def crop(
    source: Image.Image, subject: Recipe, number: int, random: Random, wide: bool = False
) -> Image.Image:
    """One of the subject's views, a little shifted, zoomed and tilted, within the photograph."""
    x, y, side = subject["views"][number % len(subject["views"])]
    width, height = random.choice(_SIZES[:2] if wide else _SIZES)
    room = source.width / _ENLARGEMENT, source.height / _ENLARGEMENT
    angle = math.radians(random.uniform(-1, 1) * subject.get("tilt", 0))
    cos, sin = math.cos(angle), math.sin(angle)
    across, down = width * cos + height * abs(sin), width * abs(sin) + height * cos
    step = side * random.uniform(0.88, 1.08) / max(width, height)
    step = min(step, (room[0] - 2) / across, (room[1] - 2) / down)

    def placed(centre: float, extent: float, length: float) -> float:
        margin = step * extent / 2
        return min(max(centre + side * random.uniform(-0.06, 0.06), margin), length - margin)

    x, y = placed(x, across, room[0]), placed(y, down, room[1])
    y = min(y, subject.get("top", y) + step * down / 2)
    x, y, cos, sin = (_ENLARGEMENT * length for length in (x, y, step * cos, step * sin))
    left, top = x - (cos * width - sin * height) / 2, y - (sin * width + cos * height) / 2
    matrix = cos, -sin, left, sin, cos, top
    image = source.transform(
        (width, height), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR
    )
    return ImageOps.mirror(image) if subject.get("mirror") and random.random() < 0.4 else image


def treated(image: Image.Image, treatment: Recipe) -> Image.Image:
    image = ImageEnhance.Contrast(image).enhance(treatment["contrast"])
    if glow := treatment.get("glow"):
        image = Image.blend(image, image.filter(ImageFilter.GaussianBlur(5)), glow)
    return Image.blend(_painted(image, treatment["ramp"]), image, treatment["colour"])


def enlarged(image: Image.Image) -> Image.Image:
    """A whole photograph, ready for `crop`."""
    return ImageOps.scale(image, _ENLARGEMENT, Image.Resampling.LANCZOS)


def _painted(image: Image.Image, ramp: Sequence[str]) -> Image.Image:
    stops = np.linspace(0, 255, len(ramp))
    channels = np.array([ImageColor.getrgb(colour) for colour in ramp]).T
    palette = np.array([np.interp(np.arange(256), stops, channel) for channel in channels])
    grey = image.convert("L")
    grey.putpalette(palette.T.round().astype(np.uint8).tobytes())
    return grey.convert("RGB")
