import json
import os
import signal
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import faulty_worker
import numpy as np
import psutil
import pytest
from indexes import ranking
from pictures import album, photo, picture
from systems import limits, not_on_windows

from morelike.core import Busy, Collection, ModelUnavailable, MorelikeError
from morelike.core.library.indexing import pool, read_files, update
from morelike.core.library.store.writer import writing
from morelike.core.work import Search
from morelike.features.decoding import installation
from morelike.features.networks import models
from morelike.features.sets import load_extractor

REAL_WORKER = pool.COMMAND


@pytest.fixture(autouse=True)
def no_worker_is_left():
    before = psutil.Process().children()
    yield
    assert set(psutil.Process().children()) <= set(before)


@pytest.fixture
def log(tmp_path, monkeypatch):
    faulty_worker.install(monkeypatch, tmp_path / "log")
    return lambda: (tmp_path / "log").read_text().split()


def python(code, *arguments, **options):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize(("name", "reason"), [("crash", "crashed"), ("hang", "hung")])
def test_a_fatal_file_costs_only_itself(empty, root, log, monkeypatch, name, reason):
    monkeypatch.setattr(pool, "HANG_SECONDS", 1.5 if name == "hang" else 30)
    good, bad = album(root / "z", 3), photo(root / f"{name}.jpg", 9)
    empty.update(["look"])
    assert empty.paths() == good
    assert reason in empty.skipped()[bad]
    attempts = log()
    empty.update(["look"])
    assert log() == attempts


def test_faults_that_are_not_the_files_own_are_retried(empty, root, log):
    names = ["dropout", "growing", "unlucky"]
    paths = [photo(root / f"{name}.jpg", seed) for seed, name in enumerate(names)]
    empty.update(["look"])
    assert empty.paths() == paths[2:]
    assert empty.skipped()[paths[0]] == "Input/output error"
    assert empty.update(["look"]).decoded == 2
    assert (empty.paths(), empty.skipped()) == (paths, {})


def test_large_photos_take_turns(empty, root, log, monkeypatch):
    monkeypatch.setattr(pool, "worker_count", lambda: 2)
    for seed in range(12):
        photo(root / f"huge{seed}.jpg", seed)
    assert empty.update(["look"]).decoded == 12
    assert [line for line in log() if "." not in line] == ["begin", "end"] * 12


def test_no_photo_is_blamed_for_a_worker_that_cannot_start(empty, root, monkeypatch):
    album(root, 2)
    monkeypatch.setattr(pool, "COMMAND", [sys.executable, "-c", "raise SystemExit(3)"])
    with pytest.raises(MorelikeError, match="keeps ending with 3"):
        empty.update(["look"])
    assert empty.skipped() == {}


@pytest.fixture
def gated(root, tmp_path, monkeypatch):
    """Ten photos, of which the workers decode three. An update ends only if it is interrupted."""
    album(root, 10)
    faulty_worker.install(monkeypatch, tmp_path / "log", gate=3)


def test_cancel_keeps_finished_work_and_the_next_update_resumes(empty, gated, log, monkeypatch):
    cancel, stages = threading.Event(), []

    def progress(step):
        stages.append(step.stage)
        if step.stage == "look" and step.done:
            assert step.total == 10
            cancel.set()

    first = empty.update(["look"], progress=progress, cancel=cancel)
    assert first.cancelled
    assert 0 < first.decoded == empty.status().photos <= 3
    assert (stages[0], stages[-1]) == ("scan", "look")
    monkeypatch.setattr(pool, "COMMAND", REAL_WORKER)
    assert empty.update(["look"]).decoded == 10 - first.decoded


def test_ctrl_c_reaches_the_calling_program_and_the_next_update_finishes(empty):
    for number in range(4):
        picture(number).save(empty.roots[0] / f"{number}.jpg")

    def progress(step):
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if step.stage == "look" and step.done:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        empty.update(["look"], progress=progress)
    empty.update(["look"])
    assert empty.status().photos == 4


