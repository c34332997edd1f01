"""A search's rounds as a file that gives the same rankings again, or says why it cannot."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ...features.errors import MorelikeError
from ..collection import Collection
from ..migrations import migrated
from ..output_files import write_text
from ..work import Search
from .portable import PhotoEntry, as_written, from_written
from .provenance import contents_checksum, morelike_version

FORMAT = "morelike-search"
# In order: each turns a file's content into the next version's. The searches have their own.
MIGRATIONS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {}
RECORDED = 100  # hits of each round
MAX_BYTES = 128 * 2**20
MAX_ROUNDS = 1000


class Replay(NamedTuple):
    """`changes` has a sentence for each difference; `same` is whether the rankings have none."""

    rounds: list[Search]
    same: bool
    changes: list[str]

    @property
    def verdict(self) -> str:
        return f"The search gave {'the same' if self.same else 'other'} rankings."


@dataclass(frozen=True)
class _IndexState:
    photos: int
    contents: str  # a checksum that ignores names and order
    coverage: dict[str, int]
    recipes: dict[str, int]

    @classmethod
    def of(cls, collection: Collection) -> "_IndexState":
        status, snapshot = collection.status(), collection.snapshot()
        coverage = {name: count for name, count in status.coverage.items() if count}
        contents = contents_checksum(collection)
        return cls(
            status.photos, contents, coverage, {n: snapshot.sets[n].recipe for n in coverage}
        )

    def changes_since(self, then: "_IndexState") -> Iterator[str]:
        if then.photos != self.photos:
            yield f"The collection had {then.photos:,} photos and now has {self.photos:,}."
        elif then.contents != self.contents:
            yield "The collection has as many photos, but some were edited or replaced."
        for name in then.coverage | self.coverage:
            before, now = then.coverage.get(name, 0), self.coverage.get(name, 0)
            if before != now and (before, now) != (then.photos, self.photos):
                yield f"The features '{name}' covered {before:,} photos and now cover {now:,}."
            if before and now and then.recipes.get(name) != self.recipes[name]:
                yield f"This version of Morelike computes the features '{name}' differently."


def export_search(collection: Collection, rounds: Sequence[Search], file: Path) -> None:
    """Photos go in by name and fingerprint. Only pasted and cropped examples go in as pixels."""
    content = {
        "format": FORMAT,
        "version": 1 + len(MIGRATIONS),
        "morelike": morelike_version(),
        "collection": vars(_IndexState.of(collection)),
        "rounds": [
            as_written(collection, search)
            | {"ranking": [e._asdict() for e in _ranking(collection, search)]}
            for search in rounds
        ],
    }
    write_text(file, json.dumps(content, indent=1))


def replay_search(collection: Collection, file: Path) -> Replay:
    changes: list[str] = []
    try:
        content = _read(file)
        changes += _IndexState.of(collection).changes_since(_IndexState(**content["collection"]))
        rounds = [from_written(collection, written, changes) for written in content["rounds"]]
        recorded = [[PhotoEntry(**hit) for hit in each["ranking"]] for each in content["rounds"]]
    except OSError as error:
        raise MorelikeError(f"Cannot read {file}: {error.strerror or error}") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise MorelikeError(f"{file.name} is not a search that Morelike exported.") from error
    if all(search.is_empty for search in rounds):
        raise MorelikeError(f"None of the examples in {file.name} is in this collection.")
    differences = [
        f"Round {number}: {difference}"
        for number, (search, then) in enumerate(zip(rounds, recorded, strict=True))
        if (difference := _difference(then, _ranking(collection, search)))
    ]
    usable = [search for search in rounds if not search.is_empty]
    return Replay(usable, not differences, [*dict.fromkeys(changes), *differences])


def _read(file: Path) -> dict[str, Any]:
    if file.stat().st_size > MAX_BYTES:
        raise MorelikeError(f"A search file may have up to {MAX_BYTES >> 20} MB.")
    content = json.loads(file.read_bytes())
    if content["format"] != FORMAT:
        raise ValueError(content["format"])
    content = migrated(content, MIGRATIONS, file.name)
    if len(content["rounds"]) > MAX_ROUNDS:
        raise MorelikeError(f"A search file may have up to {MAX_ROUNDS:,} rounds.")
    return content


def _ranking(collection: Collection, search: Search) -> list[PhotoEntry]:
    hits = () if search.is_empty else search.run(collection)[:RECORDED]
    return [PhotoEntry(hit.photo.relative, hit.photo.fingerprint) for hit in hits]


def _difference(then: Sequence[PhotoEntry], now: Sequence[PhotoEntry]) -> str:
    """Photos are compared by content, so a renamed one makes no difference."""
    before, after = ([entry.fingerprint for entry in side] for side in (then, now))
    if before == after:
        return ""
    pairs = enumerate(zip([*before, None], [*after, None], strict=False), 1)
    place = next(place for place, (old, new) in pairs if old != new)
    kept = sum(fingerprint in after for fingerprint in before)
    return (
        f"the order differs from place {place}; {kept} of the first {len(before)} are still there."
    )
