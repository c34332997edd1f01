import json
import os
import signal
import stat
import subprocess
import sys
import threading
import time
from pathlib import Path

import faulty_worker
import psutil
import pytest
from indexes import ranking
from pictures import album, photo

from morelike.core import Busy, Collection, ModelUnavailable, MorelikeError
from morelike.core.library.indexing import pool, read_files, update
from morelike.core.library.store.writer import writing
from morelike.core.work import Search
from morelike.features.networks import models

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits or permissions")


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


def test_cancel_keeps_finished_work_and_the_next_update_resumes(empty, root):
    album(root, 40)
    cancel, stages = threading.Event(), []

    def progress(step):
        stages.append(step.stage)
        if step.stage == "look" and step.done:
            assert step.total == 40
            cancel.set()

    first = empty.update(["look"], progress=progress, cancel=cancel)
    assert first.cancelled
    assert 0 < first.decoded == empty.status().photos < 40
    assert (stages[0], stages[-1]) == ("scan", "look")
    assert empty.update(["look"]).decoded == 40 - first.decoded


def test_ctrl_c_keeps_the_batch_in_hand(empty, root):
    album(root, 60)
    done = []

    def progress(step):
        if step.stage == "look" and step.done and not done:
            done.append(step.done)
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        empty.update(["look"], progress=progress)
    assert done[0] <= empty.status().photos < 60


def test_close_stops_an_update_on_another_thread(empty, root):
    album(root, 30)
    started, reports = threading.Event(), []

    def progress(step):
        if step.stage == "look":
            started.set()

    thread = threading.Thread(
        target=lambda: reports.append(empty.update(["look"], progress=progress))
    )
    thread.start()
    assert started.wait(30)
    empty.close()
    thread.join()
    assert reports[0].cancelled


def test_kills_and_ctrl_c():
    stress = Path(__file__).parents[4] / "benchmarks" / "stress.py"
    command = [sys.executable, stress, "--kills", "3", "--seed", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["same_result"]


@posix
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


def test_a_missing_model_is_reported_or_raised(photos, monkeypatch):
    def offline(*_):
        raise ModelUnavailable("no network")

    monkeypatch.setattr(models, "is_ready", lambda name: name == "look")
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


@posix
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
