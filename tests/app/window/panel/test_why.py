from pictures import photo


def test_distances_are_given_only_for_photos_as_the_round_saw_them(browsing, pictures):
    user = browsing
    user.trigger("panel")
    nearest = user.window.panel_slot.panel.why.nearest
    user.click_tile(user.names().index("red/00.jpg"), "more")
    hit = next(hit for hit in user.window.session.results if hit.photo.relative == "red/01.jpg")
    photo(pictures / "new.jpg", 998)
    photo(pictures / "red/02.jpg", 999)
    user.press("Ctrl+R", "Ctrl+3")
    for name, expected in {
        "new.jpg": "new.jpg was indexed after this round",
        "red/02.jpg": "02.jpg was indexed after this round",
        "red/01.jpg": f"Distances: {hit.nearest[0][2]:.2f}",
    }.items():
        user.click_tile(user.names().index(name))
        assert expected in user.text(nearest)
