"""The log file, which gets the warnings and errors of every part of Morelike."""

import logging
import platform
from logging.handlers import RotatingFileHandler
from pathlib import Path

LOG_BYTES = 1 << 20


class LogFile(RotatingFileHandler):
    """The file is made when there is a first line for it."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "a", LOG_BYTES, 1, encoding="utf-8", delay=True, errors="replace")
        self.path = path
        line = f"%(asctime)s {platform.system()} %(levelname)s %(name)s: %(message)s"
        self.setFormatter(logging.Formatter(line))
        logging.getLogger("morelike").addHandler(self)

    def close(self) -> None:
        logging.getLogger("morelike").removeHandler(self)
        super().close()
