"""Made-up photos for tests."""

from datetime import datetime
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image


def picture(seed=0, size=(120, 80), tint=None):
    """A smooth random picture that differs for each seed, pulled towards the RGB `tint`."""
    pixels = np.random.default_rng(seed).integers(0, 256, (5, 7, 3))
    if tint is not None:
        pixels = (pixels + 3 * np.array(tint)) // 4
    return Image.fromarray(pixels.astype(np.uint8)).resize(size, Image.Resampling.BICUBIC)


def photo(path, seed=0, size=(120, 80), *, tint=None, format=None, taken=None, camera=None):
    """Write `picture(seed)` to `path`, in the suffix's format unless told, and return the path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    if isinstance(taken, datetime):
        stamp = taken.strftime("%Y:%m:%d %H:%M:%S")
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = stamp
    if camera:
        exif[ExifTags.Base.Model] = camera
    options = {"exif": exif} if taken or camera else {}
    picture(seed, size, tint).save(path, format, **options)
    return path


def album(folder, count, first_seed=0, **options):
    """Write `count` different JPEGs, named after their seeds, and return their paths in order."""
    seeds = range(first_seed, first_seed + count)
    return [photo(Path(folder) / f"{seed:03}.jpg", seed, **options) for seed in seeds]
