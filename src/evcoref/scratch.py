"""Temporary files and folders that the next run removes if their process was killed.

Each has a name that starts with `.evcoref-ID`, and its process holds the lock `.evcoref-ID.lock`
beside it. The system frees a lock however its holder ends, so a free lock marks abandoned files.
"""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from evcoref.errors import naming_full_disk

_PREFIX = ".evcoref-"
_ID_DIGITS = 16
_LOCK_PATTERN = f"{_PREFIX}{'[0-9a-f]' * _ID_DIGITS}.lock"


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Like `tempfile.TemporaryDirectory`. It first removes those that killed processes left."""
    parent = Path(tempfile.gettempdir())
    remove_abandoned(parent)
    with naming_full_disk(parent), scratch_folder(parent) as folder:
        yield folder


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A new folder in `parent` that only this user can read, for as long as the block lasts."""
    with _locked_name(parent) as name:
        folder = parent / f"{name}.{os.getpid()}.partial"
        folder.mkdir(0o700)
        try:
            yield folder
        finally:
            _remove(folder)


@contextmanager
def scratch_prefix(parent: Path) -> Iterator[str]:
    """How the names must start of temporary files that another program makes in `parent`."""
    with _locked_name(parent) as name:
        try:
            yield name
        finally:
            _remove_files_of(parent / f"{name}.lock")


def remove_abandoned(parent: Path) -> None:
    """Remove from `parent` what killed processes left. Running processes keep their files."""
    for lock in list(parent.glob(_LOCK_PATTERN)):
        # The lock may be held (filelock's Timeout is an OSError), or be another user's.
        with suppress(OSError), FileLock(lock, blocking=False):
            _remove_files_of(lock)
            lock.unlink()


@contextmanager
def _locked_name(parent: Path) -> Iterator[str]:
    name = _PREFIX + secrets.token_hex(_ID_DIGITS // 2)
    lock = parent / f"{name}.lock"
    try:
        with FileLock(lock, thread_local=False):
            yield name
    finally:
        _remove(lock)


def _remove_files_of(lock: Path) -> None:
    for path in list(lock.parent.glob(f"{lock.stem}*")):
        if path != lock:
            _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()
