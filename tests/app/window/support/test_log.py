import logging
from contextlib import closing

from morelike.app.window.support.log import LOG_BYTES, LogFile


def test_a_full_log_is_rotated_and_a_closed_one_hears_nothing(tmp_path):
    log = logging.getLogger("morelike.core.library")
    with closing(LogFile(tmp_path / "window.log")):
        assert not list(tmp_path.iterdir())
        for letter in "abc":
            log.warning(letter * (LOG_BYTES * 2 // 3))
    log.warning("late")
    last = {path.name: path.read_text()[-3:] for path in tmp_path.iterdir()}
    assert last == {"window.log": "cc\n", "window.log.1": "bb\n"}
