import numpy as np
import pytest
from photo_files import CORNERS, corners, quarters, tiff

from morelike.features.decoding import decode


def stored(space, bits):
    """The samples of `quarters`, with 8 or 16 bits each."""
    if space in ("cielab", "icclab"):
        from skimage.color import xyz2lab
        from skimage.color.colorconv import rgb2xyz

        bradford = [[1.0478, 0.0229, -0.0501], [0.0295, 0.9905, -0.0170], [-0.0092, 0.0150, 0.7521]]
        lab = xyz2lab(rgb2xyz(np.asarray(quarters())) @ np.transpose(bradford), "D50")
        steps = lab * (2.55, 1, 1) + (0, 128, 128) * np.array(space == "icclab")
        return (steps * 2 ** (bits - 8)).round().astype(int).astype(f"u{bits // 8}")
    samples = np.asarray(quarters().convert({"separated": "CMYK", "rgb": "RGB"}[space]))
    return samples.astype(np.uint16) * 257 if bits == 16 else samples


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("masks", [0, 1, 3])
@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("space", ["rgb", "separated", "cielab", "icclab"])
def test_saved_masks_and_depth_do_not_change_the_picture(space, bits, masks, planar):
    samples = stored(space, bits)
    samples = np.dstack([samples, np.zeros((*samples.shape[:2], masks), samples.dtype)])
    data = tiff(
        np.moveaxis(samples, -1, 0) if planar else samples,
        photometric=space,
        planarconfig="separate" if planar else "contig",
        extrasamples=["unspecified"] * masks,
    )
    assert np.abs(corners(decode(data).image) - CORNERS).mean() < 4  # Lab in 8 bits is coarse


@pytest.mark.parametrize("space", ["separated", "cielab"])
def test_transparency_is_white_in_any_colour_space(space):
    alpha = np.full((64, 96), 255, np.uint8)
    alpha[32:] = 0
    samples = np.dstack([stored(space, 8), alpha])
    data = tiff(samples, photometric=space, planarconfig="contig", extrasamples=["unassalpha"])
    assert np.abs(corners(decode(data).image) - [*CORNERS[:2], *[(255,) * 3] * 2]).mean() < 4
