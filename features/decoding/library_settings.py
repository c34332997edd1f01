"""The decoders' settings belong to the whole program, so we change them only while we decode."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

_lock = threading.Lock()
_users = Counter[ModuleType]()
_theirs: dict[ModuleType, dict[str, object]] = {}


@contextmanager
def overriding(module: ModuleType, **settings: object) -> Iterator[None]:
    """All callers give one module the same settings. The last thread out restores them."""
    with _lock:
        if not _users[module]:
            _theirs[module] = {name: getattr(module, name) for name in settings}
            vars(module).update(settings)
        _users[module] += 1
    try:
        yield
    finally:
        with _lock:
            _users[module] -= 1
            if not _users[module]:
                vars(module).update(_theirs[module])
