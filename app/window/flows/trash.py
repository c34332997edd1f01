"""Moves photos to the system's trash, and chooses the spare copies among duplicates."""

import threading
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QDir, QFile, QStandardPaths
from PySide6.QtWidgets import QListWidget

from ....core import Collection, Photo
from ....core.clearing import Clearing, keepers, lost_with, spare_copies
from ....core.text import counted, readable
from ..state.current_photos import CurrentPhotos
from ..state.indexer import Indexer
from ..state.jobs import ReportProgress
from ..state.navigation import Navigation
from ..state.paging import photo_of
from ..state.selection import Selection
from ..state.session import Session
from ..state.view_content import View
from ..support.text import listed, listed_reasons, progress_text
from ..widgets import dialogs
from ..widgets.controls import label, named
from ..widgets.services import Services
from .send_photos import PhotoSender

NO_TRASH = "there is no trash for it, or it may not be moved"
NEVER_DELETES = "Morelike deletes nothing for good."
NO_COPY = "no other copy of it could be confirmed just now"
MOVE = "Move to the trash"
MOST_LOSSES = 6


@dataclass
class Outcome:
    photos: int = 0
    companions: int = 0
    kept: dict[Path, str] = field(default_factory=dict)  # with the reason


class Trash:
    def __init__(
        self,
        services: Services,
        session: Session,
        navigation: Navigation,
        current: CurrentPhotos,
        indexer: Indexer,
        sender: PhotoSender,
    ) -> None:
        self._services, self._session, self._navigation = services, session, navigation
        self._current, self._indexer, self._sender = current, indexer, sender
        self._awaits_update = False
        indexer.contents_changed.connect(self._show_what_is_left)

    def select_spares(self) -> None:
        content, collection = self._navigation.content, self._session.collection

        def select(spares: list[Photo]) -> None:
            if self._navigation.content is not content:
                return
            chosen, photos = set(spares), (photo for group in content.groups for photo in group)
            self._current.select(Selection.of(np.array([photo in chosen for photo in photos])))
            if others := len(content.source) - len(content.groups) - len(spares):
                copies = counted(others, "copy has", "copies have")
                self._services.notify(
                    f"Not selected: {copies} a date, rating, keyword or related file of its own."
                )

        if collection:
            read = partial(spare_copies, content.groups, collection.shot)
            self._services.tasks.run("background", read, select)

    def ask(self) -> None:
        if not (collection := self._session.collection):
            return
        entries, view = self._sender.entries(), self._navigation.view
        groups = self._navigation.content.groups if view is View.DUPLICATES else None

        def plan() -> tuple[Clearing, int, list[str]]:
            chosen = dict.fromkeys(map(photo_of, entries))
            staying = {} if groups is None else keepers(groups, chosen)
            going = chosen if groups is None else staying
            whole_shots = view not in (View.DUPLICATES, View.STACK)  # There, a tile is one file.
            losses = [
                f"{photo.relative}: {', '.join(lost)}"
                for photo, keeper in staying.items()
                if (lost := lost_with(photo, keeper))
            ]
            return collection.plan_clearing(going, whole_shots), len(chosen) - len(going), losses

        def confirm(answer: tuple[Clearing, int, list[str]]) -> None:
            clearing, spared, losses = answer
            photos, along = clearing.photos, sum(map(len, clearing.photos.values()))
            kept = counted(len(clearing.kept), "photo stays: it is", "photos stay: they are")
            notes = [
                along and f"{counted(along, 'related file goes', 'related files go')} too.",
                losses
                and f"The copy that stays lacks what these have:\n{listed(losses, MOST_LOSSES)}",
                spared
                and f"The best file of {counted(spared, 'group')} stays: no group goes whole.",
                clearing.kept and f"{kept} offline or changed.",
                photos and "You can get them back from the system’s trash.",
            ]
            text = "\n\n".join(note for note in notes if isinstance(note, str) and note)
            window = self._services.window
            if not photos:
                dialogs.tell(window, "Nothing can go to the trash", text)
                return
            begin = partial(self._begin, collection, clearing, groups is not None)
            title, parts = f"Move {counted(len(photos))} to the trash?", label(text, wrap=True)
            dialogs.Dialog(
                window, title, _files(clearing), parts, verb=MOVE, then=begin, risky=True
            ).open()

        self._services.tasks.run("background", plan, confirm)

    def _begin(self, collection: Collection, agreed: Clearing, are_copies: bool) -> None:
        self._current.close_viewer()
        self._services.jobs.run(
            partial(progress_text, "Checking and moving"),
            partial(_move, collection, agreed, are_copies),
            self._report,
            if_stopped="Photos are still being moved to the trash.",
        )

    def _report(self, outcome: Outcome) -> None:
        along = f", with {counted(outcome.companions, 'related file')}" * bool(outcome.companions)
        message = f"Moved {counted(outcome.photos)} to the trash{along}."
        if outcome.kept:
            reasons = listed_reasons(outcome.kept)
            title = f"{counted(len(outcome.kept), 'file')} stayed"
            dialogs.tell(self._services.window, title, f"{message} {NEVER_DELETES}\n\n{reasons}")
        else:
            self._services.notify(message)
        if outcome.photos:
            self._awaits_update = True
            self._indexer.start()

    def _show_what_is_left(self, settled: bool) -> None:
        if self._awaits_update and settled:
            self._awaits_update = False
            self._services.tasks.post(lambda: self._navigation.refresh(in_place=True))


def _files(clearing: Clearing) -> QListWidget:
    files = named(QListWidget(), "Files that go")
    for photo, along in clearing.photos.items():
        files.addItem(readable(" + ".join([photo.relative, *(path.name for path in along)])))
    files.setUniformItemSizes(True)
    files.setFixedHeight(min(files.count(), 7) * files.sizeHintForRow(0) + 24)
    return files


def _move(
    collection: Collection,
    agreed: Clearing,
    are_copies: bool,
    report: ReportProgress,
    cancel: threading.Event,
) -> Outcome:
    """All is checked again: the question may have been open for hours."""
    outcome, going, staying = Outcome(), list(agreed.photos), {}
    if are_copies:
        staying = keepers(collection.duplicates(report, cancel), agreed.photos)
        outcome.kept = {photo.path: NO_COPY for photo in going if photo not in staying}
        going = [photo for photo in going if photo in staying]
        collection.work.albums.pass_on({photo: staying[photo] for photo in going})
    clearing = collection.plan_clearing(going, whole_shots=False)
    outcome.kept |= {photo.path: reason for photo, reason in clearing.kept.items()}
    # Qt makes the trash folder if need be, but not the folder that holds it.
    QDir().mkpath(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    )
    left_stems: set[Path] = set()
    for done, (photo, companions) in enumerate(clearing.photos.items(), 1):
        if cancel.is_set():
            break
        if photo in staying and not staying[photo].path.exists():
            outcome.kept[photo.path] = NO_COPY
        elif not QFile(str(photo.path)).moveToTrash():
            outcome.kept[photo.path] = NO_TRASH
        if photo.path in outcome.kept:
            left_stems.add(photo.path.with_suffix(""))
            continue
        outcome.photos += 1
        for path in set(companions) & set(agreed.photos[photo]):
            if photo.path.with_suffix("") not in left_stems and QFile(str(path)).moveToTrash():
                outcome.companions += 1
            else:
                outcome.kept[path] = NO_TRASH
        report(done, len(clearing.photos))
    return outcome
