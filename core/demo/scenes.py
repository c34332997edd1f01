"""Prints of the demo's subjects, laid on a ground."""

from collections.abc import Sequence
from random import Random

from PIL import Image, ImageFilter, ImageOps

PAPER, BORDER = "#f7f4ec", 0.04
SIDES = {1: 0.5, 2: 0.41, 3: 0.34}  # of a print, as a share of the ground's width
PLACES = {
    1: [(0.5, 0.5)],
    2: [(0.27, 0.42), (0.73, 0.58)],
    3: [(0.22, 0.31), (0.77, 0.33), (0.5, 0.71)],
}


def with_prints(ground: Image.Image, photos: Sequence[Image.Image], random: Random) -> Image.Image:
    scene, flip = ground.copy(), random.random() < 0.5
    wander = 0.17 if len(photos) == 1 else 0.03
    for photo, (x, y) in zip(photos, PLACES[len(photos)], strict=True):
        side = round(ground.width * SIDES[len(photos)] * random.uniform(0.85, 1.05))
        laid = _framed_print(
            ImageOps.contain(photo, (side, round(0.85 * side))), random.uniform(-18, 18)
        )
        x, y = (each + random.uniform(-wander, wander) for each in (x, 1 - y if flip else y))
        left, top = (
            round(x * scene.width - laid.width / 2),
            round(y * scene.height - laid.height / 2),
        )
        shadow = laid.getchannel("A").filter(ImageFilter.BoxBlur(4)).point(lambda a: 0.6 * a)
        scene.paste("#000000", (left + 3, top + 5), shadow)
        scene.paste(laid, (left, top), laid)
    return scene


def _framed_print(photo: Image.Image, degrees: float) -> Image.Image:
    framed = ImageOps.expand(photo, round(BORDER * max(photo.size)), PAPER).convert("RGBA")
    framed = ImageOps.expand(framed, 8, (247, 244, 236, 0))  # room for a smooth edge and a shadow
    return framed.rotate(degrees, Image.Resampling.BICUBIC, expand=True)
