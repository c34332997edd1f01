"""A small labelled collection: three folders of tinted photos, close enough to be confused."""

from contextlib import contextmanager

from pictures import album

from morelike.core import Collection

TINTS = {"amber": (150, 130, 110), "moss": (128, 142, 114), "sea blue": (116, 130, 140)}


def labelled_folder(folder, each=12):
    for group, (name, tint) in enumerate(TINTS.items()):
        album(folder / name, each, 100 * group, tint=tint)
    return folder


@contextmanager
def indexed(folder, home=None):
    with Collection.open(folder, private_home=home) as collection:
        collection.update(["look"])
        yield collection
