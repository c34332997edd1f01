"""What each `look` value is called, in the order in which they are stored."""

from itertools import product
from typing import NamedTuple


class Part(NamedTuple):
    """A run of features of one kind, measured in one unit."""

    name: str
    family: str
    features: tuple[str, ...]


def _part(name: str, family: str, template: str, *axes: tuple[str, ...]) -> Part:
    return Part(name, family, tuple(template.format(*words) for words in product(*axes)))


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

PARTS = (
    _part("palette", "colour", "{} {}", TONES, TINTS),
    _part("hues", "colour", "amount of {}", TINTS),
    _part("zones", "colour", "{1} {2} {0}", ZONES, BROAD_TONES, BROAD_TINTS),
    _part(
        "correlogram",
        "colour",
        "{} patches of {} {}",
        ("small", "large"),
        BROAD_TONES,
        BROAD_TINTS,
    ),
    _part(
        "colour borders", "colour", "{1} {2} {0}", ("in sharp detail",), BROAD_TONES, BROAD_TINTS
    ),
    _part("layout", "colour", "{}, {}", CHANNELS, CELLS),
    _part("layout spread", "colour", "{} variation, {}", CHANNELS, CELLS),
    _part("gabor", "texture", "{} {} texture", SCALES, DIRECTIONS),
    _part("gabor balance", "texture", "{} texture, share that is {}", SCALES, DIRECTIONS),
    _part("gabor ranks", "texture", "{} texture, direction ranked {}", SCALES, _numbered(6)),
    _part("gabor patchiness", "texture", "patchy {} {} texture", SCALES, DIRECTIONS),
    _part("gabor quarters", "texture", "{} {} texture, {}", SCALES, DIRECTIONS, QUARTERS),
    _part("gabor layout", "texture", "{} texture, {}", SCALES, CELLS),
    _part("patterns", "texture", "{} {}", SCALES[:2], PATTERNS),
    _part("pattern kinds", "texture", "{1} {0} {2}", SCALES[:3], CONTRASTS, PATTERN_KINDS),
    _part("colour patterns", "texture", "{1} {0} {2}", CHANNELS[1:], SCALES[:3], PATTERN_KINDS),
    _part(
        "co-occurrence",
        "texture",
        "{2} {1}, {0} range",
        ("short", "long"),
        ("across", "down"),
        PAIR_MEASURES,
    ),
    _part("edge directions", "shape", "{} {} edges", SCALES[:3], EDGE_DIRECTIONS),
    _part("edge strengths", "shape", "{} edges of strength {}", SCALES[:3], _numbered(8)),
    _part("edge turns", "shape", "{0} {2} outlines, {1}", SCALES[:3], ("short", "long"), TURNS),
    _part("edge layout", "shape", "{1} edges, {0}", CELLS, EDGE_DIRECTIONS),
    _part("outline layout", "shape", "broad {1} outlines, {0}", CELLS, EDGE_DIRECTIONS),
    _part(
        "wavelet norms",
        "wavelet",
        "{} {} {} of 64",
        ("red", "green", "blue"),
        ("level, row", "horizontal detail, row", "vertical detail, column"),
        _numbered(WAVELET_LINES),
    ),
)


def columns_of(name: str) -> slice:
    """Where a part's features lie among the `look` values."""
    start = 0
    for part in PARTS:
        if part.name == name:
            return slice(start, start + len(part.features))
        start += len(part.features)
    raise KeyError(name)
