"""Explore's starts, Dates' headings and scrubber, the search field, and a photo's surroundings."""

from datetime import datetime, timedelta

from driver import LEFT
from photo_files import xmp
from pictures import photo
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest


def folders(names):
    return {name.partition("/")[0] for name in names}


def test_explore_starts_searches_from_a_group_or_a_colour(browsing):
    user, strip = browsing, browsing.window.photo_area.starts
    user.click_tile(0, grid=strip.grid)
    assert user.view == "Results"
    assert len(folders(each.relative for each in user.search.like)) == 1
    user.press("Ctrl+N")
    QTest.mouseClick(strip.swatches["blue"], LEFT)
    user.settle()
    assert folders(user.names(8)) == {"blue"}


def test_dates_has_a_heading_for_each_day_and_a_scrubber(browsing):
    user, scrubber = browsing, browsing.window.photo_area.scrubber
    user.press("Ctrl+2")
    assert user.grid.sections.title(0) == "Monday 5 December 2022"
    years = {text: y for y, text in scrubber.labels().items() if text.isdigit()}
    assert list(years) == ["2022", "2021", "2020"]
    QTest.mouseClick(scrubber, LEFT, pos=QPoint(9, years["2020"] + 12))
    user.settle()
    assert user.current.visible_photos()[0].taken.year == 2020


def test_a_photo_leads_to_its_day_and_its_folder_and_back(browsing, pictures):
    user = browsing
    photo(pictures / "same day.jpg", 999, taken=datetime(2021, 3, 5, 8))
    user.press("Ctrl+R", "F5")
    user.click_tile(user.names().index("green/02.jpg"))
    user.press("D")
    assert (user.title, user.names()) == ("Friday 5 March 2021", ["green/02.jpg", "same day.jpg"])
    user.press("Esc")
    assert (user.view, user.current.photo.relative) == ("Explore", "green/02.jpg")
    user.press("Space", "G")
    assert (user.view, folders(user.names())) == ("Folders", {"green"})
    assert user.current.photo.relative == "green/02.jpg"


def test_the_field_finds_by_name_and_date_and_else_offers_the_model(browsing, pictures):
    user = browsing
    for text, first, count in [
        ("GRE", "Folder: green  ·  12 photos", 12),
        ("2022", "2022  ·  12 photos", 12),
        ("march 2020", "March 2020  ·  1 photo", 1),
        ("red 2020", "Folder: red, 2020  ·  12 photos", 12),
        ("07.j", "“07.j” in the file’s name  ·  3 photos", 3),
    ]:
        assert user.look_up(text)[0] == first
        user.press("Return")
        assert (len(user.photos()), user.dialog) == (count, None)
    assert user.look_up("may") == [f"May {year}  ·  1 photo" for year in (2022, 2021, 2020)]
    user.press("Down", "Return")
    assert user.names() == ["green/04.jpg"]
    assert user.look_up("a dog") == ["Photos that show “a dog”"]
    user.press("Return")
    assert "Download: 813 MB" in user.text()


def test_ratings_filter(browsing, pictures):
    for name, stars in (("red/00.jpg", 2), ("red/01.jpg", 4)):
        (pictures / f"{name}.xmp").write_bytes(xmp(xmp_Rating=stars))
    browsing.press("Ctrl+R", "Ctrl+L")
    browsing.window.toolbar.filters.rating.activated.emit(3)
    browsing.click("Done")
    assert browsing.names() == ["red/01.jpg"]


def test_a_burst_is_one_tile(browsing, pictures):
    for frame in range(4):
        taken = datetime(2024, 1, 1, 9, 30, 10) + timedelta(seconds=frame)
        photo(pictures / f"burst {frame}.jpg", 777, (120 + frame, 80), taken=taken, camera="Fast")
    browsing.press("Ctrl+R", "Ctrl+2", "Right")
    assert len(browsing.photos()) == 37
    browsing.press("S")
    assert sorted(browsing.names()) == [f"burst {frame}.jpg" for frame in range(4)]


def test_the_first_run_shows_one_message_at_a_time(user):
    user.launch(demo=True)
    banners = user.window.services.banners
    user.wait(lambda: len(banners.shown) == 2)
    assert "download" not in user.text(banners)
    user.click("Got it")
    assert "download" in user.text(banners)


def test_all_the_examples_are_a_click_away(browsing):
    user = browsing
    user.press("Right", *["Shift+Right"] * 9, "L")
    user.click("Show all 10")
    assert set(user.photos()) == set(user.search.like)
    user.press("Right", "L", "Esc")
    assert (len(user.search.like), user.view) == (9, "Explore")
