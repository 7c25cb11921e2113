"""Reading users' files, and replacing outputs only once they are whole."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from evcoref.errors import InputError


def decode(data: bytes, name: object, first_line: int = 1) -> str:
    """UTF-8 with or without a BOM. Line ends stay as they are, so offsets hold."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + data.count(b"\n", 0, error.start)
        raise InputError(f"{name}:{line}: not UTF-8 text. Save the file as UTF-8.") from None


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def find_files(paths: Iterable[Path], *suffixes: str) -> list[Path]:
    """Each named file, and the files with one of `suffixes` at any depth of each named folder."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            inside = sorted(
                file
                for file in path.rglob("*")
                if file.name.lower().endswith(suffixes)
                and not is_litter(file.relative_to(path).parts)
                and file.is_file()
            )
            if not inside:
                raise InputError(f"{path}: holds no {' or '.join(suffixes)} file. Check the path.")
            found += inside
        elif path.exists():
            found.append(path)
        else:
            raise InputError(f"{path}: no such file or folder. Check the path.")
    return found


def is_litter(parts: Iterable[str]) -> bool:
    """Hidden files, and what macOS adds to archives."""
    return any(part.startswith(".") or part == "__MACOSX" for part in parts)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to make a file or folder at. It takes `target`'s place if nothing is raised."""
    target = target.resolve()
    if target.is_char_device() or target.is_fifo():  # Such as /dev/null: not ours to replace.
        yield target
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    staging = target.with_name(f".{target.name}.{os.getpid()}.partial")
    staging.mkdir(exist_ok=True)
    try:
        yield staging / target.name
        if target.is_dir():
            target.rename(staging / f"{target.name}.old")
        (staging / target.name).replace(target)
    finally:
        shutil.rmtree(staging)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as path:
        path.write_text(text, encoding="utf-8", newline="")
