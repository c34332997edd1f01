import os

from systems import links

from morelike.core.library.indexing.walk import Walk


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def found(*roots, excluded=()):
    walk = Walk(dict(enumerate(roots)), excluded)
    return sorted(f"{f.path}/{entry[0]}".lstrip("/") for f in walk for entry in f.entries)


def test_clutter_and_our_own_data_are_skipped(root):
    wanted = ["Lib.photoslibrary/originals/0/x.heic", "dir.jpg/in.png", "x.JPG"]
    touch(root, *wanted, "notes.txt", "._x.JPG", ".git/x.jpg", "@eaDir/x.jpg", "ours/x.jpg")
    touch(root, "$RECYCLE.BIN/x.jpg", "Previews.lrdata/x.jpg", "Lib.photoslibrary/resources/x.jpg")
    assert found(root, excluded=[root / "ours"]) == wanted


def test_a_root_inside_another_is_listed_once(root):
    touch(root, "x.jpg", "inner/y.jpg")
    assert found(root, root / "inner") == ["x.jpg", "y.jpg"]


@links
def test_the_real_name_wins_over_links(root):
    touch(root, "z/x.jpg")
    (root / "a.jpg").symlink_to(root / "z/x.jpg")
    (root / "alias").symlink_to(root / "z")
    (root / "z/loop").symlink_to(root)
    (root / "z/self.jpg").symlink_to(root / "z/x.jpg")
    os.link(root / "z/x.jpg", root / "z/y.jpg")
    assert found(root) == ["z/x.jpg"]


@links
def test_links_to_the_outside_are_followed_once_and_never_upwards(root):
    outside = root.parent / "outside"
    touch(root.parent, "outside/x.jpg", "outside/y.jpg", "unrelated/z.jpg")
    for name in ("one", "two"):
        (root / name).symlink_to(outside)
        (root / f"{name}.jpg").symlink_to(outside / "x.jpg")
    (root / "up").symlink_to(root.parent)
    assert found(root) == ["one.jpg", "one/y.jpg"]


@links
def test_a_link_into_a_hidden_folder_stands_for_its_target(root):
    touch(root, ".git/annex/key.jpg")
    (root / "x.jpg").symlink_to(root / ".git/annex/key.jpg")
    assert found(root) == ["x.jpg"]
