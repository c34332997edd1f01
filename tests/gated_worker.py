"""The real indexing worker, which decodes nothing until a file exists."""

import sys
import time
from pathlib import Path

from morelike.core.library.indexing import pool, worker


def install(monkeypatch, gate):
    """Have updates wait for the file `gate`. A worker that is waiting makes `gate.reached`."""
    monkeypatch.setattr(pool, "COMMAND", [sys.executable, __file__, str(gate)])


if __name__ == "__main__":
    gate, decode_file = Path(sys.argv[1]), worker.decode_file

    def decode_later(*arguments, **options):
        gate.with_suffix(".reached").touch()
        while not gate.exists():
            time.sleep(0.01)
        return decode_file(*arguments, **options)

    worker.decode_file = decode_later
    worker.main()
