import pytest
from labelled import indexed, labelled_folder

from morelike.core.evaluation import read_labels


@pytest.fixture(scope="package")
def collection(tmp_path_factory):
    """Shared between tests, which must leave it as it is."""
    folder = labelled_folder(tmp_path_factory.mktemp("labelled"), 30)
    with indexed(folder, tmp_path_factory.mktemp("home")) as collection:
        yield collection


@pytest.fixture
def labels(collection):
    return read_labels(collection)
