import subprocess
import sys

import numpy as np
import pytest

from morelike.features.compiled import kernel, prefetch


def half(number):
    return number / 2


def add_halves(rows, extra, sums):
    for row in range(len(rows)):
        prefetch(rows, row)
        for column in range(rows.shape[1]):
            sums[row] += half(rows[row, column]) + extra


def refuse(numbers):
    if numbers[0]:
        raise ValueError


def halves():
    sums = np.zeros(2)
    kernel("uint8[:,:], float64, float64[:]")(add_halves)(
        np.array([[1, 2], [3, 8]], "u1"), 10, sums
    )
    return sums.tolist()


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_cut_off_cache_file_is_replaced(tmp_path, monkeypatch, share):
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path))
    assert halves() == [21.5, 25.5]
    (path,) = tmp_path.rglob("*.o")
    whole = path.stat().st_size
    path.write_bytes(path.read_bytes()[: int(share * whole)])
    assert halves() == [21.5, 25.5]
    assert path.stat().st_size > 0.9 * whole


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path / "file"))
    assert halves() == [21.5, 25.5]


@pytest.mark.parametrize("given", [np.ones(4, "f4"), np.ones((4, 1)), np.ones(8)[::2]])
def test_an_array_of_another_type_or_layout_is_refused(given):
    with pytest.raises(TypeError, match="contiguous 1-d float64"):
        kernel("float64[:]")(refuse)(given)


def test_an_error_in_a_kernel_is_raised():
    compiled = kernel("float64[:]")(refuse)
    compiled(np.zeros(1))
    with pytest.raises(RuntimeError, match="refuse failed"):
        compiled(np.ones(1))


def test_every_kernel_loads_without_numba_once_it_is_compiled():
    program = """
import sys
from morelike.core.duplicates import candidates
from morelike.core.search.warm_up import load_kernels
from morelike.features.compiled import load_kernels_of
from morelike.features.look import kernels
load_kernels(), load_kernels_of(candidates, kernels)
print("numba" in sys.modules)"""
    subprocess.run([sys.executable, "-c", program], check=True)
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
