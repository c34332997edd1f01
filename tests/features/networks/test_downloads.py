import logging
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from filelock import FileLock
from huggingface_hub import constants

from morelike.features.errors import ModelUnavailable
from morelike.features.networks import build, models

MODEL = models.model_of("subject")
(FILE,) = MODEL.files
SENT = 3 * constants.DOWNLOAD_CHUNK_SIZE // 2


class StallingHub(BaseHTTPRequestHandler):
    """Sends the start of the weights, and then nothing until the client hangs up."""

    def do_HEAD(self):
        self.send_response(200)
        self.send_header("X-Repo-Commit", MODEL.revision)
        self.send_header("ETag", f'"{FILE.sha256}"')
        self.send_header("Content-Length", str(FILE.size))
        self.end_headers()

    def do_GET(self):
        if not self.path.endswith(FILE.name):
            return self.send_error(404)
        self.do_HEAD()
        self.wfile.write(bytes(SENT))
        return self.rfile.read(1)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    return tmp_path / "hub"


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StallingHub) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        for name in ("HF_HUB_OFFLINE", "HF_HUB_ETAG_TIMEOUT"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield
        server.shutdown()


def test_a_cancelled_download_leaves_nothing(cache, hub):
    for _ in range(2):
        cancel, seen = threading.Event(), []

        def progress(done, total, cancel=cancel, seen=seen):
            if done:
                seen.append((done, total, len(list(cache.rglob("*.incomplete")))))
                cancel.set()

        assert not models.prepare("subject", progress, cancel)
        assert seen == [(constants.DOWNLOAD_CHUNK_SIZE, FILE.size, 1)]
        assert not list(cache.rglob("*.incomplete"))


def test_partial_files_of_a_killed_download_go_but_another_programs_stays(cache, monkeypatch):
    folder = "models--facebook--dinov2-small"
    for each in (cache / folder / "blobs", cache / ".locks" / folder):
        each.mkdir(parents=True)
    for name in (f"{FILE.sha256}.0a1b2c3d.incomplete", "busy.0a1b2c3d.incomplete", "whole"):
        (cache / folder / "blobs" / name).touch()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with FileLock(cache / ".locks" / folder / "busy.lock"), pytest.raises(ModelUnavailable):
        models.prepare("subject")
    left = {each.name for each in (cache / folder / "blobs").iterdir()}
    assert left == {"busy.0a1b2c3d.incomplete", "whole"}


def test_xets_two_bars_count_each_byte_once():
    xet = pytest.importorskip("huggingface_hub.utils._xet_progress_reporting")
    progress = build.ByteCount(1000)  # of an earlier file
    options = {"tqdm_class": build.counter_class(progress, 100), "log_level": logging.INFO}
    with xet.XetDownloadProgressReporter(reconstruction_desc="", total=100, **options) as reporter:
        for received, written, expected in ((30, 0, 1030), (45, 40, 1045), (90, 100, 1100)):
            report = SimpleNamespace(
                total_bytes=100,
                total_bytes_completed=written,
                total_transfer_bytes_completed=received,
                total_bytes_completion_rate=1.0,
                total_transfer_bytes_completion_rate=1.0,
            )
            reporter.update_progress(report)
            assert progress.done == expected
