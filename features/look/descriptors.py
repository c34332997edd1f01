"""Plain words for looks, such as "dark" or "blue", each measured on the `look` codes."""

import re
from functools import cache

import numpy as np

from .names import GROUPS

HUES = ("red", "orange", "yellow", "green", "turquoise", "blue", "pink")
# The word for a high measure, the word for a low one, and the features that raise and lower it.
_DESCRIPTORS = (
    ("bright", "dark", "brightness, .*", ""),
    ("vivid", "", "amount of vivid .*", ""),
    ("colourless", "", "amount of grey", ""),
    ("warm", "cool", r"yellow-blue, .*", ""),
    ("busy", "plain", r"(fine|medium) texture, (top|upper|lower|bottom) .*", ""),
    ("contrasty", "low in contrast", "brightness variation, .*", ""),
    ("sharp", "soft", r"finest [\w ]+ texture", r"medium [\w ]+ texture"),
    ("light above dark", "dark above light", "brightness, top .*", "brightness, bottom .*"),
    *(
        (word, "", rf"amount of \w+ ({hues})", "")
        for word, hues in (
            ("pink", "pink|magenta"),
            ("red", "red"),
            ("orange", "orange"),
            ("yellow", "yellow"),
            ("green", "lime|green"),
            ("turquoise", "teal|cyan"),
            ("blue", "sky blue|blue|violet"),
        )
    ),
)


@cache
def descriptors() -> tuple[list[str], np.ndarray]:
    """The words, and for each its weights (words, features) on the codes."""
    names = [name for group in GROUPS for name in group.features]

    def shares(pattern: str) -> np.ndarray:
        matches = np.array([bool(re.fullmatch(pattern, name)) for name in names])
        return matches / max(matches.sum(), 1)

    weights = {}
    for high, low, raising, lowering in _DESCRIPTORS:
        weights[high] = shares(raising) - shares(lowering)
        if low:
            weights[low] = -weights[high]
    return list(weights), np.array(list(weights.values()), np.float32)
