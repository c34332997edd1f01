"""What each `look` value is called, in the order in which they are stored."""

from itertools import product
from typing import NamedTuple


class FeatureGroup(NamedTuple):
    """A run of features of one kind, measured in one unit."""

    name: str
    family: str
    features: tuple[str, ...]


def _group(name: str, family: str, template: str, *axes: tuple[str, ...]) -> FeatureGroup:
    return FeatureGroup(name, family, tuple(template.format(*words) for words in product(*axes)))


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))


# Twelve steps of CIELAB hue angle, from 0 degrees.
HUES = (
    *("pink", "red", "orange", "yellow", "lime", "green"),
    *("teal", "cyan", "sky blue", "blue", "violet", "magenta"),
)
TONES = ("darkest", "dark", "medium", "light", "lightest")
TINTS = ("grey", *(f"{strength} {hue}" for strength in ("muted", "vivid") for hue in HUES))
BROAD_TONES = ("dark", "medium", "light")
BROAD_TINTS = ("grey", "red", "orange", "yellow", "green", "teal", "blue", "violet", "pink")
ZONES = ("at the top", "in the centre", "at the bottom")
CHANNELS = ("brightness", "red-green", "yellow-blue")
QUARTERS = ("top left", "top right", "bottom left", "bottom right")
CELLS = tuple(
    f"{row} {column}"
    for row in ("top", "upper", "lower", "bottom")
    for column in ("left", "centre-left", "centre-right", "right")
)
SCALES = ("finest", "fine", "medium", "coarse")
# The way that stripes or edges run, turning clockwise from vertical.
DIRECTIONS = (
    *("vertical", "steep rising", "shallow rising"),
    *("horizontal", "shallow falling", "steep falling"),
)
EDGE_DIRECTIONS = (
    *("vertical", "near-vertical rising", "diagonal rising", "near-horizontal rising"),
    *("horizontal", "near-horizontal falling", "diagonal falling", "near-vertical falling"),
)
# A local pattern is the arc of a pixel's eight neighbours that are brighter than it.
ARCS = (
    *("line ends", "sharp corners", "corners", "straight edges"),
    *("hollows", "deep hollows", "notches"),
)
FACINGS = ("right", "up-right", "up", "up-left", "left", "down-left", "down", "down-right")
PATTERN_KINDS = ("flat areas and peaks", *ARCS, "pits", "speckle")
PATTERNS = (
    PATTERN_KINDS[0],
    *(f"{arc} lit from {facing}" for arc in ARCS for facing in FACINGS),
    *PATTERN_KINDS[-2:],
)
CONTRASTS = ("faint", "clear", "bold")
PAIR_MEASURES = ("roughness", "smoothness", "uniformity", "regularity", "disorder")
TURNS = ("straight", "gently curved", "curved", "sharply curved", "square-cornered")
WAVELET_LINES = 64

GROUPS = (
    _group("palette", "colour", "{} {}", TONES, TINTS),
    _group("hues", "colour", "amount of {}", TINTS),
    _group("zones", "colour", "{1} {2} {0}", ZONES, BROAD_TONES, BROAD_TINTS),
    _group(
        "correlogram",
        "colour",
        "{} patches of {} {}",
        ("small", "large"),
        BROAD_TONES,
        BROAD_TINTS,
    ),
    _group(
        "colour borders", "colour", "{1} {2} {0}", ("in sharp detail",), BROAD_TONES, BROAD_TINTS
    ),
    _group("layout", "colour", "{}, {}", CHANNELS, CELLS),
    _group("layout spread", "colour", "{} variation, {}", CHANNELS, CELLS),
    _group("gabor", "texture", "{} {} texture", SCALES, DIRECTIONS),
    _group("gabor balance", "texture", "{} texture, share that is {}", SCALES, DIRECTIONS),
    _group("gabor ranks", "texture", "{} texture, direction ranked {}", SCALES, _numbered(6)),
    _group("gabor patchiness", "texture", "patchy {} {} texture", SCALES, DIRECTIONS),
    _group("gabor quarters", "texture", "{} {} texture, {}", SCALES, DIRECTIONS, QUARTERS),
    _group("gabor layout", "texture", "{} texture, {}", SCALES, CELLS),
    _group("patterns", "texture", "{} {}", SCALES[:2], PATTERNS),
    _group("pattern kinds", "texture", "{1} {0} {2}", SCALES[:3], CONTRASTS, PATTERN_KINDS),
    _group("colour patterns", "texture", "{1} {0} {2}", CHANNELS[1:], SCALES[:3], PATTERN_KINDS),
    _group(
        "co-occurrence",
        "texture",
        "{2} {1}, {0} range",
        ("short", "long"),
        ("across", "down"),
        PAIR_MEASURES,
    ),
    _group("edge directions", "shape", "{} {} edges", SCALES[:3], EDGE_DIRECTIONS),
    _group("edge strengths", "shape", "{} edges of strength {}", SCALES[:3], _numbered(8)),
    _group("edge turns", "shape", "{0} {2} outlines, {1}", SCALES[:3], ("short", "long"), TURNS),
    _group("edge layout", "shape", "{1} edges, {0}", CELLS, EDGE_DIRECTIONS),
    _group("outline layout", "shape", "broad {1} outlines, {0}", CELLS, EDGE_DIRECTIONS),
    _group(
        "wavelet norms",
        "wavelet",
        "{} {} {} of 64",
        ("red", "green", "blue"),
        ("level, row", "horizontal detail, row", "vertical detail, column"),
        _numbered(WAVELET_LINES),
    ),
)


def columns_of(name: str) -> slice:
    """Where a group's features lie among the `look` values."""
    start = 0
    for group in GROUPS:
        if group.name == name:
            return slice(start, start + len(group.features))
        start += len(group.features)
    raise KeyError(name)
