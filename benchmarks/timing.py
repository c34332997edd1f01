"""What the benchmarks share."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


@contextmanager
def workspace(kept: Path | None = None) -> Iterator[Path]:
    """A folder to work in, with MORELIKE_HOME inside it. It is temporary unless one is named."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = (kept or Path(temporary)).resolve()
        os.environ["MORELIKE_HOME"] = str(folder / "home")
        yield folder
