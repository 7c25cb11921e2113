"""Taking turns with other processes."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

log = logging.getLogger(__name__)


@contextmanager
def locked(file: Path, job: str) -> Iterator[None]:
    """Hold a `FileLock`. If another process has it, tell the user what this one waits for."""
    lock = FileLock(file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        log.info("Waiting for another process that is %s.", job)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
