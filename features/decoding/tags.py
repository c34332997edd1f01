"""The rating and the keywords that another program gave a photo."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple, Self

MOST_KEYWORDS, LONGEST_KEYWORD = 500, 300


class Tags(NamedTuple):
    rating: int | None = None  # 1 to 5 stars, 0 for none, or -1 for rejected
    keywords: tuple[str, ...] = ()

    @classmethod
    def of(cls, ratings: Iterable[str], keywords: Iterable[str]) -> Self:
        """The first rating that is one, and each keyword once."""
        words = (" ".join(filter(str.isprintable, each.split())) for each in keywords)
        tidy = (unicodedata.normalize("NFC", word[:LONGEST_KEYWORD]) for word in words if word)
        stars = next((each for each in map(_stars, ratings) if each is not None), None)
        return cls(stars, tuple(dict.fromkeys(tidy))[:MOST_KEYWORDS])

    def over(self, other: "Tags") -> "Tags":
        """This rating if there is one, and the keywords of both."""
        rating = other.rating if self.rating is None else self.rating
        return Tags(rating, tuple(dict.fromkeys(self.keywords + other.keywords)))


def _stars(text: str) -> int | None:
    with suppress(ValueError):
        if -1 <= (stars := float(text)) <= 5:
            return round(stars)
    return None
