import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from morelike.app.window.grid.captions import caption_lines, shortened


def within(width):
    return lambda text: len(text) <= width


@pytest.mark.parametrize(
    "texts",
    [
        ["Pictures/Backup 2019/Holidays/Italy", "Pictures/Backup 2021/Holidays/Italy"],
        ["Archive/Phone/DCIM/Camera", "Archive/Laptop/DCIM/Camera", "Archive/Phone/DCIM"],
        ["IMG_20190615_123045.jpg", "IMG_20190615_123045 (2).jpg", "IMG_20190615_123045 (12).jpg"],
    ],
)
@pytest.mark.parametrize("width", [12, 16, 24])
def test_shortened_texts_still_differ_and_cut_no_number(texts, width):
    shown = [shortened(text, texts, within(width)) for text in texts]
    assert len(set(shown)) == len(texts)
    for text, short in zip(texts, shown, strict=True):
        assert len(short) <= width
        assert set(re.findall(r"\d+", short)) <= set(re.findall(r"\d+", text))


def test_the_folder_that_differs_is_kept_whole():
    texts = ["Archive/Old phone/DCIM/Camera", "Archive/Laptop/DCIM/Camera"]
    assert "Old phone" in shortened(texts[0], texts, within(12))


def test_captions_say_which_facts_differ():
    def photo(name, size):
        facts = {"width": 4032, "height": 3024, "size": size, "taken": None}
        facts |= {"rating": 2, "keywords": ("Rome",) * (name == "a.jpg")}
        return SimpleNamespace(path=Path("/Pictures") / name, relative=name, **facts)

    both = [photo("a.jpg", 329_000), photo("b.jpg", 120_000)]
    assert caption_lines(both[0], both, within(9)) == [
        ("a.jpg", True),
        ("Pictures", False),
        ("4032×3024", False),
        ("329 kB", True),
        ("No date", False),
        ("★★ Rome", True),
    ]
