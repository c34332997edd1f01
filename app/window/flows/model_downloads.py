"""Offers the feature sets that need a model, downloads the models, and says what is missing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ....core import estimated_seconds
from ....core.text import counted
from ....features.networks.models import is_ready, model_of, prepare
from ....features.sets import SETS, with_models
from ..state.current_photos import CurrentPhotos
from ..state.indexer import Indexer
from ..state.session import Session
from ..support.text import byte_size, duration
from ..widgets import dialogs
from ..widgets.controls import label
from ..widgets.services import Services


class ModelDownloads(QObject):
    changed = Signal()

    def __init__(
        self, services: Services, session: Session, indexer: Indexer, current: CurrentPhotos
    ) -> None:
        super().__init__(services)
        self._current = current
        self._services, self._session, self._indexer = services, session, indexer
        self._banners, self._window = services.banners, services.window
        self._ready: set[str] = set()
        self._features: tuple[str, ...] = ()
        self._fetching: set[str] = set()
        self._to_turn_on: set[str] = set()  # In the open collection, once they are fetched.
        # What was asked for before its set was there, and what the user was doing then.
        self._waiting: dict[str, tuple[Callable[[], object], object]] = {}
        session.collection_changed.connect(self._to_turn_on.clear)
        session.collection_changed.connect(self._waiting.clear)
        session.collection_changed.connect(lambda: self._check(ask=True))
        indexer.contents_changed.connect(lambda settled: self._check())
        indexer.updated.connect(lambda report: self._check())
        indexer.contents_changed.connect(self._note_change)

    def has(self, name: str) -> bool:
        return name in self._ready and name in self._features

    def can_offer(self, name: str) -> bool:
        return bool(self._features) and not self.has(name) and name not in self._fetching

    def when_ready(self, name: str, act: Callable[[], object]) -> None:
        """Do something that needs a set: now, or once it is offered, fetched and indexed."""
        if self.is_searchable(name):
            self._waiting.pop(name, None)
            act()
        elif self.has(name) or name in self._fetching:
            self._waiting[name] = act, self._activity()
            self._services.notify("This search runs as soon as the photos are ready for it.")
        else:
            self.offer(name, act)

    def offer(self, name: str, then: Callable[[], object] | None = None) -> None:
        def fetch(folder: Path | None = None) -> None:
            if then:
                self._waiting[name] = then, self._activity()
            self._fetch(name, folder)

        self._waiting.pop(name, None)
        model, status = model_of(name), self._indexer.status
        photos = status.photos - status.coverage.get(name, 0) if status else 0
        time = duration(estimated_seconds(name, photos))
        ready = name in self._ready
        download = f"{byte_size(model.download_bytes)}, once ({model.repo} from Hugging Face)"
        facts = (
            f"Download: {'none, the model is already here' if ready else download}.\n"
            f"Time: {time} for {counted(photos)}, in the background."
        )
        dialog = dialogs.Dialog(
            self._window,
            SETS[name].title,
            label(SETS[name].benefit, wrap=True),
            label(facts, wrap=True),
            label("It runs on this computer. Your photos never leave it.", "muted", wrap=True),
            verb="Turn on" if ready else "Download",
            then=fetch,
            width=540,
            risky=not ready,  # A second Enter in the field for words must not start a download.
        )
        if not ready:
            dialog.add_choice("I have the files…", lambda: self._choose_folder(name, fetch))
        dialog.open()

    def is_searchable(self, name: str) -> bool:
        status = self._indexer.status
        return self.has(name) and status is not None and status.coverage.get(name, 0) > 0

    def _activity(self) -> object:
        return self._session.state, self._current.photo, self._current.selection

    def _note_change(self, settled: bool) -> None:
        if settled:  # The views hear of it first, or they would take the new round for outdated.
            self._services.tasks.post(self._run_waiting)

    def _run_waiting(self) -> None:
        """A user who has gone on to other things keeps their tiles, and is only told."""
        for name in [name for name in self._waiting if self.is_searchable(name)]:
            act, activity = self._waiting.pop(name)
            if activity == self._activity():
                act()
            else:
                self._services.notify(f"“{SETS[name].title}” is ready. Try your search again.")

    def _check(self, ask: bool = False) -> None:
        collection = self._session.collection

        def note(answer: tuple[set[str], tuple[str, ...]]) -> None:
            self._ready, self._features = answer
            self.changed.emit()
            wanted = "subject" in self._features and self.can_offer("subject")
            if ask and wanted and not self._services.settings["declined_subject"]:
                self._ask()

        def read() -> tuple[set[str], tuple[str, ...]]:
            features = tuple(collection.features) if collection else ()
            return set(filter(is_ready, with_models())), features

        self._services.tasks.run("background", read, note, key=(self, ask))

    def _ask(self) -> None:
        size = byte_size(model_of("subject").download_bytes)
        self._banners.put(
            "subject",
            "download",
            f"To find photos by what is in them, Morelike needs one download of {size}. "
            "Your photos never leave this computer.",
            {"Download": lambda: self._fetch("subject"), "Not now": self._decline},
            self._decline,
        )

    def _decline(self) -> None:
        self._banners.remove("subject")
        self._services.settings["declined_subject"] = True
        self._services.notify(
            "Searches go by colour and texture only. Change that in the Collection menu any time."
        )

    def _choose_folder(self, name: str, then: Callable[[Path], object]) -> None:
        files = " and ".join(file.name for file in model_of(name).files)
        title = f"Choose the folder with {files} of {model_of(name).repo}"
        dialogs.choose_folder(self._window, title, then)

    def _fetch(self, name: str, folder: Path | None = None) -> None:
        size = byte_size(model_of(name).download_bytes)
        self._banners.remove(name)
        self._fetching.add(name)
        self._to_turn_on.add(name)
        self.changed.emit()

        def describe(done: int, total: int) -> str:
            if folder or done == total:
                return "Preparing the model"
            return f"Downloading {byte_size(done)} of {size}"

        def finish(ready: bool) -> None:
            self._fetching.discard(name)
            if ready and name in self._to_turn_on:
                self._ready.add(name)
                self._features = tuple(dict.fromkeys((*self._features, name)))
                self._indexer.set_features(self._features)
                self._run_waiting()  # The photos may have this set from another computer.
                self.changed.emit()
            else:
                self._check()

        def fail(error: BaseException) -> None:
            finish(False)
            choices = {
                "Download again": lambda: self._fetch(name),
                "I have the files…": lambda: self._choose_folder(name, partial(self._fetch, name)),
            }
            self._banners.put(
                name,
                "warning",
                f"Searches go without “{SETS[name].title}” for now. {error}",
                choices,
            )

        self._services.jobs.run(
            describe, lambda report, cancel: prepare(name, report, cancel, folder), finish, fail
        )
