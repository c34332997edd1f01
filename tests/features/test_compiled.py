import pytest

from morelike.features.compiled import kernel


def double(number):
    return 2 * number


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_cut_off_cache_file_is_replaced(tmp_path, monkeypatch, suffix, share):
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path))
    kernel(double)(1)
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    assert kernel(double)(4) == 8
    cached = kernel(double)
    assert cached(5) == 10
    assert cached.stats.cache_hits
