import shutil
import threading
from datetime import datetime

import pytest
from photo_files import camera_exif, quarters, raf, xmp
from pictures import picture

from morelike.core.library.store.writer import writing

NOON, RAW_TIME = datetime(2019, 6, 15, 12, 30, 45), datetime(2021, 5, 6, 7, 8, 9)
RIGHT = {"a.jpg": (NOON, 300), "b.RAF": (RAW_TIME, 2304), "c.jpg": (None, 300)}


@pytest.fixture
def earlier(empty, root):
    """An index as it is after migration, with the facts that 0.1.0 would have read."""
    image = picture().resize((300, 200))
    image.save(root / "a.jpg", xmp=xmp(exif_DateTimeOriginal=NOON.isoformat()))
    (root / "b.RAF").write_bytes(raf((2304, 1728), quarters((640, 480))))
    image.save(root / "c.jpg", exif=camera_exif("1980:01:01 00:00:00"))
    empty.update(["look"])
    assert facts(empty) == RIGHT
    with writing(empty.index_folder) as writer:
        writer.db.execute("UPDATE contents SET taken = 315532800, header_due = 1, is_original = 1")
        writer.db.execute("UPDATE contents SET width = 640, height = 480 WHERE width > 2000")
        writer.commit()
    return empty


def facts(photos):
    return {hit.path.name: (hit.photo.taken, hit.photo.width) for hit in photos.browse()}


def test_headers_are_read_again_once_and_offline_ones_when_they_return(earlier, root):
    before, away = facts(earlier), shutil.move(root, root.with_name("away"))
    earlier.update(["look"])
    assert facts(earlier) == before != RIGHT
    away.rename(root)
    assert earlier.update(["look"]).decoded == 0
    assert facts(earlier) == RIGHT
    assert (1980, 1) not in earlier.months()
    stages = []
    earlier.update(["look"], progress=lambda step: stages.append(step.stage), verify=True)
    assert set(stages) == {"scan"}


def test_a_cancelled_reading_goes_on_later(earlier):
    cancel = threading.Event()

    def stop(step):
        if step.stage == "headers":
            cancel.set()

    assert earlier.update(["look"], progress=stop, cancel=cancel).cancelled
    assert any(RIGHT[name] == known for name, known in facts(earlier).items())
    assert earlier.update(["look"]).decoded == 0
    assert facts(earlier) == RIGHT
