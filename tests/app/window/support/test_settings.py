import shutil

import pytest

from morelike.app.window.support.settings import DEFAULTS, Settings

# As version 0.1.0 wrote it.
RELEASED = """{
  "version": 1,
  "theme": "dark",
  "tile_size": 220,
  "whole_photos": true,
  "geometry": "AdnQywADAAAAAAAA+/8=",
  "last_collection": "Trip, 2024-0123",
  "declined_subject": false
}"""


def values(folder):
    settings = Settings(folder)
    return {name: settings[name] for name in DEFAULTS}


def test_the_released_settings_are_taken_over_once(qapp, tmp_path):
    (tmp_path / "window.json").write_text(RELEASED)
    settings = Settings(tmp_path)
    settings["theme"] = "light"
    settings.sync()
    # Qt keeps what it has read of a file, so a copy shows what is really on disk.
    assert values(shutil.copytree(tmp_path, tmp_path / "copy")) == {
        "theme": "light",
        "tile_size": 220,
        "questions": True,
        "copies_with_keywords": False,
        "viewer_info": False,
        "geometry": "AdnQywADAAAAAAAA+/8=",
        "last_collection": "Trip, 2024-0123",
        "declined_subject": False,
    }


@pytest.mark.parametrize("text", ["", "[]", '{"version": 1, "tile_size": "large"}', RELEASED[:40]])
def test_damaged_released_settings_give_the_defaults(qapp, tmp_path, text):
    (tmp_path / "window.json").write_text(text)
    assert values(tmp_path) == DEFAULTS
