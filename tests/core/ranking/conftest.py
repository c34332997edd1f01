import numpy as np
import pytest

from morelike.core.values.balance import COMPONENTS
from morelike.core.values.columns import Columns
from morelike.core.values.examples import Examples
from morelike.core.values.numbering import Numbering
from morelike.features.sets import SETS


@pytest.fixture
def examples():
    """Examples in the first features of some families, whose values are their own bytes."""

    def make(liked, unliked=(), families=("colour",)):
        liked, unliked = np.array(liked, np.float32), np.array(unliked, np.float32)
        size = max(liked.shape[-1], unliked.shape[-1])
        numbering = Numbering(SETS.values())
        starts = [numbering.family_spans[family].start for family in families]
        numbers = np.add.outer(starts, np.arange(size // len(families))).ravel()
        zeros, ones = np.zeros(size, np.float32), np.ones(size, np.float32)
        loadings = np.zeros((size, COMPONENTS), np.float32)
        columns = Columns(numbering, numbers, zeros, ones, zeros, ones, ones, loadings)
        return Examples(liked.reshape(-1, size), unliked.reshape(-1, size), columns)

    return make
