def test_presenting_a_tab_keeps_the_page_of_the_hidden_photos(browsing):
    browsing.click_tile(0, "more")
    browsing.press("Shift+F9")
    size, page = browsing.grid.size(), browsing.current.visible
    browsing.press("Alt+5")
    browsing.click("Mark page")
    browsing.click("Refine")
    browsing.press("Alt+3")
    browsing.click("←")
    assert (browsing.grid.size(), browsing.current.visible) == (size, page)
    browsing.press("Shift+F9")
    assert browsing.grid.width() < size.width()
