"""A study as a value: its queries, their pools and the grades given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_low
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from ..photos import Photo
from ..work import Search
from ..work.refs import pool_of
from .provenance import Provenance
from .setups import Setup

MAX_DEPTH = 1000
GRADES = ("Not relevant", "Relevant", "Highly relevant")
UNNAMED = "First assessor"  # who judges here, until they give a name
SETTLED = ""  # in place of an assessor's name

# A photo in a pool is known by its reference as it was when first pooled, written as JSON.
Runs = dict[str, list[str]]


class RunRecord(NamedTuple):
    """How one method's results for one query were made."""

    scorer: str
    made: Provenance


@dataclass(frozen=True)
class StudyQuery:
    """`runs` has each method's results as they were when the query or the method was added.

    Morelike 0.1.0 kept no `records`. `waiting` counts the pooled photos that our assessor has still
    to judge, which those that have left the collection are not.
    """

    id: int
    name: str
    runs: Runs
    by_assessor: dict[str, dict[str, int]]
    records: dict[str, RunRecord] = field(default_factory=dict)
    waiting: int = 0
    origin: str = field(default="", compare=False)  # the collection in which `id` holds
    description: str = ""

    @cached_property
    def grades(self) -> dict[str, int]:
        """The settled grade, or else the assessors' median, which of two is the lower."""
        medians = {key: median_low(each) for key, each in self._given.items()}
        return medians | self.by_assessor.get(SETTLED, {})

    @cached_property
    def verdicts(self) -> dict[str, bool]:
        return {key: grade > 0 for key, grade in self.grades.items()}

    @property
    def disputed(self) -> list[str]:
        """The photos on which assessors differ, settled or not."""
        return [key for key in self.pool if len(set(self._given.get(key, ()))) > 1]

    @property
    def unsettled(self) -> int:
        return sum(key not in self.by_assessor.get(SETTLED, ()) for key in self.disputed)

    @cached_property
    def _given(self) -> dict[str, list[int]]:
        given: dict[str, list[int]] = {}
        for assessor, grades in self.by_assessor.items():
            for key, grade in grades.items() if assessor != SETTLED else ():
                given.setdefault(key, []).append(grade)
        return given

    @property
    def pool(self) -> list[str]:
        """Each photo once, in an order that tells nothing of methods or ranks."""
        return sorted(pool_of(self.runs), key=lambda key: xxh3_64_intdigest(key.encode(), self.id))


def assessors_of(queries: Iterable[StudyQuery]) -> list[str]:
    return sorted({name for query in queries for name in query.by_assessor} - {SETTLED})


@dataclass(frozen=True)
class Study:
    id: int
    name: str
    depth: int
    methods: dict[str, Setup]
    queries: list[StudyQuery]
    outside: list[str]  # the runs that other systems made
    assessor: str  # who judges on this computer
    uid: str

    @property
    def systems(self) -> list[str]:
        return [*self.methods, *self.outside]

    @property
    def assessors(self) -> list[str]:
        return assessors_of(self.queries)

    @property
    def waiting(self) -> int:
        return sum(query.waiting for query in self.queries)


class Case(NamedTuple):
    """One photo to judge for one query."""

    query: StudyQuery
    search: Search
    key: str
    photo: Photo
    assessor: str  # under whose name the grade is kept
