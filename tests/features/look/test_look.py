import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import picture
from PIL import Image
from skimage import color, feature, filters

from morelike.features.look import kernels, texture
from morelike.features.look.colour import correlogram
from morelike.features.look.extract import look_codes
from morelike.features.look.names import GROUPS, columns_of
from morelike.features.look.shape import gradients
from morelike.features.look.wavelet import NORM_OF_CODE, norm_codes, wavelet_norms
from morelike.features.sets import SETS

NAMES = [name for group in GROUPS for name in group.features]


def noise(side, seed=0):
    return np.random.default_rng(seed).uniform(0, 100, (side, side)).astype(np.float32)


def strongest(image, group):
    columns = columns_of(group)
    return NAMES[columns][look_codes(image)[columns].argmax()]


def stripes(down, across):
    y, x = np.indices((128, 128))
    wave = 128 + 100 * np.sin(2 * np.pi * (down * y + across * x) / 6)
    return Image.fromarray(wave.astype(np.uint8)).convert("RGB")


def test_every_value_has_its_own_name():
    assert len(set(NAMES)) == len(NAMES) == len(look_codes(picture())) == SETS["look"].size > 1076


@pytest.mark.parametrize("size", [(1, 1), (320, 1), (2, 320)])
@pytest.mark.parametrize("colour", ["black", "white", "magenta"])
@pytest.mark.filterwarnings("error")
def test_blank_pictures_of_any_shape_have_no_edges(size, colour):
    assert not look_codes(Image.new("RGB", size, colour))[columns_of("edge layout")].any()


@pytest.mark.parametrize(
    ("rgb", "name"),
    [((200, 30, 40), "vivid red"), ((40, 160, 60), "vivid green"), ((90, 90, 90), "grey")],
)
def test_colours_are_named_as_they_look(rgb, name):
    assert strongest(Image.new("RGB", (50, 50), rgb), "hues") == f"amount of {name}"


def test_directions_are_named_as_they_look():
    assert strongest(stripes(0, 1), "gabor") == "fine vertical texture"
    assert strongest(stripes(1, 0), "gabor") == "fine horizontal texture"
    assert strongest(stripes(0.5, 0.87), "gabor") == "fine steep rising texture"
    assert strongest(stripes(0.4, 0.4), "edge directions").endswith("diagonal rising edges")


def test_places_are_named_as_they_look():
    image = Image.new("RGB", (128, 128))
    image.paste("white", (96, 0, 128, 32))
    assert strongest(image, "layout") == "brightness, top right"


@given(st.integers(0, 2**32 - 1))
def test_lab_agrees_with_scikit_image(seed):
    rgb = np.random.default_rng(seed).integers(0, 256, (16, 16, 3), dtype=np.uint8)
    assert kernels.lab_planes(rgb).transpose(1, 2, 0) == pytest.approx(color.rgb2lab(rgb), abs=0.01)


@pytest.mark.filterwarnings("ignore:Applying `local_binary_pattern`")
def test_binary_patterns_agree_with_scikit_image():
    plane = noise(40)
    (ours,) = kernels.binary_patterns(plane[None], (0,), (0.0,))
    pooled = {"default": ours, "uniform": ours @ texture.pattern_tables()[1]}
    for method, shares in pooled.items():
        codes = feature.local_binary_pattern(plane, 8, 1, method)[1:-1, 1:-1].astype(int).ravel()
        assert shares == pytest.approx(np.bincount(codes, minlength=len(shares)) / 38**2, abs=1e-3)


def test_co_occurrence_and_its_measures_agree_with_scikit_image():
    levels = (np.cumsum(noise(30), axis=1) // 150 % 16).astype(np.uint8)
    theirs = feature.graycomatrix(levels, [2], [0, np.pi / 2], 16, symmetric=True, normed=True)
    (ours,) = kernels.co_occurrences(levels, 16, (2,))
    assert ours == pytest.approx(theirs[:, :, 0].transpose(2, 0, 1))
    names = ("contrast", "homogeneity", "energy", "correlation", "entropy")
    expected = np.array([feature.graycoprops(theirs, name)[0] for name in names]).T
    assert texture.pair_measures(ours) == pytest.approx(expected)


@pytest.mark.parametrize(("scale", "direction"), [(0, 0), (1, 1), (2, 4)])
def test_gabor_energy_agrees_with_scikit_image(scale, direction):
    plane = noise(128)
    plane -= plane.mean()
    frequency = texture.GABOR_FREQUENCIES[scale]
    theirs = np.hypot(*filters.gabor(plane, frequency, direction * np.pi / 6, mode="wrap"))
    ours = texture.gabor_magnitudes(plane)[scale][direction]
    assert ours.mean() == pytest.approx(theirs.mean(), rel=0.04)


def test_edge_cells_agree_with_scikit_image():
    plane = noise(32)
    strength, direction = gradients(plane)
    # scikit-image does not share a pixel between directions.
    cells = kernels.direction_cells(strength, np.floor(direction), 4, 8)
    theirs = feature.hog(plane, 8, (8, 8), (1, 1), "L1").reshape(4, 4, 8)
    assert cells / cells.sum(axis=2, keepdims=True) == pytest.approx(theirs, abs=1e-4)


def test_an_edge_between_two_directions_is_shared():
    cells = kernels.direction_cells(np.full((1, 1), 4, "f4"), np.full((1, 1), 7.25, "f4"), 1, 8)
    assert cells.ravel().tolist() == [1, 0, 0, 0, 0, 0, 0, 3]


def test_turns_weigh_the_weaker_edge():
    strength, direction = np.array([[1, 3, 5]], "f4"), np.array([[0, 4, 4.2]], "f4")
    assert kernels.direction_turns(strength, direction, (1,)).tolist() == [[0.75, 0, 0, 0, 0.25]]


def test_a_pixel_is_shared_among_the_colours_around_it():
    tone, ring, hue, weight = np.array([[0.25], [0.5], [1.5], [1.0]])
    (palette,) = kernels.soft_palettes(tone, ring, hue, weight[None], (2, 1, 2))
    assert palette.tolist() == [[0.375, 0.1875, 0.1875], [0.125, 0.0625, 0.0625]]


def test_correlogram_tells_patches_from_a_chequerboard():
    chequered = (np.indices((20, 20)).sum(axis=0) % 2).astype(np.uint8)
    assert correlogram(chequered)[:, :2].tolist() == [[0, 0], [0, 0]]
    assert correlogram(np.zeros((20, 20), np.uint8))[:, 0] == pytest.approx(2 / 2.01)


def test_wavelet_norms_by_hand():
    # The two squares have LL 8 and 6, LH -4 and 0, HL -2 and 0.
    red = np.array([[1, 3, 3, 3], [5, 7, 3, 3], [0, 0, 0, 0], [0, 0, 0, 0]])
    norms = wavelet_norms(np.dstack([red, 0 * red, 0 * red]).astype(np.uint8))
    assert norms[0] == pytest.approx(np.array([[10, 0], [4, 0], [2, 0]]))
    assert not norms[1:].any()


def test_a_byte_keeps_zero_and_every_other_norm_within_two_percent():
    norms = np.concatenate([[0], np.geomspace(0.5, 4080, 999)])
    assert NORM_OF_CODE[norm_codes(norms)] == pytest.approx(norms, rel=0.02)
