"""The real indexing worker, with a decoder that misbehaves on files named for a fault."""

import errno
import os
import sys
import time
from pathlib import Path

from morelike.core.library.indexing import pool, worker
from morelike.features import decoding


def install(monkeypatch, log):
    """Have updates use this worker. It notes each decoding in `log`."""
    monkeypatch.setattr(pool, "COMMAND", [sys.executable, __file__, str(log)])


def note(line):
    with open(sys.argv[1], "a") as log:
        print(line, file=log)


def misbehave(path, reserve):
    note(path.name)
    first_time = Path(sys.argv[1]).read_text().split().count(path.name) == 1
    if path.stem == "crash" or (path.stem == "unlucky" and first_time):
        os._exit(139)
    if path.stem == "hang":
        time.sleep(600)
    if path.stem == "dropout" and first_time:
        raise OSError(errno.EIO, "Input/output error")
    if path.stem == "growing" and first_time:
        with path.open("ab") as file:
            file.write(b"more")
    if path.stem.startswith("huge"):
        reserve(pool.MEMORY * 2 // 3)
        note("begin")
        time.sleep(0.15)
        note("end")
    print("noise from a decoder", flush=True)
    return decode(path)


if __name__ == "__main__":
    decode, decoding.decode = decoding.decode, misbehave
    worker.main()
