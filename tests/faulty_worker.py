"""The real indexing worker, made to misbehave on files named or sized for a fault."""

import errno
import os
import sys
import time
from pathlib import Path

from morelike.core.library.indexing import pool, worker
from morelike.features import decoding
from morelike.features.sets import load_extractor

# A network raises or crashes on thumbnails of these sizes. Workers load it on one of the last.
RAISES, CRASHES, TRIAL = (101, 80), (102, 80), (64, 64)


def command(log, gate=sys.maxsize, crashes=CRASHES):
    """This worker. It notes each decoding in `log`, and those after the first `gate` never end."""
    return [sys.executable, __file__, str(log), str(gate), str(crashes)]


def install(monkeypatch, log, **faults):
    monkeypatch.setattr(pool, "COMMAND", command(log, **faults))


def note(line):
    with open(sys.argv[1], "a") as log:
        print(line, file=log)


def misbehave(path, *size, reserve):
    note(path.name)
    noted = Path(sys.argv[1]).read_text().split()
    first_time = noted.count(path.name) == 1
    if path.stem == "crash" or (path.stem == "unlucky" and first_time):
        os._exit(139)
    if path.stem == "hang" or noted.index(path.name) >= int(sys.argv[2]):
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
    return decode(path, *size)


def faulty_extractor(name):
    def extract(image):
        if name != "look" and image.size == RAISES:
            raise ValueError("not a number")
        if name != "look" and str(image.size) == sys.argv[3]:
            os._exit(139)
        return load_extractor(name)(image)

    return extract


if __name__ == "__main__":
    worker.load_extractor = faulty_extractor
    decode, decoding.decode = decoding.decode, misbehave
    worker.main()
