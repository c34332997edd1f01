import shutil
import sys
from datetime import datetime, timedelta

import pytest
from PIL import Image

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="only there can a test have its own"
)


@pytest.fixture
def trashed(tmp_path):
    return lambda: sorted(path.name for path in (tmp_path / "data/Trash/files").glob("*"))


@pytest.fixture
def copies(browsing, pictures):
    """In Duplicates. red/00.jpg and green/01.jpg each have a copy."""
    shutil.copy(pictures / "red/00.jpg", pictures / "copy of red.jpg")
    shutil.copy(pictures / "green/01.jpg", pictures / "copy of green.jpg")
    browsing.press("Ctrl+R", "Ctrl+4")
    return browsing


def test_it_asks_first_and_takes_the_shot_and_its_companions(browsing, pictures, trashed):
    user, original = browsing, pictures / "blue/11.jpg"
    with Image.open(original) as image:
        image.save(original.with_suffix(".png"), exif=image.getexif())
    for name in ("11.jpg.xmp", "11.mov", "10.xmp"):
        (pictures / "blue" / name).touch()
    user.press("Ctrl+R", "Ctrl+2", "Right", "Ctrl+Del")
    assert "Move 2 photos to the trash?" in user.text()
    user.press("Return")
    assert trashed() == []
    user.press("Ctrl+Del")
    user.click("Move to the trash")
    assert trashed() == ["11.jpg", "11.jpg.xmp", "11.mov", "11.png"]
    user.wait(lambda: user.names(1) == ["blue/10.jpg"])


def test_where_there_is_no_trash_nothing_is_deleted(browsing, tmp_path):
    (tmp_path / "data").mkdir(exist_ok=True)
    (tmp_path / "data/Trash").write_text("a file, where the trash would be")
    first = browsing.photos(1)[0].path
    browsing.press("Right", "Ctrl+Del")
    browsing.click("Move to the trash")
    assert "there is no trash for it" in browsing.text()
    assert first.exists()


def test_the_spare_copies_go_and_the_originals_stay(copies, trashed):
    first, second = (copies.grid.tile_rect(rank) for rank in (0, 2))
    assert first.top() == second.top()
    copies.click("Select the spare copies")
    copies.click("Move to the trash")
    copies.click("Move to the trash")
    assert trashed() == ["copy of green.jpg", "copy of red.jpg"]
    copies.wait(lambda: "No duplicates" in copies.text())


def test_no_group_goes_whole_and_copies_are_checked_at_the_last_moment(copies, pictures, trashed):
    copies.press("Ctrl+A", "Ctrl+Del")
    assert "Move 2 photos to the trash?" in copies.text()
    (pictures / "red/00.jpg").unlink()
    copies.click("Move to the trash")
    assert trashed() == ["copy of green.jpg"]
    assert "copy of red.jpg: no other copy of it could be confirmed" in copies.text()


def test_a_copy_with_a_sidecar_is_not_spare(copies, pictures):
    (pictures / "copy of red.jpg.xmp").touch()
    copies.click("Select the spare copies")
    (run,) = copies.current.selection.runs
    assert copies.names()[run.start : run.stop] == ["copy of green.jpg"]


def test_what_only_the_copy_has_is_named_before_it_goes(copies, pictures):
    (pictures / "copy of red.jpg.xmp").write_text("edits")
    copies.press("Ctrl+A", "Ctrl+Del")
    assert "lacks what these have:\ncopy of red.jpg: copy of red.jpg.xmp" in copies.text()


def test_a_copy_is_spare_if_the_best_file_has_the_same_sidecar(copies, pictures):
    for name in ("copy of red.jpg.xmp", "red/00.jpg.xmp"):
        (pictures / name).write_text("edits")
    copies.click("Select the spare copies")
    assert len(copies.current.selection) == 2


def test_an_original_is_not_spare_beside_an_enlargement_without_its_date(browsing, pictures):
    with Image.open(pictures / "red/00.jpg") as image:
        image.resize((image.width * 2, image.height * 2)).save(pictures / "big.jpg", quality=95)
    browsing.press("Ctrl+R", "Ctrl+4")
    assert browsing.names() == ["big.jpg", "red/00.jpg"]
    browsing.click("Select the spare copies")
    assert not browsing.current.selection


@pytest.mark.parametrize(("days", "goes"), [(0.4, ["11.jpg", "11.mov"]), (900, ["11.jpg"])])
def test_only_a_video_of_the_same_day_goes_along(browsing, pictures, trashed, days, goes):
    browsing.press("Ctrl+2")
    filmed = browsing.photos(1)[0].taken + timedelta(days) - datetime(1904, 1, 1)
    (pictures / "blue/11.mov").write_bytes(b"moovmvhd" + int(filmed.total_seconds()).to_bytes(8))
    browsing.press("Right", "Ctrl+Del")
    browsing.click("Move to the trash")
    assert trashed() == goes