def test_close_stops_an_update_on_another_thread(empty, gated):
    started = threading.Event()

    def progress(step):
        if step.stage == "look":
            started.set()

    with ThreadPoolExecutor() as threads:
        running = threads.submit(empty.update, ["look"], progress=progress)
        assert started.wait(60)
        empty.close()
    assert running.result().cancelled


def test_a_broken_decoder_is_not_the_photos_fault(empty, root, tmp_path, monkeypatch):
    from pillow_heif import from_pillow

    from_pillow(picture()).save(root / "phone.heic")
    (tmp_path / "pillow_heif.py").write_text("raise OSError('libheif.so: invalid ELF header')")
    with monkeypatch.context() as broken:
        broken.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
        empty.update(["look"])
    assert "install Morelike again" in empty.skipped()[root / "phone.heic"]
    assert empty.update(["look"]).decoded == 1
    assert empty.skipped() == {}


def test_skipped_files_are_retried_by_other_decoders_and_on_request(empty, root, log, monkeypatch):
    (root / "odd.jpg").write_text("no picture")
    for options, attempts in [({}, 1), ({}, 1), ({"verify": True}, 2), ({}, 2)]:
        assert empty.update(["look"], **options).skipped == 1
        assert len(log()) == attempts
    monkeypatch.setattr(installation, "DECODING_VERSION", 1000)
    empty.update(["look"])
    monkeypatch.setattr(installation.metadata, "version", lambda _: "1000")
    empty.update(["look"])
    empty.update(["look"])
    assert len(log()) == 4


@pytest.mark.parametrize("size", [faulty_worker.RAISES, faulty_worker.CRASHES])
def test_a_thumbnail_that_fails_a_network_costs_only_itself(empty, root, log, monkeypatch, size):
    models.prepare("subject")
    bad = photo(root / "bad.jpg", 50, size)
    empty.update(["look"])  # so that it has the first row
    good = album(root, 4)
    assert empty.update().missing == {}
    assert empty.status().coverage == {"look": 5, "subject": 4}
    rows = empty.snapshot().matrices["subject"].rows
    assert np.abs(rows[0] - rows[1:].mean(axis=0)).max() <= 0.5
    notices = empty.search([bad]).explanation.notices
    assert notices == [
        "'subject' was left out: it could not be computed for one of the examples.",
        "The 'subject' features could not be computed for 1 photo.",
    ]
    photo(root / "later.jpg", 51, size)  # alone, so only an earlier row can clear the network
    assert empty.update().missing == {}
    assert len(empty.search(good[:1])) == 5
    monkeypatch.setattr(pool, "COMMAND", REAL_WORKER)
    empty.update(verify=True)
    assert empty.status().coverage == {"look": 6, "subject": 6}
    stored = empty.snapshot().matrices["subject"].rows[0]
    assert np.array_equal(stored, load_extractor("subject")(empty.thumbnail(bad)))


@pytest.mark.parametrize("crashes", [faulty_worker.TRIAL, (120, 80)])
@pytest.mark.parametrize("worked_before", [False, True])
def test_a_network_that_fails_on_everything_blames_no_photo(
    empty, root, tmp_path, monkeypatch, crashes, worked_before
):
    models.prepare("subject")
    monkeypatch.setattr(pool, "worker_count", lambda: 1)
    album(root, worked_before)
    empty.update()
    album(root, 2)
    faulty_worker.install(monkeypatch, tmp_path / "log", crashes=crashes)
    assert "Cannot compute the 'subject'" in empty.update().missing["subject"]
    monkeypatch.setattr(pool, "COMMAND", REAL_WORKER)
    empty.update()
    assert empty.status().coverage == {"look": 2, "subject": 2}


