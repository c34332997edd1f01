"""What shows only in a process of its own: imports, pipes, signals and the display."""

import os
import signal
import subprocess
import sys
import time

import faulty_worker
import pytest
from pictures import album
from systems import not_on_windows

from morelike.app.cli.display import require_libraries
from morelike.core import Collection, MorelikeError

MORELIKE = [sys.executable, "-m", "morelike.app.cli"]
linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="only Linux may lack a display or Qt's libraries"
)


@pytest.fixture
def search(tmp_path):
    first, second, *_ = album(tmp_path / "photos", 6)
    with Collection.open(tmp_path / "photos") as collection:
        collection.update(["look"])
    return ["search", tmp_path / "photos", "--like", first, "--unlike", second]


def imported_by(*words):
    command = [sys.executable, "-X", "importtime", *MORELIKE[1:], *words]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}


def test_help_imports_nothing_heavy():
    assert imported_by("--help").isdisjoint({"numpy", "PIL", "PySide6", "sqlite3", "tqdm"})


def test_search_by_indexed_examples_imports_no_toolkit(search):
    imported = imported_by(*search)
    assert "numpy" in imported
    assert imported.isdisjoint(
        {"PySide6", "skimage", "sklearn", "onnxruntime", "matplotlib", "numba"}
    )


def test_closed_pipe_is_quiet(search):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*MORELIKE, *search], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.returncode == 141
    assert b"Error" not in result.stderr


@not_on_windows("has no process groups")
def test_ctrl_c_keeps_the_work(tmp_path, home):
    album(tmp_path / "photos", 10)

    def index(log, **faults):
        script = f"""
from morelike.app.cli import main
from morelike.core.library.indexing import pool
pool.COMMAND = {faulty_worker.command(tmp_path / log, **faults)!r}
raise SystemExit(main())
"""
        return [sys.executable, "-c", script, "index", tmp_path / "photos", "--features", "look"]

    first = index("first", gate=3)
    with (
        Collection.open(tmp_path / "photos") as photos,
        subprocess.Popen(first, stderr=subprocess.PIPE, text=True, process_group=0) as indexer,
    ):
        while photos.status().photos < 3 and indexer.poll() is None:
            time.sleep(0.02)
        os.killpg(indexer.pid, signal.SIGINT)
        notes = indexer.communicate()[1]
        kept = {path.name for path in photos.paths()}
    assert indexer.returncode == 130
    assert "is kept" in notes and "Traceback" not in notes
    assert subprocess.check_output(index("second"), text=True).startswith("10 photos")
    decoded_later = set((tmp_path / "second").read_text().split())
    assert (len(kept), len(decoded_later), kept & decoded_later) == (3, 7, set())


@linux_only
def test_no_display_is_no_abort():
    hidden = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    result = subprocess.run(MORELIKE, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "no display" in result.stderr


@linux_only
def test_missing_library_gives_the_command_to_run(tmp_path, monkeypatch):
    (tmp_path / "apt-get").touch(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MorelikeError, match=r"libgone\.so.*Run: .*apt-get install -y libegl1"):
        require_libraries([tmp_path / "libgone.so"])
