"""The demo collection: photos whose kind, things and look cut across each other."""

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
    from PIL import Image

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


def demo_labels(
    collection: "Collection", what: Literal["subject", "treatment", "things"]
) -> dict[Path, Any]:
    """A photo's subject is its folder. `things` gives lists: what it shows, large or small."""

    def label(path: Path) -> str | list[str]:
        subject, (treatment, _, number) = path.parent.name, path.stem.rpartition(" ")
        if what != "things":
            return subject if what == "subject" else treatment
        return (
            [subject] if subject in _subjects_as("thing") else _things(subject, treatment, number)
        )

    return {path: label(path) for path in collection.paths()}


def demo_description() -> str:
    subjects, treatments = _recipe()["subjects"], _recipe()["treatments"]
    credits = "\n".join(subject["credit"] for subject in subjects.values())
    return (
        f"The demo has {_count()} pictures: close-ups, and prints that lie on a few grounds, each "
        f"in {len(treatments)} treatments: {', '.join(treatments)}. Start from one, mark the same "
        "thing, look or ground, and the results follow your marks.\n\n"
        f"They are made from these photographs, which come with scikit-image:\n{credits}"
    )


def _subjects_as(role: str) -> list[str]:
    return [name for name, subject in _recipe()["subjects"].items() if subject.get(role)]


def _things(ground: str, treatment: str, number: str) -> list[str]:
    """The first few of a ground's pictures are bare."""
    if not number.isdecimal() or int(number) <= _recipe()["crops"]:
        return []
    random = Random(f"{ground} {treatment} {number}")
    return random.sample(_subjects_as("thing"), random.choice((1, 1, 2, 2, 2, 3)))


@cache
def _recipe() -> dict[str, Any]:
    return tomllib.loads(files("morelike.resources").joinpath("demo.toml").read_text("utf-8"))


def _count() -> int:
    recipe = _recipe()
    each = (
        len(recipe["subjects"]) * recipe["crops"] + len(_subjects_as("ground")) * recipe["scenes"]
    )
    return each * len(recipe["treatments"])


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
            subjects = _recipe()["subjects"]
            sources = dict(zip(subjects, threads.map(_source, subjects), strict=True))
            for count in threads.map(partial(_make_subject, demo_folder(), sources), subjects):
                done += count
                if progress:
                    progress(done, _count())
        made.touch()


def _source(name: str) -> "Image.Image":
    from .pictures import enlarged, source_picture

    return enlarged(source_picture(_recipe()["subjects"][name]))


def _make_subject(photos: Path, sources: "dict[str, Image.Image]", name: str) -> int:
    from .pictures import crop, treated
    from .scenes import with_prints

    subjects, folder = _recipe()["subjects"], photos / name
    folder.mkdir(parents=True, exist_ok=True)
    random, count = Random(name), 0
    each = _recipe()["crops"] + _recipe()["scenes"] * (name in _subjects_as("ground"))
    for label, treatment in _recipe()["treatments"].items():
        for number in range(1, each + 1):
            things = _things(name, label, str(number))
            picture = crop(sources[name], subjects[name], count, random, wide=bool(things))
            if prints := [crop(sources[t], subjects[t], number, random) for t in things]:
                picture = with_prints(picture, prints, random)
            treated(picture, treatment).save(folder / f"{label} {number}.jpg", quality=90)
            count += 1
    return count
