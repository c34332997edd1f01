"""Makes the pictures of the README and the guide, from the demo, in a temporary home.

QT_QPA_PLATFORM=offscreen python docs/screenshots.py
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from morelike.core.demo import demo_folder, demo_labels, open_demo

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from driver import Driver

IMAGES = Path(__file__).parent / "images"
CUP = (0.05, 0.33, 0.44, 0.82)


def shoot(user: Driver, name: str) -> None:
    user.settle()
    user.window.services.toast.hide()
    user.window.grab().save(str(IMAGES / f"{name}.jpg"), quality=76)


def main() -> None:
    with open_demo() as demo:
        demo.update(["look", "subject"])
        things = demo_labels(demo, "things")
    user = Driver()

    def answer_and_refine() -> None:
        for _ in range(12):
            user.press("Y" if "coffee" in things[user.asked().path] else "N")
        user.press("Return")

    user.launch(demo=True)
    user.click("Got it")
    shoot(user, "guide-explore")

    user.look_up("cold 14")
    user.press("Return")
    user.click_tile(user.names().index("lawn/cold 14.jpg"), "more")
    for _ in range(2):
        answer_and_refine()
    shoot(user, "guide-found")

    user.click("Make album")
    user.type("Coffee")
    user.press("Return")
    user.window.albums.open("Coffee")
    shoot(user, "guide-album")

    user.press("Ctrl+N")
    user.trigger("theme_dark")
    photo = user.window.session.collection.photo(demo_folder() / "lawn/cold 14.jpg")
    box = user.window.session.collection.boxed(photo, CUP)
    user.window.session.mark([(box, True)])
    user.settle()
    user.press("Return")
    answer_and_refine()
    shoot(user, "demo")
    user.click_tile(7)
    user.press("Space")
    shoot(user, "guide-part")
    user.quit()


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    application = QApplication([])
    with tempfile.TemporaryDirectory(prefix="morelike-") as home:
        os.environ["MORELIKE_HOME"] = home
        main()
