"""Times the real window on a folder whose index exists.

    python benchmarks/window.py FOLDER [--index PHOTOS]

The stall while indexing is measured on PHOTOS (by default FOLDER), in a temporary index. The
collection's search under way is put back afterwards. With no display, set
QT_QPA_PLATFORM=offscreen.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

ALBUM = "A benchmark's album"
ROUNDS = 10
SCROLL_FRAMES = 240
INDEXING_SECONDS = 20
PATIENCE_SECONDS = 600


class Bench:
    def __init__(self, folder: Path) -> None:
        from PySide6.QtCore import Qt, QTimer

        from morelike.app.window.launch import open_window, start_application

        self.application = start_application()
        self.window = open_window([folder])
        self.grid = self.window.photo_area.grid
        self.paints = 0
        self.stall = self.memory = 0.0
        self._beat = time.perf_counter()
        self.grid.painted.connect(self._count_paint)
        self._heart = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._note_beat)
        self._heart.start()

    def _count_paint(self) -> None:
        self.paints += 1

    def _note_beat(self) -> None:
        now = time.perf_counter()
        self.stall, self._beat = max(self.stall, now - self._beat), now

    def wait(self, condition: Callable[[], object]) -> None:
        from PySide6.QtCore import QEventLoop

        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                sys.exit("The window never got there.")
            self.application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def idle(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        self.wait(lambda: time.monotonic() > until)

    def settle(self) -> None:
        import psutil

        self.idle(0.1)
        self.wait(lambda: self.window.services.tasks.idle)
        usage = psutil.Process().memory_info()
        self.memory = max(self.memory, usage.rss - getattr(usage, "shared", 0))

    def until_painted(self, command: str | Callable[[], object]) -> float:
        """Seconds from a command to a page of other photos, every one with its picture."""
        before, began = self.grid.photos.tiles, time.perf_counter()
        self.window.commands[command].trigger() if isinstance(command, str) else command()
        self.wait(lambda: self.grid.photos.tiles is not before and len(self.grid.photos.tiles))
        paints = self.paints
        self.wait(lambda: self.paints > paints)
        return time.perf_counter() - began

    def rounds(self) -> list[float]:
        """Ten marks a round, so the last round has a hundred."""
        seconds = []
        for _ in range(ROUNDS):
            photos = [hit.photo for hit in self.grid.photos.tiles.source[0:10]]
            self.window.session.mark((photo, rank < 5) for rank, photo in enumerate(photos))
            self.settle()
            seconds.append(self.until_painted("refine"))
            self.settle()
        return seconds

    def views(self) -> Iterator[tuple[str, float]]:
        """Seconds to each view's first page. The album holds a tenth of the collection."""
        from morelike.app.window.state.view_content import View
        from morelike.core import Filter

        collection = self.window.session.collection
        listing = collection.browse()
        collection.work.albums.add(ALBUM, (hit.photo for hit in listing[: len(listing) // 10]))
        album = partial(self.window.navigation.visit, View.ALBUM, Filter(album=ALBUM))
        try:
            for name in ("explore", "dates", "folders", "album"):
                self.settle()
                yield name, self.until_painted(album if name == "album" else name)
            self.until_painted("results")
        finally:
            collection.work.delete(ALBUM)

    def map(self) -> float:
        """Seconds from choosing its tab to the map."""
        slot, tasks = self.window.panel_slot, self.window.services.tasks
        slot.toggle()
        self.settle()
        began = time.perf_counter()
        slot.panel.tabs.setCurrentWidget(slot.panel.tabs.widget(1))
        self.idle(0.005)
        self.wait(lambda: tasks.idle)
        taken = time.perf_counter() - began
        slot.toggle()
        return taken

    def scroll(self, going_on: Callable[[int], bool]) -> float:
        """The longest stall through fast scrolling, with three jumps to anywhere a second."""
        bar, places, frame = self.grid.verticalScrollBar(), random.Random(0), 0
        self.stall, self._beat = 0, time.perf_counter()
        while going_on(frame):
            jump = frame % 20 == 19
            bar.setValue(places.randint(0, bar.maximum()) if jump else bar.value() + 90)
            self.idle(1 / 60)
            frame += 1
        return self.stall

    def viewer(self) -> tuple[float, float | None]:
        """Seconds to the first picture and, if the original is there, to the sharp one."""
        viewer, sharp = self.window.viewer, []
        viewer.sharpened.connect(lambda: sharp.append(time.perf_counter() - began))
        began = time.perf_counter()
        self.window.commands["view"].trigger()
        self.wait(lambda: viewer.canvas.picture is not None)
        viewer.canvas.repaint()
        first = time.perf_counter() - began
        self.settle()
        self.window.commands["view"].trigger()
        return first, sharp[0] if sharp else None

    def scroll_while_indexing(self, photos: Path) -> float:
        self.window.opener.open([photos])
        self.wait(lambda: not self.window.opener.opening)
        until = time.monotonic() + INDEXING_SECONDS
        return self.scroll(lambda _: self.window.indexer.running and time.monotonic() < until)


def start(folder: Path, launched: float) -> tuple[Bench, float]:
    bench = Bench(folder)
    window = bench.window
    bench.wait(lambda: bench.paints or not (window.opener.opening or window.session.collection))
    if not bench.paints:
        sys.exit(f"Cannot open {folder}.")
    return bench, 1000 * (time.time() - launched)


def launch(*options: str) -> list[str]:
    """This script in a new process, so that a start includes Python's own."""
    return [sys.executable, *sys.argv, "--launched", str(time.time()), *options]


def measure(folder: Path, photos: Path, launched: float) -> dict[str, float | None]:
    bench, usable = start(folder, launched)
    window = bench.window
    figures: dict[str, float | None] = {"start_to_usable_ms": usable}
    figures["stall_scrolling_while_rescanning_ms"] = 1000 * bench.scroll(
        lambda frame: frame < SCROLL_FRAMES
    )
    window.indexer.stop()
    bench.settle()
    collection, before = window.session.collection, window.session.state.stored.searches
    assert collection is not None
    with tempfile.TemporaryDirectory() as scratch:
        try:
            window.session.attach(collection, window.session.info)
            bench.settle()
            rounds = bench.rounds()
            figures["enter_to_page_median_ms"] = 1000 * statistics.median(rounds)
            figures["enter_to_page_worst_ms"] = 1000 * max(rounds)
            resumed = subprocess.check_output(launch("--start-only"))
            figures["start_to_resumed_search_ms"] = float(resumed)
            figures["stall_scrolling_ms"] = 1000 * bench.scroll(lambda frame: frame < SCROLL_FRAMES)
            bench.settle()
            first, sharp = bench.viewer()
            figures |= {"viewer_first_ms": 1000 * first, "viewer_sharp_ms": sharp and 1000 * sharp}
            figures["memory_less_mapped_mb"] = bench.memory / 1e6
            figures |= {f"{name}_page_ms": 1000 * taken for name, taken in bench.views()}
            figures["map_ms"] = 1000 * bench.map()
            os.environ["MORELIKE_HOME"] = scratch
            figures["stall_while_indexing_ms"] = 1000 * bench.scroll_while_indexing(photos)
            window.services.settings["last_collection"] = collection.id
        finally:
            work = collection.work
            window.session.saver.write(lambda: (work.current(), work.save_current(before)))
            window.close()
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--index", type=Path, metavar="PHOTOS")
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)
    parser.add_argument("--start-only", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.launched is None:
        sys.exit(subprocess.call(launch()))
    if args.start_only:
        bench, usable = start(args.folder, args.launched)
        print(usable)
        bench.window.close()
        return
    figures = measure(args.folder, args.index or args.folder, args.launched)
    rounded = {name: value and round(value) for name, value in figures.items()}
    for name, value in rounded.items():
        print(f"{name.replace('_', ' '):42} {'-' if value is None else value:>6}")
    print(json.dumps(rounded))


if __name__ == "__main__":
    main()
