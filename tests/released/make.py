"""Makes `0.1.0.zip`. Run it with that release installed: python make.py NEW_FOLDER

The index records where NEW_FOLDER was. The pictures are the demo's; `resources/demo.toml` has
their credits.
"""

import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

from PIL import Image

from morelike.core import Collection, Filter, Picture
from morelike.core.demo import demo_folder, open_demo
from morelike.core.evaluation import export_search
from morelike.core.work import Search


def make(base):
    os.environ["MORELIKE_HOME"] = str(base / "home")
    open_demo().close()
    for root, subject in (("Pictures", "cat"), ("Pictures", "coffee"), ("Drive", "coins")):
        (base / root / subject).mkdir(parents=True)
        for name in ("warm 1.jpg", "warm 2.jpg", "cold 1.jpg", "cold 2.jpg"):
            picture = Image.open(demo_folder() / subject / name)
            picture.thumbnail((128, 128))
            picture.save(base / root / subject / name)
    (base / "Pictures/broken.jpg").write_text("not a photo")
    shutil.rmtree(base / "home/demo")

    with Collection.open(base / "Pictures", base / "Drive") as photos:
        photos.update(["subject"])
        cat, coffee, coins = (
            photos.photo(base / folder / "warm 1.jpg")
            for folder in ("Pictures/cat", "Pictures/coffee", "Drive/coins")
        )
        crop = Picture.read(cat.path, box=(0.2, 0.2, 0.8, 0.8), name="Part of warm 1.jpg")
        shutil.rmtree(base / "Drive")
        photos.update()

        where = Filter(folder=base / "Pictures/cat")
        cats = Search(like=[cat, crop], unlike=[coins], keep=0.5, where=where, cutoff=2, round=2)
        rounds = [Search(like=[coins], round=1), Search(like=[coins], unlike=[coffee], round=1)]
        photos.work.save("Cats", cats)
        photos.work.save_current(rounds)
        photos.work.remember(Search(like=[coffee], method="prasad"))
        studies = import_module("morelike.core.work.studies").Studies(photos)
        studies.create("Trial", ["auto", "prasad:keep=0.2"], depth=3)
        studies.add_query("Trial", "coins", rounds[0])
        for case in studies.cases(studies.load("Trial")):
            studies.judge(case, "coins" in case.photo.relative)
        export_search(photos, [cats], base / "cats.json")

    shutil.make_archive(str(Path(__file__).with_name("0.1.0")), "zip", base)


if __name__ == "__main__":
    make(Path(sys.argv[1]))
