from datetime import datetime

import pytest
from pictures import photo
from PIL import Image, ImageDraw, ImageEnhance

from morelike.core import Collection

SHOT = {"taken": datetime(2021, 5, 6, 7, 8, 9), "camera": "Pinhole 1"}
SIZE = (240, 160)
EDITS = {
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.15),
    "turned": lambda image: image.rotate(90, expand=True),
    "cropped": lambda image: image.crop((30, 10, 220, 140)),
    "grey": lambda image: image.convert("L").resize((180, 120)),
}


def edit(source, target, how="brighter", keep_facts=True):
    target.parent.mkdir(exist_ok=True)
    with Image.open(source) as image:
        EDITS[how](image).save(target, exif=image.getexif() if keep_facts else b"")
    return target


def page(path, seed):
    image = Image.new("L", (400, 560), 255)
    draw = ImageDraw.Draw(image)
    draw.rectangle((20, 20, 380, 110), 30)
    for line in range(8):
        draw.rectangle((20, 160 + 40 * line, 380, 200 + 40 * line), outline=0, width=2)
    draw.text((240, 500), f"{7919 * seed % 10000}.00", 0, font_size=24)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


def test_an_edited_and_moved_photo_is_the_same_photo_and_no_other_is(tmp_path):
    old, new, expected = tmp_path / "photos/old", tmp_path / "photos/new", {}
    photo(old.parent / "stays.jpg", 999)

    def shot(name, seed, **facts):
        facts = SHOT | {"taken": SHOT["taken"].replace(minute=seed)} | facts
        return photo(old / name, seed, SIZE, **facts)

    names = "abcdefghijkl"
    files = {name: shot(f"{name}.jpg", seed) for seed, name in enumerate(names)}
    files |= {"burst": shot("IMG_01.jpg", 20), "scan": page(old / "scan.png", 1)}
    files["frame"] = shot("frame.jpg", 21)
    photo(old / "next frame.jpg", 22, taken=SHOT["taken"].replace(minute=21), camera="Pinhole 1")
    with Collection.open(old.parent) as photos:
        photos.update(["look"])
        refs = {name: photos.photo(path).ref for name, path in files.items()}

        expected["a"] = edit(files["a"], new / "a.jpg", "cropped")
        expected["b"] = edit(files["b"], new / "renamed.jpg", "cropped")
        expected["c"] = edit(files["c"], new / "sunset.jpg", "turned")
        expected["d"] = edit(files["d"], new / "d.png", "grey", keep_facts=False)
        expected["e"] = edit(files["e"], new / "e.jpg", keep_facts=False)
        edit(files["f"], new / "f.jpg")
        expected["f"] = new / "unedited.jpg"  # comes after the edited one
        expected["f"].write_bytes(files["f"].read_bytes())

        photo(new / "g.jpg", 106, SIZE)  # its name only
        photo(new / "other.jpg", 107, SIZE, **SHOT | {"taken": SHOT["taken"].replace(minute=7)})
        photo(new / "i.jpg", 8, SIZE, **SHOT | {"taken": datetime(2022, 1, 1)})  # a later shot
        edit(files["j"], new / "unknown.jpg", keep_facts=False)  # its picture only
        edit(files["burst"], new / "IMG_02.jpg")
        edit(files["frame"], new / "best frame.jpg")
        page(new / "scan.png", 6)
        for path in files.values():
            path.unlink()
        report = photos.update(["look"])

        found = {name: photos.find(ref) for name, ref in refs.items()}
        assert {name: each.path for name, each in found.items() if each} == expected
        assert (report.moved, report.added) == (6, 8)
        assert report.removed == len(files) - 6
        assert photos.update(["look"], verify=True).decoded == 0


@pytest.mark.parametrize("copies", [1, 2])
def test_of_two_missing_copies_neither_is_chosen(tmp_path, copies):
    photo(tmp_path / "photos/stays.jpg", 9)
    files = [photo(tmp_path / f"photos/{n}/a.jpg", 1, SIZE, **SHOT) for n in range(copies)]
    with Collection.open(tmp_path / "photos") as photos:
        photos.update(["look"])
        edit(files[0], tmp_path / "photos/a.jpg")
        for path in files:
            path.unlink()
        assert photos.update(["look"]).moved == (copies == 1)
