"""Follows "Add a set" of docs/architecture.md, on a copy of the source."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from pictures import album

ROOT = Path(__file__).parents[2]
TONES = """import numpy as np
def tone_codes(image):
    return np.asarray(image.convert("L").resize((8, 8))).ravel()
"""


def test_a_set_added_by_the_manual_is_indexed_and_searched(tmp_path):
    source = tmp_path / "morelike"
    for name in ("app", "core", "features", "resources"):
        shutil.copytree(ROOT / name, source / name)
    (source / "features/tones.py").write_text(TONES)
    manual = (ROOT / "docs/architecture.md").read_text("utf-8")
    record = textwrap.dedent(re.search(r"```python\n(.*?) *```", manual, re.DOTALL)[1])
    sets = source / "features/sets.py"
    text = re.sub(r"(?m)^(SETS = .*)\)", rf"{record}\1, _TONES)", sets.read_text("utf-8"))
    sets.write_text(text, "utf-8")
    album(tmp_path / "photos", 4)

    def morelike(*words):
        command = [sys.executable, "-m", "morelike.app.cli", *words, "--features", "tones"]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    morelike("index", "photos")
    first = min((tmp_path / "photos").glob("*.jpg"))
    assert morelike("search", "photos", "--like", str(first)).count(".jpg") == 3
