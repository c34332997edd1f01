"""Times the first commands on an index that version 0.1.0 made.

    python benchmarks/upgrade.py FOLDER [--sizes 1000 100000 1000000]

Run it in a git checkout, which has that version. FOLDER has a folder for each label. The times
leave out the next update, which computes `subject` again and reads each photo's header.
"""

import argparse
import os
import subprocess
import sys
import tarfile
from pathlib import Path

from timing import seconds, workspace
from wide import command

RELEASE = "2526a7f"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    args = parser.parse_args()
    with workspace() as work:
        archive = ["git", "archive", "--prefix=morelike/", "--output", work / "old.tar", RELEASE]
        subprocess.run(archive, cwd=Path(__file__).parents[1], check=True)
        with tarfile.open(work / "old.tar") as old:
            old.extractall(work, filter="data")
        for size in args.sizes:
            photos, maker = work / str(size), work / "morelike" / "benchmarks" / "synthetic.py"
            make = [sys.executable, maker, args.folder, str(size), photos]
            subprocess.run(make, env=os.environ | {"PYTHONPATH": str(work)}, check=True)
            search = command("search", photos, "--like", next(photos.rglob("*.jpg")))
            first, second = seconds(search), seconds(search)
            print(f"{size:,} photos: first search {first:.1f} s, second {second:.1f} s", flush=True)


if __name__ == "__main__":
    main()
