"""Telling a store from other input, without loading a database library."""

from pathlib import Path

_SQLITE_HEADER = b"SQLite format 3\0"


def is_url(location: str | Path) -> bool:
    return "://" in str(location)


def is_sqlite(file: Path) -> bool:
    """Never ask this of a store that this process has open, which would lose its locks."""
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
