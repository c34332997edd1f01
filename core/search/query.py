"""Turns a caller's examples into feature codes, runs a round, and returns its hits."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ...features.errors import ModelUnavailable, MorelikeError
from ...features.networks.models import is_ready
from ...features.sets import SETS, Box, load_extractor
from ..disk import stamp
from ..library.errors import Damaged
from ..library.reading.index_view import IndexView
from ..library.reading.subset import Subset, subset_of
from ..methods import METHODS
from ..options import SearchOptions
from ..photos import Example, Photo, Picture
from ..text import counted
from ..values.columns import BoxCodes, Codes
from ..values.statistics import statistics
from .results import Results
from .round import run_round, sees_boxes_in_place, sets_needed

MOST_EXAMPLES = 5000
_REMEMBERED = 1024  # examples from outside: each round would otherwise decode them again


def run_search(
    view: IndexView,
    like: Iterable[Example] | Example,
    unlike: Iterable[Example] | Example,
    options: SearchOptions,
    stacked: bool,
    limit: int | None,
) -> Results:
    if limit is not None and limit < 0:
        raise MorelikeError(f"The limit must be 0 or more, not {limit}")
    given = [(each, True) for each in as_list(like)] + [(each, False) for each in as_list(unlike)]
    if len(given) > MOST_EXAMPLES:
        raise MorelikeError(f"A search takes at most {MOST_EXAMPLES:,} examples")
    if view.count and "look" not in view.snapshot.matrices:
        raise Damaged("feature matrix")
    marks = _without_repeats(given, identify(view, [example for example, _ in given]))
    sets = sets_needed(view.snapshot, options.method, options.features)
    in_place = sees_boxes_in_place(view.snapshot, options, sets)
    liked, unliked = (
        codes_of(view, [each for each, (_, mark) in marks.items() if mark is side], sets, in_place)
        for side in (True, False)
    )
    _check_phrases(view, options)
    usable, notices = _without_lacking_sets(view, options, sets, [*liked, *unliked])

    subset = subset_of(view, options.where, stacked)
    allowed, length, left_out = _without_examples(view, subset, marks, sets)
    ranking = run_round(view.snapshot, liked, unliked, usable, allowed)
    ranking.explanation.notices[:0] = notices
    if options.method == "auto" and not options.features:
        ranking.explanation.notices.extend(_coverage_notices(view))
    for name in sets:
        if view.snapshot.sets[name].is_own and (lacking := view.count - view.covered(name)):
            ranking.explanation.notices.append(f"'{name}' has no vector for {counted(lacking)}.")
    length = length if limit is None else min(length, limit)
    return Results(view, subset, ranking, length, left_out, list(marks.values()))


def as_list(examples: Iterable[Example] | Example) -> list[Example]:
    alone = isinstance(examples, str | os.PathLike | Photo | Picture)
    return [examples] if alone else list(examples)


def identify(view: IndexView, examples: Sequence[Example]) -> list[Photo | Picture]:
    """Each example as the photo that it is now or, if it is not in the collection, a picture."""
    paths = [each for each in examples if not isinstance(each, Photo | Picture)]
    at_paths = iter(view.photos_at(paths))
    identified: list[Photo | Picture] = []
    for each in examples:
        if isinstance(each, Picture):
            identified.append(each)
        elif not isinstance(each, Photo):
            identified.append(next(at_paths) or _outside(os.path.expanduser(each)))
        elif each.catalogue == view.epoch and view.holds(each.id):
            identified.append(each)
        else:
            identified.append(view.find(each.ref) or Picture(view.thumbnail(each), each.path.name))
    return identified


def codes_of(
    view: IndexView,
    examples: Sequence[Photo | Picture],
    sets: Sequence[str],
    boxes_in_place: bool = False,
) -> list[Codes]:
    """Each example's codes: stored, or else computed from its thumbnail.

    A set is absent where its recipe is another version's, its model is missing, or it failed.
    With `boxes_in_place`, a box is seen in its picture, and stands in for that photo as well.
    """
    boxes = {e.whole: e for e in examples if boxes_in_place and isinstance(e, Picture) and e.box}
    if boxes:
        photos = [each for each in examples if isinstance(each, Photo)]
        replaced = {e: boxes.get(view.thumbnail(e), e) for e in view.may_show(photos, boxes)}
        examples = [replaced.get(e, e) if isinstance(e, Photo) else e for e in examples]
    return [_codes(view, example, sets, boxes_in_place) for example in examples]


def _codes(view: IndexView, example: Photo | Picture, sets: Sequence[str], in_place: bool) -> Codes:
    is_photo = isinstance(example, Photo)
    row = view.files.row.item(example.id) if is_photo and view.holds(example.id) else None
    box = example.box if in_place and not is_photo else None
    codes = BoxCodes() if box else {}
    for name in sets:
        matrix = view.snapshot.matrices[name]
        if row is not None and row < matrix.count:
            if row not in matrix.failed:
                codes[name] = matrix.rows[row]
        elif matrix.feature_set.extractor and is_ready(name):
            jpeg = (
                view.thumbnail(example) if is_photo else example.whole if box else example.thumbnail
            )
            with suppress(ModelUnavailable):  # damaged, with no weights to build it from
                codes[name] = _extract(name, jpeg, box if matrix.feature_set.parts else None)
    return codes


def _check_phrases(view: IndexView, options: SearchOptions) -> None:
    stored = view.snapshot.sets.get("words")
    has_phrase = any(phrase.strip() for phrase in (*options.text, *options.unlike_text))
    if has_phrase and stored and stored.phrase_space != SETS["words"].phrase_space:
        raise MorelikeError(
            "Searching by words needs the 'words' features computed again: "
            "update the collection first"
        )


def _without_lacking_sets(
    view: IndexView, options: SearchOptions, sets: Sequence[str], examples: Sequence[Codes]
) -> tuple[SearchOptions, list[str]]:
    """The options without the sets that an example lacks, and a notice for each of those."""
    lacking = [name for name in sets if any(name not in codes for codes in examples)]
    if not lacking:
        return options, []
    known = statistics(view.snapshot)
    families = known.families(options.features or METHODS[options.method].features)
    usable = tuple(family for family in families if known.set_of(family) not in lacking)
    if not usable:
        name = lacking[-1]
        raise ModelUnavailable(f"Cannot match this picture on '{name}': {_why_lacking(view, name)}")
    notices = [f"'{name}' was left out: {_why_lacking(view, name)}." for name in lacking]
    return replace(options, features=usable), notices


def _why_lacking(view: IndexView, name: str) -> str:
    if view.snapshot.sets[name].is_own:
        return "you gave no vector for one of the examples"
    if name not in SETS:
        return "this version of Morelike cannot compute it for an example"
    if view.is_outdated(name):
        return "new pictures cannot be compared on it until an update has computed it again"
    if not is_ready(name):
        return "its model is not on this computer; indexing that set downloads it"
    return "it could not be computed for one of the examples"


def _outside(path: str) -> Picture:
    try:
        return _read(os.path.abspath(path), stamp(path))
    except OSError as error:
        raise MorelikeError(f"Cannot read {path}: {error.strerror}") from error


@lru_cache(_REMEMBERED)
def _read(path: str, _stamp: str) -> Picture:
    return Picture.read(path)


@lru_cache(3 * _REMEMBERED)
def _extract(name: str, thumbnail: bytes, box: Box | None) -> NDArray[np.uint8]:
    from ...features.thumbnail import open_thumbnail

    image, extractor = open_thumbnail(thumbnail), load_extractor(name)
    return extractor(image, box) if box else extractor(image)


def _without_repeats(
    given: list[tuple[Example, bool]], identified: list[Photo | Picture]
) -> dict[Photo | Picture, tuple[Example, bool]]:
    marks: dict[Photo | Picture, tuple[Example, bool]] = {}
    for example, mark in zip(identified, given, strict=True):
        if marks.setdefault(example, mark)[1] != mark[1]:
            name = example.path if isinstance(example, Photo) else example.name
            raise MorelikeError(f"{name} is both liked and unliked: keep one of the two marks")
    return marks


def _without_examples(
    view: IndexView, subset: Subset, examples: Iterable[Photo | Picture], sets: Sequence[str]
) -> tuple[NDArray[np.bool_], int, list[int]]:
    """The rows to rank, their number of hits, and the examples that share a ranked row."""
    allowed, length = subset.allowed.copy(), subset.hits
    ids = np.array([e.id for e in examples if isinstance(e, Photo) and view.holds(e.id)], np.int64)
    if subset.stacked:
        allowed[subset.groups_of(ids)] = False
    else:
        ids = ids[subset.passes[ids]]
        groups, marked = np.unique(subset.groups_of(ids), return_counts=True)
        allowed[groups[marked == subset.sizes[groups]]] = False
    # A photo cannot be ranked while its `look` is being recomputed, or by own sets that it lacks.
    matrices = view.snapshot.matrices
    own = [matrices[name] for name in sets if matrices[name].feature_set.is_own]
    look = matrices.get("look")
    if (own and len(own) == len(sets)) or (look and look.count < len(allowed)):
        rows = np.arange(len(allowed))
        ranked = rows < look.count if look else rows >= 0
        if len(own) == len(sets):
            ranked &= np.any([matrix.has(rows) for matrix in own], axis=0)
        length, allowed = int(subset.sizes[ranked].sum()), allowed & ranked
        ids = ids[ranked[subset.groups_of(ids)]]
    if subset.stacked:
        return allowed, int(np.count_nonzero(allowed)), []
    return allowed, length - len(ids), ids[allowed[subset.groups_of(ids)]].tolist()


def _coverage_notices(view: IndexView) -> list[str]:
    notices = []
    for name in view.manifest.features:
        covered, failed = view.covered(name), view.failed(name)
        if covered + failed < view.count:
            so_far = " so far" if name in SETS else ", and this version cannot compute them"
            notices.append(
                f"The '{name}' features cover {covered:,} of {view.count:,} photos{so_far}."
            )
        if failed:
            notices.append(f"The '{name}' features could not be computed for {counted(failed)}.")
    return notices
