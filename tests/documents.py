"""Made-up documents and bursts: pictures that look alike and are not the same."""

import numpy as np
from pictures import picture
from PIL import Image, ImageDraw


def invoice(number, size=(1240, 1754), font=18, ink="black"):
    """Pages that differ only in their number."""
    page = Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(page)
    draw.rectangle((0, 0, size[0], size[1] // 10), "#1560bd")
    for line, top in enumerate(range(size[1] // 4, size[1] * 3 // 4, 3 * font)):
        draw.text((80, top), f"Item {line}, as agreed: 1,{line:03}.50", ink, font_size=font)
    draw.text((size[0] * 2 // 3, size[1] // 6), f"No. {number}", ink, font_size=font)
    return page


def frame(number, step=4, size=(600, 400)):
    """One scene with fresh sensor noise, and a small figure that walks `step` pixels a frame."""
    scene = picture(5, size)
    left, top = 40 + step * number, size[1] // 2
    ImageDraw.Draw(scene).ellipse((left, top, left + 10, top + 24), "black")
    noise = np.random.default_rng(number).normal(0, 3, (size[1], size[0], 1))
    return Image.fromarray(np.clip(np.asarray(scene) + noise, 0, 255).astype(np.uint8))
