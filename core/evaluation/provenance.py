"""How figures were made: by which Morelike, on which photos, with which features."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Self

from ...features.errors import MorelikeError
from ...features.networks.models import is_ready
from ...features.sets import SETS, set_of_family
from ..collection import Collection
from ..text import counted
from .photo_names import measured_folders
from .setups import Setup


def morelike_version() -> str:
    return version("morelike")


def contents_checksum(collection: Collection) -> str:
    """Of the photos' contents. It ignores their names and their order."""
    snapshot = collection.snapshot()
    return f"{int(snapshot.keys[snapshot.live].sum()):016x}"


@dataclass(frozen=True)
class Provenance:
    morelike: str
    collection: str
    folders: list[str]
    photos: int
    contents: str
    recipes: dict[str, int]  # of the sets that were used
    failed: dict[str, int]  # photos for which a set could not be computed

    @classmethod
    def of(
        cls,
        collection: Collection,
        setups: Iterable[Setup],
        words: bool = False,
        pictures: bool = False,
    ) -> Self:
        """Refuses unless every set that these methods use is whole and current.

        `words` and `pictures` say whether the searches have phrases, and examples that are not
        indexed photos.
        """
        status, snapshot = collection.status(), collection.snapshot()
        if status.waiting:
            raise MorelikeError(
                f"Indexing has {counted(status.waiting, 'file')} still to read, which would skew "
                "the results. Let it finish first."
            )
        names = ["words"] if words else []
        for setup in setups:
            names += setup.matched_on or snapshot.usual_sets
        sets = sorted({set_of_family().get(name, name) for name in names})
        sets = [name for name in sets if name in SETS or name in snapshot.sets]
        for name in sets:
            matrix, covered = snapshot.matrices.get(name), status.coverage.get(name, 0)
            if matrix is None:
                raise MorelikeError(f"The features '{name}' are not indexed yet. Index them first.")
            if snapshot.live[matrix.count :].any() and not matrix.feature_set.is_own:
                raise MorelikeError(
                    f"The features '{name}' cover {covered:,} of {counted(status.photos)}, which "
                    "would skew the results. Let indexing finish first."
                )
            if name in status.outdated:
                raise MorelikeError(
                    f"The features '{name}' are from another version of Morelike. "
                    "Let indexing compute them again first."
                )
            if pictures and not (name in SETS and is_ready(name)):
                raise MorelikeError(
                    f"A box or an outside picture needs the model of '{name}', which is not on "
                    "this computer. Indexing that set downloads it."
                )
        return cls(
            morelike_version(),
            collection.name,
            list(map(str, measured_folders(collection))),
            sum(collection.folders().values()),
            contents_checksum(collection),
            {name: snapshot.sets[name].recipe for name in sets},
            {name: count for name in sets if (count := status.photos - status.coverage[name])},
        )

    def require_same(self, later: "Provenance") -> None:
        if later != self:
            raise MorelikeError(
                "The collection changed while the methods ran, so their results cannot be "
                "compared. Try again when indexing has finished."
            )

    @property
    def features(self) -> str:
        def described(name: str, recipe: int) -> str:
            failed = f", missing for {counted(self.failed[name])}" if name in self.failed else ""
            return f"{name} (recipe {recipe}{failed})"

        return ", ".join(described(*each) for each in self.recipes.items())

    def facts(self) -> dict[str, str]:
        """For a reader."""
        return {
            "Morelike": self.morelike,
            "Collection": f"{self.collection} ({'; '.join(self.folders)}): {counted(self.photos)}, "
            f"contents {self.contents}",
            "Features": self.features,
        }

    def columns(self) -> Mapping[str, object]:
        """For the end of each row of a CSV file."""
        kept = ("morelike", "collection", "photos", "contents", "features")
        return {name: getattr(self, name) for name in kept}
