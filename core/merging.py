"""Keeps each folder in one collection, by merging those that overlap.

A change first goes into a manifest, and what is left to do is always worked out from the manifests.
So whoever next opens or updates one of the collections finishes a merge that was killed.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from threading import RLock

from ..features.errors import MorelikeError
from .disk import replace_contents
from .library import home, manifest, roots
from .library.errors import Busy, Damaged
from .library.manifest import Manifest
from .library.ownership import Ownership
from .library.reading.reader import Reader
from .library.store import catalogue
from .library.store.writer import LOCK_FILE, LOCK_WAIT, Writer, writing
from .photos import PhotoRef

Tell = Callable[[str], None]


def settle(index: Path, tell: Tell, wait: float = LOCK_WAIT) -> None:
    """Merge an index with those that share a folder with it, and fold its nested roots."""
    if group := _unsettled(index, manifest.load(index)):
        with _writing_all(group, wait) as writers:
            _merge(writers, tell)
    _clear_merged(manifest.follow(index))


def settle_if_possible(index: Path, tell: Tell) -> None:
    """Searching must work during another's update, and on a full disk."""
    try:
        settle(index, tell, wait=0)
    except MorelikeError as error:
        index = manifest.follow(index)
        owners = Ownership(home.home_of(index))
        if others := [owners.manifests[other].name for other in owners.group(index)[1:]]:
            why = "Another Morelike is updating one of them" if isinstance(error, Busy) else error
            tell(
                f"This collection shares a folder with {_quoted(others)}. They will be merged, "
                f"with their saved work, as soon as that is possible. {why}."
            )


def add_root(index: Path, folder: Path, tell: Tell) -> None:
    def add(known: Manifest) -> Manifest:
        return known.with_root(known.next_number, folder)

    home.require_folder(folder)
    known = manifest.load(index)
    if Ownership(home.home_of(index), [folder]).holder(folder, index):
        tell(f'{folder} is already part of "{known.name}".')
        settle(index, tell)
        return
    with _writing_all(_unsettled(index, add(known))) as writers:
        home.edit_manifest(index, add)
        if writers:
            _merge(writers, tell)
    _clear_merged(manifest.follow(index))


def move_root(index: Path, number: int, new: Path, tell: Tell) -> None:
    from .work import merge

    home.require_folder(new)
    known = manifest.load(index)
    with _writing_all(_unsettled(index, known.with_root(number, new)) or [index]) as writers:
        roots.move(writers[0], number, new)
        with suppress(MorelikeError):  # unreadable saved work must not keep the photos offline
            merge.move_filters(index, known.roots[number], new)
        _merge(writers, tell)
    _clear_merged(manifest.follow(index))


def _unsettled(index: Path, proposed: Manifest) -> list[Path]:
    """The indexes to write to, this one first, if it had this manifest. Mostly there are none."""
    owners = Ownership(home.home_of(index), proposed={index: proposed})
    if len(group := owners.group(index)) > 1:
        return group
    if len(proposed.roots) > 1:
        with suppress(Damaged), catalogue.reading(index) as db:
            return group if owners.moves(index, db) else []
        return group
    return []


@contextmanager
def _writing_all(indexes: list[Path], wait: float = LOCK_WAIT) -> Iterator[list[Writer]]:
    with ExitStack() as stack:
        # In one order for all, or two merges could each hold what the other waits for.
        writers = {index: stack.enter_context(writing(index, wait)) for index in sorted(indexes)}
        yield [writers[index] for index in indexes]


def _merge(writers: list[Writer], tell: Tell) -> None:
    """The largest index stays, so that least is copied."""
    index = writers[0].folder
    manifest.load(index)  # raises if it was merged or forgotten while we waited for the locks
    group = Ownership(home.home_of(index)).group(index)
    if not set(group) <= {writer.folder for writer in writers}:
        raise Busy("Another Morelike is changing these collections' folders: try again")
    writers = [writer for writer in writers if writer.folder in group]
    names, before = list(map(_familiar_name, writers)), manifest.load(index).roots.values()
    target = max(writers, key=lambda writer: writer.rows)
    changes = [
        line for source in writers if source is not target for line in _absorb(target, source)
    ]
    roots.unnest(target)
    after = manifest.load(target.folder)
    if len(writers) > 1:
        merged = f'The collections {_quoted(names)} are now one, "{after.name}"'
        tell(" ".join([f"{merged}, with all their saved work.", *changes]))
    elif folded := [str(root) for root in before if root not in after.roots.values()]:
        tell(f'"{after.name}" now includes {" and ".join(folded)}, with any saved work.')


def _familiar_name(writer: Writer) -> str:
    """A collection's name without the root that has just been added to bring a merge about."""
    known = manifest.load(writer.folder)
    scanned = {root for (root,) in writer.db.execute("SELECT DISTINCT root FROM folders")}
    return " + ".join(label for n, label in known.labels.items() if n in scanned) or known.name


def _absorb(target: Writer, source: Writer) -> list[str]:
    """Return a sentence for each piece of saved work that has another name or place."""
    from .work import merge
    from .work.database import work_file

    files = roots.take_in(target, source)
    old, new = (Reader(writer.folder, RLock()).view() for writer in (source, target))

    def translate(ref: PhotoRef) -> PhotoRef:
        """A photo that is gone keeps its reference, which finds it by content if it returns."""
        photo = old.find(ref)
        return new.photos([files[photo.id]])[0].ref if photo and photo.id in files else ref

    translation = merge.Translation(translate, source.folder.name, (old.epoch, new.epoch), files)
    with closing(work_file(source.folder)) as theirs, theirs.transaction() as locked:
        with closing(work_file(target.folder)) as ours, ours.transaction() as into:
            changes = merge.copy_work(locked, into, translation, _familiar_name(source))
        merge.move_damaged_files(source.folder, target.folder)
        # While their work is locked: a mark is either copied by now, or will see this and follow.
        replace_contents(source.folder / manifest.MERGED_INTO, target.folder.name.encode())
    return changes


def _clear_merged(index: Path) -> None:
    for folder in home.merged_indexes(index):
        with suppress(OSError):  # Windows keeps open files, and the next time will do
            home.delete_index(folder, folder / manifest.MERGED_INTO, folder / LOCK_FILE)


def _quoted(names: list[str]) -> str:
    return " and ".join(f'"{name}"' for name in names)
