import pytest
from driver import TINTS
from pictures import photo

from morelike.features.networks import models


def test_the_download_is_asked_about_once_and_stays_in_the_menu(browsing):
    user = browsing
    assert "colour and texture only" in user.toast
    user.restart()
    assert not user.window.services.banners.shown
    user.trigger("add_subject")
    assert "88 MB" in user.text()


def test_without_a_network_the_window_says_what_is_missing_and_works(
    browsing, tmp_path, monkeypatch
):
    user = browsing
    for name in ("MORELIKE_CACHE", "HF_HOME", "HF_HUB_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / "cache"))
    user.trigger("add_subject")
    user.click("Download")
    assert "Searches go without “Recognise subjects”" in user.text(user.window.services.banners)
    user.click("I have the files")
    user.choose(tmp_path)
    assert "model.safetensors" in user.text(user.window.services.banners)
    user.press("Right", "M")
    assert len(user.photos()) == 35


def test_typing_words_offers_the_model_with_its_size_and_time_first(browsing):
    user = browsing
    user.press("Ctrl+F")
    user.type("lush mull")  # Each of these letters is a command among the photos.
    user.press("Return")
    for promise in ("Better results, and search by words", "813 MB", "a minute for 36 photos"):
        assert promise in user.text()
    user.click("Cancel")
    assert user.search.is_empty


@pytest.mark.parametrize("moved_on", [False, True])
def test_a_match_on_subject_awaits_its_model_unless_the_user_moves_on(
    subject_model, browsing, monkeypatch, moved_on
):
    user, others = browsing, models.model_folder
    user.press("Right", "M")
    shown = user.photos()
    user.trigger("match_subject")
    monkeypatch.setattr(
        models, "model_folder", lambda n: subject_model if n == "subject" else others(n)
    )
    user.dialog.accept()
    if moved_on:
        user.current.pick(3)
        user.wait(lambda: "is ready" in user.toast)
        user.settle()
        assert (user.search.features, user.photos()) == (None, shown)
    else:
        user.wait(lambda: "Match: subject" in user.text())
        user.settle()
        assert set(user.window.session.results.explanation.family_weights) == {"object", "scene"}


@pytest.fixture(scope="session")
def subject_model():
    models.prepare("subject")
    return models.model_folder("subject")


@pytest.mark.words
def test_a_phrase_awaits_its_model_stays_in_the_query_and_can_be_unliked(
    words_model, user, tmp_path, monkeypatch
):
    others = models.model_folder
    monkeypatch.setattr(
        models, "model_folder", lambda n: words_model if n == "words" else others(n)
    )
    for seed, (name, tint) in enumerate([*TINTS.items()] * 2):
        photo(tmp_path / "Few" / f"{name} {seed}.jpg", seed, tint=tint)
    user.launch(tmp_path / "Few")
    user.press("Ctrl+F")
    user.type("green colour")
    user.press("Return")
    user.click("Turn on")
    user.wait(lambda: user.view == "Results")
    user.settle()
    assert "Show the latest" not in user.text()
    assert user.names(1)[0].startswith("green")
    user.press("Right", "L", "Return", "Ctrl+F")
    user.type("-red")
    user.press("Return")
    assert (user.search.text, user.search.unlike_text) == (("green colour",), ("red",))
    assert user.names()[-1].startswith("red")
    user.click("Move to the other side", within=user.window.sidebar.liked)
    assert set(user.search.unlike_text) == {"green colour", "red"}


@pytest.fixture(scope="session")
def words_model():
    models.prepare("words")
    return models.model_folder("words")
