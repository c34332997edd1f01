import shutil

import pytest
from pictures import album

from morelike.core import Collection


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    base = tmp_path_factory.mktemp("template").resolve()
    album(base / "photos" / "a", 4)
    album(base / "photos" / "b", 4, first_seed=4)
    with Collection.open(base / "photos", private_home=base / "home") as photos:
        photos.update(["look"])
    return base


@pytest.fixture
def root(tmp_path):
    (tmp_path / "photos").mkdir()
    return (tmp_path / "photos").resolve()


@pytest.fixture
def photos(template, root, home):
    """An indexed collection at `root`: a/000.jpg to a/003.jpg, and b/004.jpg to b/007.jpg."""
    shutil.copytree(template / "photos", root, dirs_exist_ok=True)
    shutil.copytree(template / "home", home)
    with Collection.open(template / "photos") as collection:
        collection.move_root(template / "photos", root)
        assert collection.update(["look"]).decoded == 0
        yield collection


@pytest.fixture
def empty(root):
    with Collection.open(root) as collection:
        yield collection
