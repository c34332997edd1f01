from datetime import datetime, timedelta

from pictures import photo

from morelike.core import Collection

START = datetime(2024, 5, 1, 9, 30, 10)


def test_frames_stack_only_if_time_camera_and_picture_agree(tmp_path):
    frames = {  # seconds after the start, picture, camera
        "a1": (0, 1, "X"), "a2": (0, 1, "X"), "a3": (2, 1, "X"), "a4": (4, 1, "X"),
        "later": (7, 1, "X"), "other picture": (8, 2, "X"), "other camera": (1, 1, "Y"),
    }  # fmt: skip

    def stacks():
        photos.update(["look"])
        hits = photos.browse(stacked=True)
        return [sorted(p.path.stem for p in (h.photo, *h.stack)) for h in hits if h.stack]

    for wider, (name, (seconds, seed, camera)) in enumerate(frames.items()):
        taken = START + timedelta(seconds=seconds)
        photo(tmp_path / f"p/{name}.jpg", seed, (120 + wider, 80), taken=taken, camera=camera)
    with Collection.open(tmp_path / "p") as photos:
        assert stacks() == [["a1", "a2", "a3", "a4"]]
        assert photos.shot(photos.photo(tmp_path / "p/a1.jpg")) == []
        (tmp_path / "p/a3.jpg").unlink()
        assert stacks() == [["a1", "a2", "a4"]]
