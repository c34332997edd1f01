"""Progress bars, and updating a collection from the terminal: its cost, its bar and Ctrl-C."""

import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from ...core import STAGE_TITLES, Progress, Report
from ...features.sets import SETS
from .common import note

if TYPE_CHECKING:
    from tqdm import tqdm

    from ...core import Collection

_TITLES = {
    "scan": "Finding photos",
    **STAGE_TITLES,
    "download": "Getting the model",
    **{name: each.progress_title for name, each in SETS.items()},
}


class StageBar:
    """A progress bar for each stage in turn, shown only on a terminal."""

    def __init__(self) -> None:
        self._stage = ""
        self._bar: tqdm | None = None

    def __call__(self, progress: Progress) -> None:
        from tqdm import tqdm

        if self._bar is None or progress.stage != self._stage:
            self.close()
            in_bytes = progress.stage == "download"
            self._stage = progress.stage
            self._bar = tqdm(
                desc=_TITLES[progress.stage],
                initial=progress.done,
                total=progress.total or None,
                unit="B" if in_bytes else " photos",
                unit_scale=in_bytes,
                smoothing=0.05,
                dynamic_ncols=True,
                leave=False,
                disable=None,
            )
        self._bar.total = progress.total or None
        self._bar.update(progress.done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        self._bar = None


def progress_bar(total: int, unit: str) -> "tqdm":
    from tqdm import tqdm

    return tqdm(total=total, unit=unit, leave=False, disable=None)


def update_with_bar(
    collection: "Collection",
    features: Sequence[str] | None = None,
    *,
    download: bool = True,
    verify: bool = False,
) -> Report:
    from tqdm.contrib.logging import logging_redirect_tqdm

    if download:
        _tell_costs(collection, collection.features if features is None else features)
    with closing(StageBar()) as bar, logging_redirect_tqdm(), _cancel_on_signal() as cancel:
        report = collection.update(
            features, progress=bar, cancel=cancel, download=download, verify=verify
        )
    if report.cancelled:
        note("The work so far is kept: run the same command to go on.")
        raise KeyboardInterrupt
    for name, reason in report.missing.items():
        outdated = name in collection.status().outdated
        fate = "use the earlier features of" if outdated else "go without"
        note(f"Searches {fate} '{name}' for now. {reason}")
    return report


def _tell_costs(collection: "Collection", features: Sequence[str]) -> None:
    from ...core import estimated_seconds
    from ...features.networks.models import is_ready, model_of
    from ...features.sets import with_models

    for name in features:
        if name not in with_models() or (is_ready(name) and name in collection.features):
            continue
        model = model_of(name)
        size = f"a download of {model.download_bytes / 1e6:.0f} MB, once, and "
        seconds = estimated_seconds(name, 1000)
        note(
            f"The '{name}' features take {'' if is_ready(name) else size}"
            f"about {seconds:.0f} seconds for each 1,000 photos."
        )


@contextmanager
def _cancel_on_signal() -> Iterator[threading.Event]:
    """The first Ctrl-C lets the update save its work. A second one does not wait."""
    cancel = threading.Event()

    def handle(*_: object) -> None:
        if cancel.is_set():
            raise KeyboardInterrupt
        cancel.set()

    before = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield cancel
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
