import os
import signal

import pytest
import systems  # noqa: F401 (it prepares Wine)
from hypothesis import settings

# A shell starts background jobs with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Give each test an empty MORELIKE_HOME. Models and kernels stay in the shared cache."""
    monkeypatch.setenv("MORELIKE_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
