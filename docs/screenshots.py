"""Makes the pictures of the README and the guide, from the demo, in a temporary home.

QT_QPA_PLATFORM=offscreen python docs/screenshots.py
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driver import Driver

IMAGES = Path(__file__).parent / "images"


def shoot(user: Driver, name: str) -> None:
    user.settle()
    user.window.services.toast.hide()
    user.window.grab().save(str(IMAGES / f"{name}.jpg"), quality=76)


def main() -> None:
    user = Driver()
    user.launch(demo=True)
    user.wait(lambda: len(user.current.tiles) and not user.window.navigation.outdated)
    user.window.services.banners.clear()
    shoot(user, "guide-explore")

    for subject in ("astronaut", "cat", "coffee", "photographer", "rocket"):
        user.click_tile(user.names().index(f"{subject}/warm 2.jpg"), "like")
    user.press("Return")
    unwanted = [rank for rank, p in enumerate(user.photos()) if not p.path.name.startswith("warm")]
    for rank in unwanted[:9:3]:
        user.click_tile(rank, "unlike")
    user.press("Return")
    user.click_tile(8, "like")
    QTest.mouseMove(user.grid.viewport(), user.grid.tile_rect(9).center())
    user.trigger("theme_dark")
    shoot(user, "demo")

    user.trigger("theme_light")
    user.press("Ctrl+6")
    user.window.photo_area.header.count.setValue(6)
    shoot(user, "guide-found")

    user.press("Ctrl+1")
    user.click_tile(user.names().index("astronaut/warm 1.jpg"))
    user.press("Space")
    user.window.current.set_box(QRectF(0.77, 0.03, 0.21, 0.66))
    user.trigger("theme_dark")
    shoot(user, "guide-part")
    user.quit()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    application = QApplication([])
    with tempfile.TemporaryDirectory(prefix="morelike-") as home:
        os.environ["MORELIKE_HOME"] = home
        main()
