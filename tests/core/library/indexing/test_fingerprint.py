import builtins
import io

import numpy as np
import pytest

from morelike.core.library.indexing.fingerprint import fingerprint


def of(path, data):
    path.write_bytes(data)
    return fingerprint(str(path))[0]


@pytest.mark.parametrize("place", [0, 777_777, 1_500_001, -1])
def test_one_changed_byte_anywhere_is_another_content(tmp_path, place):
    data = bytearray(3_000_000)
    before = of(tmp_path / "scan.tif", data)
    assert of(tmp_path / "copy.bmp", data) == before
    data[place] = 1
    assert of(tmp_path / "scan.tif", data) != before


def test_raw_files_are_told_apart_without_reading_them_whole(tmp_path, monkeypatch):
    header, read = bytes(200_000), []

    class Counting(io.FileIO):
        def read(self, size=-1):
            read.append(len(data := super().read(size)))
            return data

    paths = [tmp_path / "1.NEF", tmp_path / "2.NEF"]
    for seed, path in enumerate(paths):
        path.write_bytes(header + np.random.default_rng(seed).bytes(5_000_000) + header)
    with monkeypatch.context() as patch:
        patch.setattr(builtins, "open", lambda path, *_, **__: Counting(path))
        first, second = (fingerprint(str(path))[0] for path in paths)
    assert first != second
    assert 0 < sum(read) < 500_000
