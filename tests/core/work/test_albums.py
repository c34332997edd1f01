import shutil

import pytest
from indexes import fill, stored_bytes
from pictures import album, photo

from morelike.app.cli import main
from morelike.core import Collection, Filter, MorelikeError
from morelike.core.work import Search


@pytest.fixture
def photos(tmp_path):
    """With the album Trip, of the three photos on the drive."""
    album(tmp_path / "Home", 5), album(tmp_path / "Drive/secret trip", 3, first_seed=100)
    with Collection.open(tmp_path / "Home", tmp_path / "Drive") as collection:
        collection.update(["look"])
        on_drive = collection.browse(Filter(tmp_path / "Drive"))
        collection.work.albums.add("Trip", [hit.photo for hit in on_drive])
        yield collection


def names(collection, name="Trip"):
    return sorted(each.path.name for each in collection.work.albums.photos(name))


def test_photos_are_followed_through_moves_edits_and_a_rebuild(photos, tmp_path):
    trip = tmp_path / "Drive/secret trip"
    (trip / "100.jpg").rename(tmp_path / "Home/moved.jpg")
    photo(trip / "101.jpg", 555)
    photos.update(["look"])
    assert names(photos) == ["101.jpg", "102.jpg", "moved.jpg"]
    (trip / "101.jpg").rename(trip / "edited.jpg")
    (photos.index_folder / "catalogue.sqlite").unlink()
    photos.update(["look"])
    assert names(photos) == ["102.jpg", "edited.jpg", "moved.jpg"]


def test_offline_photos_stay_and_deleted_ones_rejoin(photos, tmp_path):
    (tmp_path / "Drive").rename(tmp_path / "Unplugged")
    photos.update(["look"])
    assert [each.offline for each in photos.work.albums.photos("Trip")] == [True] * 3
    (tmp_path / "Unplugged").rename(tmp_path / "Drive")
    away = (tmp_path / "Drive/secret trip/100.jpg").rename(tmp_path / "100.jpg")
    photos.update(["look"])
    trip = photos.work.albums.get("Trip")
    assert (trip.count, trip.missing) == (2, 1)
    shutil.copy(away, tmp_path / "Home")
    photos.update(["look"])
    assert names(photos) == ["100.jpg", "101.jpg", "102.jpg"]


def test_removing_a_root_names_and_erases_its_photos_only(photos, tmp_path):
    photos.work.albums.add("Trip", [photos.photo(tmp_path / "Home/000.jpg")])
    assert photos.work.lost_with(tmp_path / "Drive") == ["3 photos in the album “Trip”"]
    photos.remove_root(tmp_path / "Drive")
    assert names(photos) == ["000.jpg"]
    assert b"secret trip" not in stored_bytes(photos)


def test_a_merge_keeps_both_albums_of_one_name(photos, tmp_path):
    (other,) = album(tmp_path / "Phone", 1, first_seed=200)
    with Collection.open(tmp_path / "Phone") as phone:
        phone.update(["look"])
        phone.work.albums.add("Trip", [phone.photo(other)])
    photos.add_root(tmp_path / "Phone")
    assert (len(names(photos)), names(photos, "Trip (Phone)")) == (3, ["200.jpg"])


def test_a_saved_searchs_likes_belong_and_its_unlikes_do_not(photos, tmp_path):
    albums, home = photos.work.albums, photos.photo(tmp_path / "Home/000.jpg")
    member = photos.photo(tmp_path / "Drive/secret trip/100.jpg")
    photos.work.save("Trip", Search([home], [member]))
    assert names(photos) == ["000.jpg", "101.jpg", "102.jpg"]
    albums.add("Trip", [member])
    albums.remove("Trip", [home])
    assert names(photos) == ["100.jpg", "101.jpg", "102.jpg"]


def test_a_filter_keeps_within_or_outside_it_copies_included(photos, tmp_path):
    shutil.copy(tmp_path / "Drive/secret trip/100.jpg", tmp_path / "Home/copy.jpg")
    photos.update(["look"])
    like = tmp_path / "Home/000.jpg"
    inside, outside = (Filter(album="Trip"), Filter(not_album="Trip"))
    assert [len(photos.search(like, where=where)) for where in (inside, outside)] == [4, 4]
    with pytest.raises(MorelikeError, match='no album called "Tirp"'):
        photos.browse(Filter(album="Tirp"))


def test_a_large_album_keeps_no_thumbnails(tmp_path):
    (tmp_path / "Large").mkdir()
    with Collection.open(tmp_path / "Large") as large:
        fill(large, {f"{number}.jpg": {} for number in range(3000)})
        large.work.albums.add("All", [hit.photo for hit in large.browse()])
        assert large.work.albums.get("All").count == len(large.browse(Filter(album="All"))) == 3000
        assert (large.index_folder / "work.sqlite").stat().st_size < 300 * 3000


def test_the_command_line_lists_and_changes_albums(photos, tmp_path, capsys):
    def run(*words):
        code = main(["albums", str(tmp_path / "Home"), *map(str, words)])
        return code, *capsys.readouterr()

    assert run("Best", "--add", "000.jpg", "--add", tmp_path / "Home/001.jpg")[0] == 0
    assert run("Best", "--remove", "000.jpg", "--add", "none.jpg")[0] == 1
    assert run()[1] == "2\tBest\n3\tTrip\n"
    run("Best", "--remove", "000.jpg")
    assert run("Best")[1] == f"{tmp_path / 'Home/001.jpg'}\n"
    assert main(["search", str(tmp_path / "Home"), "--saved", "Trip", "--album", "Best"]) == 0
    assert capsys.readouterr().out == f"{tmp_path / 'Home/001.jpg'}\n"


def test_a_copy_that_stays_takes_the_place_of_one_that_goes(photos, tmp_path):
    going = photos.photo(tmp_path / "Drive/secret trip/100.jpg")
    heir = next(photos.photo(path) for path in photos.paths() if path.parent.name == "Home")
    photos.work.albums.pass_on({going: heir})
    going.path.unlink()
    photos.update(["look"])
    assert set(names(photos)) == {heir.path.name, "101.jpg", "102.jpg"}
    assert photos.work.albums.get("Trip").missing == 0
