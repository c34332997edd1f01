from calendar import monthrange
from datetime import date, datetime

import numpy as np
import pytest
from indexes import fill

from morelike.core import Collection, Filter


@pytest.mark.parametrize("shape", [None, "portrait"])
def test_each_count_is_the_length_of_that_listing(tmp_path, shape):
    folders, random = ["a", "a/b", "a b", "a/b/c", "a/d", "e"], np.random.default_rng(0)
    files = {}
    for number, (seed, folder, year, month) in enumerate(
        random.integers(0, (25, 6, 2, 3), (80, 4))
    ):
        files[f"{folders[folder]}/{number}.jpg"] = {
            "seed": int(seed),
            "size": (200, 300) if seed % 2 else (300, 200),
            "modified": datetime(1969 + year, 1 + month, 28),
        }
    (root := tmp_path / "Photos").mkdir()
    with Collection.open(root) as photos:
        where = Filter(orientation=shape)
        assert photos.stacks_by_folder(where) == photos.stacks_by_date(where) == {}
        fill(photos, files)

        def listed(**scope):
            return len(photos.browse(Filter(orientation=shape, **scope), stacked=True))

        by_folder, by_date = photos.stacks_by_folder(where), photos.stacks_by_date(where)
        assert by_folder[None] == by_date[()] == photos.count(where, stacked=True) == listed()
        for folder in (root, *(root / name for name in folders)):
            assert by_folder[folder] == listed(folder=folder)
        for year in (1969, 1970):
            assert by_date[year,] == listed(after=date(year, 1, 1), before=date(year, 12, 31))
            for month in (1, 2, 3):
                last = date(year, month, monthrange(year, month)[1])
                assert by_date[year, month] == listed(after=last.replace(day=1), before=last)
