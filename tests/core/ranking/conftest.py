import numpy as np
import pytest

from morelike.core.values.balance import TRENDS
from morelike.core.values.columns import FAMILY_SPANS, Columns
from morelike.core.values.examples import Examples


@pytest.fixture
def examples():
    """Examples in the first features of some families, whose values are their own bytes."""

    def make(liked, unliked=(), families=("colour",)):
        liked, unliked = np.array(liked, np.float32), np.array(unliked, np.float32)
        size = max(liked.shape[-1], unliked.shape[-1])
        starts = [FAMILY_SPANS[family].start for family in families]
        numbers = np.add.outer(starts, np.arange(size // len(families))).ravel()
        zeros, ones = np.zeros(size, np.float32), np.ones(size, np.float32)
        trends = np.zeros((size, TRENDS), np.float32)
        columns = Columns(numbers, zeros, ones, zeros, ones, ones, trends)
        return Examples(liked.reshape(-1, size), unliked.reshape(-1, size), columns)

    return make
