"""The demo collection: crops whose subject and treatment cut across each other."""

import shutil
import tomllib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Literal

from ..library.home import home_folder
from ..library.store.catalogue import writing_errors

if TYPE_CHECKING:
    from ..collection import Collection


def open_demo(
    progress: Callable[[int, int], object] | None = None, *, folder: Path | None = None
) -> "Collection":
    """Make the photos on first use, reporting how many of how many. The caller runs `update`.

    `folder` is one of the demo's own, to keep to.
    """
    from ..collection import Collection

    with writing_errors(_home()):
        _make_photos(progress)
    whole = Collection.open(demo_folder(), private_home=_home() / "index")
    if folder in (None, demo_folder()):
        return whole
    whole.close()
    return Collection.open(folder, private_home=_home() / "index")


def demo_folder() -> Path:
    return _home() / "Demo"


def is_in_demo(folder: Path) -> bool:
    return folder.is_relative_to(demo_folder())


def is_demo(collection: "Collection") -> bool:
    return collection.index_folder.is_relative_to(_home())


def demo_labels(collection: "Collection", kind: Literal["subject", "treatment"]) -> dict[Path, str]:
    return {
        path: path.parent.name if kind == "subject" else path.stem.rpartition(" ")[0]
        for path in collection.paths()
    }


def demo_description() -> str:
    subjects, treatments = _recipe()["subjects"], _recipe()["treatments"]
    credits = "\n".join(subject["credit"] for subject in subjects.values())
    return (
        f"The demo holds {_count()} crops of {len(subjects)} photographs that come with "
        f"scikit-image, each in {len(treatments)} treatments: {', '.join(treatments)}. Start from "
        "one photo, then like either its subject or its treatment, and the results follow your "
        f"marks.\n\nThe photographs:\n{credits}"
    )


@cache
def _recipe() -> dict[str, Any]:
    return tomllib.loads(files("morelike.resources").joinpath("demo.toml").read_text("utf-8"))


def _count() -> int:
    return len(_recipe()["subjects"]) * len(_recipe()["treatments"]) * _recipe()["crops"]


def _home() -> Path:
    return home_folder() / "demo"


def _make_photos(progress: Callable[[int, int], object] | None) -> None:
    from filelock import FileLock

    home_folder().mkdir(0o700, parents=True, exist_ok=True)
    _home().mkdir(exist_ok=True)
    made = _home() / f"recipe-{_recipe()['version']}"
    with FileLock(_home() / ".lock"):
        if made.exists() and len(list(demo_folder().glob("*/*.jpg"))) == _count():
            return
        made.unlink(missing_ok=True)
        shutil.rmtree(demo_folder(), ignore_errors=True)
        done = 0
        with ThreadPoolExecutor(4) as threads:  # Pillow works without the GIL
            for count in threads.map(partial(_make_subject, demo_folder()), _recipe()["subjects"]):
                done += count
                if progress:
                    progress(done, _count())
        made.touch()


def _make_subject(photos: Path, name: str) -> int:
    from .pictures import crop, source_picture, treated

    subject, folder = _recipe()["subjects"][name], photos / name
    folder.mkdir(parents=True, exist_ok=True)
    source, random, count = source_picture(subject), Random(name), 0
    for label, treatment in _recipe()["treatments"].items():
        whole = treated(source, treatment)
        for number in range(1, _recipe()["crops"] + 1):
            crop(whole, subject, count, random).save(folder / f"{label} {number}.jpg", quality=90)
            count += 1
    return count
