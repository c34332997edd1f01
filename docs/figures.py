"""Remake the measured part of papers.md, and its plots, from a copy of Corel-1000.

    python docs/figures.py FOLDER

FOLDER has a subfolder for each of the ten classes.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from morelike.core.evaluation.measures import Estimate
from morelike.core.evaluation.tables import Table

DOCS = Path(__file__).parent
MARKER = "<!-- docs/figures.py writes the rest of this page. -->"
METHODS = "auto:features=look+subject,auto:features=look,prasad,wavelet"


def morelike(*words: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "morelike.app.cli", *map(str, words)], check=True)


def sections(report: Path) -> list[str]:
    """All but the one on how it was made, which has this computer's paths."""
    parts = report.read_text("utf-8").split("### ")[1:]
    return [f"### {part.strip()}" for part in parts if not part.startswith("How this was made")]


def side_by_side(out: Path) -> list[str]:
    scores = json.loads((out / "scores.json").read_text())
    k = scores["k"]
    cells = [("average_precision", at) for at in (0, 1, 5)]
    cells += [(score, 5) for score in ("precision", "recall", "f")]
    rows = [
        [method, *(str(Estimate(**results[score][at])) for score, at in cells)]
        for method, results in scores["methods"].items()
    ]
    header = ["Method", "AP, round 0", "AP, round 1", "AP, round 5"]
    header += [f"{name} at {k}, round 5" for name in ("Precision", "Recall", "F")]
    note = f"AP is average precision. These are means of {len(scores['queries'])} searches."
    whole_searches = sections(out / "scores.md")[-1]
    table = Table("The three methods side by side", header, rows, [note])
    return [str(table), "![Scores by round](by-round.png)", whole_searches]


def main(folder: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        morelike("reproduce", folder, "--out", out)
        morelike("evaluate", folder, "--methods", METHODS, "--find", "50", "--out", out)
        text = "\n\n".join([*sections(out / "report.md"), *side_by_side(out)])
        for plot in out.glob("*.png"):
            if f"({plot.name})" in text:
                shutil.copy(plot, DOCS / "images")
                text = text.replace(f"({plot.name})", f"(images/{plot.name})")
    page = DOCS / "papers.md"
    written = page.read_text("utf-8").partition(MARKER)[0]
    page.write_text(f"{written}{MARKER}\n\n{text}\n", "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
