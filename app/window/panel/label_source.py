"""Where the panel's labels come from. The Evaluate tab chooses; ReliefF uses the same ones."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ....core import Collection
from ....core.demo import demo_labels, is_demo
from ....core.disk import stamp
from ....core.evaluation.labels import Labels, labels_from, read_labels
from .host import PanelHost

FOLDERS, THINGS, TREATMENT = "Folder names", "The demo's things", "The demo's treatments"
LabelOrigin = str | Path


class LabelSource(QObject):
    changed = Signal()

    def __init__(self, host: PanelHost, parent: QObject) -> None:
        super().__init__(parent)
        self._host = host
        host.session.collection_changed.connect(lambda: self.choose(FOLDERS))
        self.choose(FOLDERS)

    def choices(self) -> list[tuple[str, LabelOrigin]]:
        collection = self._host.collection
        named = [FOLDERS, THINGS, TREATMENT] if collection and is_demo(collection) else [FOLDERS]
        file = [(self.source.name, self.source)] if isinstance(self.source, Path) else []
        return [*zip(named, named, strict=True), *file]

    def choose(self, source: LabelOrigin) -> None:
        self.source = source
        self.load = _loader(source)
        self.changed.emit()


def _loader(source: LabelOrigin) -> Callable[[Collection], Labels]:
    """A function for any thread, which reads the labels again only after a change."""
    known: dict[str, Labels] = {}

    def load(collection: Collection) -> Labels:
        version = collection.version
        if isinstance(source, Path):
            with suppress(OSError):  # reading it says what is wrong
                version += stamp(source)
        if (labels := known.get(version)) is None:
            if source in (THINGS, TREATMENT):
                what = "things" if source == THINGS else "treatment"
                labels = labels_from(demo_labels(collection, what))
            else:
                labels = read_labels(collection, source if isinstance(source, Path) else None)
            known.clear()
            known[version] = labels
        return labels

    return load
