"""From a file's own colours to sRGB: through its ICC profile, or its nclx code points."""

from functools import lru_cache
from io import BytesIO
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageFilter

Floats = NDArray[np.floating]

# Chromaticities of red, green and blue by H.273 code point. The others are close to sRGB's.
_SRGB = ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060))
_P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))
_PRIMARIES = {9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)), 11: _P3, 12: _P3}
_D65 = (0.3127, 0.3290)
_LINEAR, _PQ, _HLG = 8, 16, 18
_HDR_WHITE_NITS = 203  # the brightness of white paper in an HDR picture (BT.2408)
_KNEE = 0.7


def to_srgb(image: Image.Image, icc: bytes | None, nclx: tuple[int, int] | None) -> Image.Image:
    """Convert an L, RGB or CMYK picture. A profile that cannot be used is ignored."""
    if icc:
        if image.mode == "L" and icc[16:20] == b"RGB ":
            image = image.convert("RGB")
        if transform := _icc_transform(icc, image.mode):
            return transform.apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if not icc and nclx and (nclx[0] in _PRIMARIES or nclx[1] in (_LINEAR, _PQ, _HLG)):
        return image.filter(_nclx_table(*nclx))
    return image


@lru_cache(maxsize=16)
def _icc_transform(icc: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None if the profile is unusable or changes nothing, as most cameras' sRGB profiles."""
    try:
        profile = ImageCms.ImageCmsProfile(BytesIO(icc))
        transform = ImageCms.buildTransform(profile, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
    if mode == "RGB":
        probe = np.array([list(product(range(0, 256, 51), repeat=3))], np.uint8)
        converted = np.asarray(transform.apply(Image.fromarray(probe)), int)
        if np.abs(converted - probe).max() <= 2:
            return None
    return transform


@lru_cache(maxsize=4)
def _nclx_table(primaries: int, transfer: int) -> ImageFilter.Color3DLUT:
    steps = np.linspace(0, 1, 52)
    signal = np.stack(np.meshgrid(steps, steps, steps, indexing="ij")[::-1], axis=-1)
    mixing = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(_PRIMARIES.get(primaries, _SRGB)))
    light = np.maximum(_to_light(signal, transfer) @ mixing.T, 0)
    if transfer in (_PQ, _HLG):
        light = _roll_off(light)
    light = np.minimum(light, 1)
    encoded = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return ImageFilter.Color3DLUT(len(steps), encoded.astype(np.float32))


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Floats:
    columns = np.array([[x / y, 1, (1 - x - y) / y] for x, y in (*primaries, _D65)]).T
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])


def _to_light(signal: Floats, transfer: int) -> Floats:
    """Linear light, with white at 1. PQ and HLG follow BT.2100."""
    if transfer == _LINEAR:
        return signal
    if transfer == _PQ:
        power = signal ** (1 / 78.84375)
        ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
        return 10_000 * ratio ** (1 / 0.1593017578125) / _HDR_WHITE_NITS
    if transfer == _HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(signal <= 0.5, signal**2 / 3, bright)
        luminance = scene @ np.array([0.2627, 0.6780, 0.0593])
        return 1000 * luminance[..., None] ** 0.2 * scene / _HDR_WHITE_NITS
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _roll_off(light: Floats) -> Floats:
    """Squeeze highlights into the room above the knee, keeping their hue."""
    peak = np.maximum(light.max(axis=-1, keepdims=True), _KNEE)
    excess = (peak - _KNEE) / (1 - _KNEE)
    return light * (_KNEE + (1 - _KNEE) * excess / (1 + excess)) / peak
