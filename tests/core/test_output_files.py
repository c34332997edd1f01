import errno
import threading

import pytest
from systems import links

from morelike.core import MorelikeError
from morelike.core.output_files import csv_lines, write_text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def until_the_disk_is_full():
        yield "new"
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "list.txt"
    path.write_text("old")
    with pytest.raises(MorelikeError, match="No space"):
        write_text(path, until_the_disk_is_full())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@links
def test_a_file_keeps_its_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.touch(0o600)
    link.symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_text_never_becomes_a_formula_or_another_row():
    assert list(csv_lines([["=1+1", -2, "a\rb", None]])) == ['\'=1+1,-2,"a\rb",\n']
    assert list(csv_lines([["a=b", " =a", "-a", "\ta"]])) == ["a=b,' =a,'-a,'\ta\n"]


def test_a_file_is_replaced_once_its_reader_lets_go(tmp_path):
    (path := tmp_path / "list.txt").write_text("old")
    with path.open() as reader:
        closing = threading.Timer(0.2, reader.close)
        closing.start()
        write_text(path, "new")
        closing.join()
    assert path.read_text() == "new"
