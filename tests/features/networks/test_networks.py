"""The expected values come from `transformers`, run on `picture(1, (200, 200))`."""

import shutil
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import picture
from safetensors.numpy import load_file

from morelike.features.errors import ModelUnavailable
from morelike.features.networks import architectures, build, models, runtime, subject, words
from morelike.features.networks.graph import whole_weights

PICTURE = picture(1, (200, 200))


def cosine(a, b):
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


def makers_file(name):
    return build.source_files(models.model_of(name), None, build.ByteCount())["model.safetensors"]


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path / "cache"))


def test_dinov2_gives_the_makers_values():
    graph = architectures.dinov2_graph(load_file(makers_file("subject")), quantised=False)
    tokens = subject.tokens(PICTURE, runtime.open_session(graph), 11, 11)
    patches, whole = tokens[:2]
    assert whole[:6] == pytest.approx([1.0628, 2.1155, -1.3328, -3.3624, -2.2953, 0.1714], abs=2e-3)
    assert patches[:6] == pytest.approx([0.1681, 5.5586, 1.0188, 0.7761, -0.583, -4.5708], abs=2e-3)

    models.prepare("subject")
    patches, whole = subject.tokens(PICTURE, runtime.open_session(graph), 14, 14)[:2]
    stored = subject.subject_codes(PICTURE) - np.float32(runtime.ZERO_CODE)
    reach = subject.REACH * np.sqrt(np.mean(patches**2))
    assert cosine(stored[:384], whole) > 0.98
    assert cosine(stored[384:768], patches.clip(-reach, reach)) > 0.98


@pytest.mark.words
def test_siglip_gives_the_makers_values():
    weights = load_file(makers_file("words"))
    graph = architectures.siglip_image_graph(weights, quantised=False)
    vector = words.window_vectors(PICTURE, runtime.open_session(graph), [(0, 0, 1, 1)])[0]
    assert vector[:6] == pytest.approx([0.1078, -0.0964, 0.2504, 0.1919, 0.1677, -0.1112], abs=2e-3)

    models.prepare("words")
    assert cosine(words.image_codes(PICTURE)[:768] - np.float32(runtime.ZERO_CODE), vector) > 0.98
    expected = [-0.0169, 0.0076, -0.0115, -0.0663, 0.0272, -0.026]
    graph = architectures.siglip_text_graph(weights, quantised=False)
    vector = words.text_vector("A red  bus!", runtime.open_session(graph))
    assert vector[:6] == pytest.approx(expected, abs=2e-4)
    assert cosine(words.phrase_vector("a red bus"), vector) > 0.99
    for odd in ("?!", "very " * 200, "caf\udce9 日本"):
        assert np.linalg.norm(words.phrase_vector(odd)) == pytest.approx(1)


@given(st.integers(0, 2**32 - 1))
def test_rounded_weights_cannot_saturate_a_processor_without_vnni(seed):
    weight = np.random.default_rng(seed).standard_t(3, (50, 64)).astype(np.float32)
    steps, scale = whole_weights(weight)
    assert (np.abs(steps * scale - weight.T) <= 0.501 * scale).all()
    for signed in (np.maximum(steps.astype(int), 0), np.maximum(-steps.astype(int), 0)):
        assert 255 * (signed[::2] + signed[1::2]).max() <= 32767


def test_direction_codes_ignore_length():
    vector = np.array([7.0, -1, 0, 0, 0, 0, 0, 0])  # its root mean square is 2.5
    for length in (1, 30):
        assert runtime.direction_codes(length * vector, 7)[:3].tolist() == [178, 121, 128]


def test_weights_can_come_from_a_folder(empty_cache, tmp_path, monkeypatch):
    shutil.copyfile(makers_file("subject"), tmp_path / "model.safetensors")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    steps = []
    assert models.prepare("subject", lambda *step: steps.append(step), folder=tmp_path)
    assert steps[-1] == (88_249_960, 88_249_960)
    assert subject.subject_codes(PICTURE).shape == (768 + 12 * (384 + 4),)


def test_other_weights_are_refused_and_left_alone(empty_cache, tmp_path):
    with pytest.raises(ModelUnavailable, match=r"has no model\.safetensors"):
        models.prepare("subject", folder=tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"something else")
    with pytest.raises(ModelUnavailable, match="is not the file from facebook/dinov2-small"):
        models.prepare("subject", folder=tmp_path)
    assert (tmp_path / "model.safetensors").exists()
    assert not models.is_ready("subject")


def test_without_a_network_the_error_says_so(empty_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    with pytest.raises(ModelUnavailable, match="check the network connection"):
        models.prepare("subject")


def test_preparing_can_be_cancelled(empty_cache):
    cancel = threading.Event()
    cancel.set()
    assert not models.prepare("subject", cancel=cancel)


@pytest.mark.parametrize("length", [0, 2, 100_000, -1])
def test_a_damaged_graph_is_built_again(tmp_path, monkeypatch, length):
    models.prepare("subject")
    whole = runtime.built_file("subject", subject.GRAPH).read_bytes()
    expected = subject.subject_codes(PICTURE)
    monkeypatch.setenv("MORELIKE_CACHE", str(tmp_path))
    models.model_folder("subject").mkdir(parents=True)
    (models.model_folder("subject") / subject.GRAPH).write_bytes(whole[:length])
    assert np.array_equal(subject.subject_codes(PICTURE), expected)


def test_a_whole_graph_is_kept_when_the_runtime_fails(tmp_path, monkeypatch):
    def out_of_memory(_):
        raise MemoryError

    models.prepare("subject")
    shutil.copytree(models.model_folder("subject"), tmp_path / "subject")
    monkeypatch.setattr(runtime, "open_session", out_of_memory)
    with pytest.raises(MemoryError):
        runtime._session("subject", tmp_path / "subject" / subject.GRAPH)
    assert (tmp_path / "subject" / subject.GRAPH).exists()


def test_a_cut_off_vocabulary_is_never_used(empty_cache, monkeypatch):
    monkeypatch.setattr(models, "has_weights", lambda _: False)
    models.model_folder("words").mkdir(parents=True)
    (models.model_folder("words") / words.VOCABULARY).touch()
    with pytest.raises(ModelUnavailable, match="downloads it"):
        runtime.copied_file("words", words.VOCABULARY)
    assert not models.is_built("words")