def test_kills_and_ctrl_c():
    stress = Path(__file__).parents[4] / "benchmarks" / "stress.py"
    command = [sys.executable, stress, "--kills", "3", "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["same_result"]


@limits
def test_a_full_disk_loses_nothing(photos, root):
    before = ranking(photos, root / "a/000.jpg")
    added = album(root / "c", 6, first_seed=20)
    full = """
import resource, sys
from morelike.core import Collection, MorelikeError
def fill_disk(progress):
    if progress.stage == "look" and progress.done:
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
try:
    Collection.open(sys.argv[1]).update(["look"], progress=fill_disk)
except MorelikeError as error:
    print(error, len(Collection.open(sys.argv[1]).paths()))
"""
    said = python(full, root).stdout
    assert said.startswith("Cannot write the index") and said.endswith(" 8\n")
    assert ranking(photos, root / "a/000.jpg") == before
    assert photos.update(["look"]).decoded == 6
    assert all(photos.thumbnail(path).size == (120, 80) for path in added)


def test_one_writes_while_both_read_and_marks_are_saved(photos, root):
    liked, version = photos.photo(root / "a/000.jpg"), photos.version
    with writing(photos.index_folder) as writer, Collection.open(root) as window:
        writer.db.execute("UPDATE files SET gone = ? WHERE name = ?", (time.time(), b"001.jpg"))
        with pytest.raises(Busy):
            window.update(["look"])
        assert len(window.search([liked])) == 7
        window.work.save("meanwhile", Search(like=(liked,)))
        writer.commit()
        assert len(window.search([liked])) == 6
    assert photos.version != version
    assert list(photos.work.saved()) == ["meanwhile"]


def test_a_missing_model_is_reported_or_raised(photos, tmp_path, monkeypatch):
    def offline(*_):
        raise ModelUnavailable("no network")

    monkeypatch.setattr(models, "model_folder", lambda name: tmp_path / "models" / name)
    monkeypatch.setattr(models, "prepare", offline)
    assert "88 MB" in photos.update(download=False).missing["subject"]
    assert photos.update().missing == {"subject": "no network"}
    with pytest.raises(ModelUnavailable):
        photos.update(["words"])
    assert photos.features == ("look", "subject")
    with pytest.raises(MorelikeError, match="Unknown feature set"):
        photos.update(["smell"])


def test_networks_use_the_time_spent_waiting_for_a_slow_disk(photos, root, monkeypatch):
    models.prepare("subject")
    photo(root / "slow.jpg", 20)
    fingerprint = read_files.fingerprint

    def slow(path):
        deadline = time.monotonic() + 60
        while photos.status().coverage["subject"] < 8 and time.monotonic() < deadline:
            time.sleep(0.05)
        covered.append(photos.status().coverage["subject"])
        return fingerprint(path)

    covered = []
    monkeypatch.setattr(read_files, "fingerprint", slow)
    monkeypatch.setattr(update, "IDLE_BEFORE_NETWORKS", 0)
    photos.update()
    assert covered == [8]
    assert photos.status().coverage == {"look": 9, "subject": 9}


def test_indexing_and_searching_make_no_network_call(root, tmp_path):
    models.prepare("subject")
    album(root, 3)
    (tmp_path / "sitecustomize.py").write_text(f"""
import sys
def note(text):
    with open({str(tmp_path / "calls")!r}, "a") as calls:
        print(text, file=calls)
note("started")
CALLS = ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto")
sys.addaudithook(lambda event, _: note(event) if event in CALLS else None)
""")
    script = """
import sys
from morelike.core import Collection
photos = Collection.open(sys.argv[1])
photos.update()
print(photos.status().coverage, len(photos.search([sys.argv[2]])))
"""
    outside = photo(tmp_path / "outside.jpg", 9)
    done = python(script, root, outside, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.stdout == "{'look': 3, 'subject': 3} 3\n", done.stderr
    calls = (tmp_path / "calls").read_text().split()
    assert set(calls) == {"started"} and len(calls) > 1  # the workers were watched too


@not_on_windows("has no permission bits")
def test_only_the_owner_can_read_an_index(photos):
    for path in [photos.index_folder, *photos.index_folder.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_forgetting_removes_everything(photos, root, home):
    photos.work.save("beach", Search(like=(photos.photo(root / "a/000.jpg"),)))
    assert photos.work.at_stake()
    photos.forget()
    assert Collection.recent() == []
    for use in (photos.update, photos.paths):
        with pytest.raises(MorelikeError, match="forgotten"):
            use()
    assert not photos.index_folder.exists()
    assert len(list(root.rglob("*.jpg"))) == 8
