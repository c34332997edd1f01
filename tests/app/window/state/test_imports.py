import subprocess
import sys

# import-linter sees PySide6 as one module, so it cannot tell QtWidgets from QtCore.
IMPORT_STATE = """
import importlib, pkgutil, sys
from morelike.app.window import state, support
for package in (state, support):
    for module in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
print(*sys.modules)
"""


def test_state_loads_no_widget():
    loaded = subprocess.check_output([sys.executable, "-c", IMPORT_STATE], text=True).split()
    assert "morelike.app.window.state.current_photos" in loaded
    assert "PySide6.QtWidgets" not in loaded
