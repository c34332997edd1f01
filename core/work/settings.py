"""All of a search but its examples, as JSON values. The saved work and exports both use them."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, fields
from datetime import date
from typing import Any

from ...features.errors import MorelikeError
from ..filters import Filter
from ..migrations import Fields, migrated
from ..photos import Photo, Picture
from .search import Search

# In order. A new field needs no entry, since it takes its default; a changed meaning does.
MIGRATIONS: dict[str, Callable[[Fields], Fields]] = {}


def to_settings(search: Search) -> Fields:
    if not isinstance(search.ranker, str | None):
        raise MorelikeError("A search whose ranker is a function cannot be saved")
    return {name: getattr(search, name) for name in _setting_names()} | {
        "selector": _selector_settings(search.selector),
        "where": _filter_settings(search.where) if search.where else None,
        "version": 1 + len(MIGRATIONS),
    }


def from_settings(
    settings: Fields, like: Iterable[Photo | Picture] = (), unlike: Iterable[Photo | Picture] = ()
) -> Search:
    settings = migrated(settings, MIGRATIONS, "A stored search")
    given = {name: settings[name] for name in _setting_names() if settings.get(name) is not None}
    if isinstance(given.get("selector"), dict):
        from ..selection import FixedScores

        given["selector"] = FixedScores.from_json(given["selector"])
    for name, read in (("where", _filter_from), ("keep", float)):
        if name in given:
            given[name] = read(given[name])
    return Search(tuple(like), tuple(unlike), **given)


def _setting_names() -> list[str]:
    return [field.name for field in fields(Search) if field.name not in ("like", "unlike")]


def _selector_settings(selector: object) -> object:
    if selector is None or isinstance(selector, str):
        return selector
    from ..selection import FixedScores

    if not isinstance(selector, FixedScores):
        raise MorelikeError("A search whose selector is a function cannot be saved")
    return asdict(selector)


def _filter_settings(where: Filter) -> Fields:
    return asdict(where) | {
        "folder": where.folder and where.folder.as_posix(),
        "after": where.after and where.after.isoformat(),
        "before": where.before and where.before.isoformat(),
        "formats": sorted(where.formats),
    }


def _filter_from(settings: Fields) -> Filter:
    given: dict[str, Any] = {f.name: settings[f.name] for f in fields(Filter) if f.name in settings}
    for name in ("after", "before"):
        if given.get(name):
            given[name] = date.fromisoformat(given[name][:10])
    return Filter(**given)
