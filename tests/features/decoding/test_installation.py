import subprocess
import sys

import pytest
from photo_files import dng
from pictures import picture
from PIL import Image

# Decodes a file while one module raises on import, as it does when its library is broken.
SCRIPT = """
import sys
from pathlib import Path

class Breaker:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            raise ImportError("undefined symbol")

sys.meta_path.insert(0, Breaker())
from morelike.features.decoding import decode
try:
    decode(Path(sys.argv[2]))
except Exception as error:
    print(type(error).__name__)
"""


@pytest.mark.parametrize(
    ("module", "suffix"),
    [
        ("PIL._webp", "webp"),
        ("PIL._avif", "avif"),
        ("_pillow_heif", "heic"),
        ("rawpy", "dng"),
        ("tifffile", "tif"),
        ("imagecodecs", "tif"),
    ],
)
def test_a_library_that_cannot_load_is_not_the_files_fault(tmp_path, module, suffix):
    path = tmp_path / f"photo.{suffix}"
    if suffix == "dng":
        path.write_bytes(dng())
    elif suffix == "heic":
        from pillow_heif import from_pillow

        from_pillow(picture()).save(path)
    else:
        (Image.new("I;16", (8, 8)) if suffix == "tif" else picture()).save(path)
    said = subprocess.check_output([sys.executable, "-c", SCRIPT, module, path], text=True)
    assert said == "BrokenDecoder\n"
