from io import BytesIO

import pytest
from documents import frame, invoice
from photo_files import encoded
from pictures import picture
from PIL import Image, ImageDraw, ImageEnhance, ImageOps
from skimage import data

from morelike.features.same_picture import clearly_differ, same_picture

CAT = Image.fromarray(data.chelsea())


def copy(image, scale=1.0, quality=85, resample=Image.Resampling.BICUBIC):
    return Image.open(
        BytesIO(encoded(ImageOps.scale(image, scale, resample), "JPEG", quality=quality))
    )


@pytest.mark.parametrize("original", [CAT, invoice(1003)], ids=["photo", "page"])
@pytest.mark.parametrize(("scale", "quality"), [(1, 30), (0.5, 60), (0.2, 70), (2, 85)])
def test_resized_and_recompressed_copies_are_the_same(original, scale, quality):
    assert same_picture(original, copy(original, scale, quality))


@pytest.mark.parametrize("resample", Image.Resampling)
def test_any_way_of_resizing_gives_a_copy(resample):
    for original in (CAT, invoice(1003)):
        assert same_picture(original, copy(original, 0.7, resample=resample))


@pytest.mark.parametrize(("scale", "quality"), [(1, 95), (1, 50), (0.7, 75)])
@pytest.mark.parametrize("numbers", [(1003, 1008), (1005, 1006), (1000, 1008)])
def test_one_digit_makes_another_page(numbers, scale, quality):
    first, second = map(invoice, numbers)
    assert not same_picture(first, copy(second, scale, quality))


def test_a_faint_digit_counts_between_lossless_screenshots():
    assert not same_picture(*(invoice(n, (1920, 1080), 12, "#aaaaaa") for n in (1003, 1008)))


def test_a_figure_that_moves_makes_another_frame():
    assert not same_picture(copy(frame(0, step=2)), copy(frame(1, step=2)))


def test_soft_clouds_that_drift_make_another_frame():
    clouds, frames = picture(3, (460, 100)).convert("L"), [CAT.copy(), CAT.copy()]
    for drift, each in zip((0, 2), frames, strict=True):
        each.paste(clouds, (-drift, 0))
    assert not same_picture(*map(copy, frames))


def test_edits_are_other_pictures():
    edits = [
        (ImageEnhance.Brightness, 1.04),
        (ImageEnhance.Contrast, 1.1),
        (ImageEnhance.Color, 1.3),
    ]
    assert not any(same_picture(CAT, edit(CAT).enhance(amount)) for edit, amount in edits)


def test_another_colour_of_equal_brightness_counts():
    red, green = CAT.copy(), CAT.copy()
    ImageDraw.Draw(red).circle((50, 50), 8, (255, 0, 0))
    ImageDraw.Draw(green).circle((50, 50), 8, (0, 130, 0))
    assert not same_picture(red, green)


def test_thumbnails_rule_out_only_what_is_plain():
    assert clearly_differ(frame(0), frame(10))
    assert not clearly_differ(CAT, copy(CAT, 0.5, 30))


@pytest.mark.parametrize("size", [(1, 1), (3, 200)])
def test_the_smallest_pictures_can_be_compared(size):
    assert same_picture(CAT.resize(size), CAT.resize(size))
