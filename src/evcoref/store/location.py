"""Telling a store from other input, without loading a database library."""

from pathlib import Path

_SQLITE_HEADER = b"SQLite format 3\0"


def is_url(location: str | Path) -> bool:
    return "://" in str(location)


def is_sqlite(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
