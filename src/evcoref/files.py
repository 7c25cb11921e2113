"""Reading users' files, and replacing outputs only once they are whole."""

import logging
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from evcoref.errors import InputError, naming_full_disk
from evcoref.scratch import remove_abandoned, scratch_folder

log = logging.getLogger(__name__)

STANDARD_INPUT = Path("-")


def decode(data: bytes, name: object, first_line: int = 1) -> str:
    """Decode UTF-8, with or without a BOM. Line ends stay as they are, so offsets hold."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + error.object.count(b"\n", 0, error.start)
        raise InputError(f"{name}:{line}: not UTF-8 text. Save the file as UTF-8.") from None
    if "\0" in text:
        line = first_line + text.count("\n", 0, text.index("\0"))
        raise InputError(f"{name}:{line}: holds NUL bytes, so it is not text. Save it as UTF-8.")
    return text


def read_text(path: Path) -> str:
    if path == STANDARD_INPUT:
        return decode(sys.stdin.buffer.read(), "stdin")
    try:
        return decode(path.read_bytes(), path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def find_files(paths: Iterable[Path], *suffixes: str, quiet: bool = False) -> list[Path]:
    """Each named file, and the files with one of `suffixes` at any depth of each named folder.

    A warning names a folder's other files, unless `quiet` says that the format has such files.
    """
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            found += _files_in(path, suffixes, quiet)
        elif path.exists():
            found.append(path)
        else:
            raise InputError(f"{path}: no such file or folder. Check the path.")
    return found


def _files_in(folder: Path, suffixes: tuple[str, ...], quiet: bool) -> list[Path]:
    wanted, skipped = [], []
    for file in _walk(folder):
        if file.name.lower().endswith(suffixes) and file.is_file():
            wanted.append(file)
        else:
            skipped.append(str(file.relative_to(folder)))
    kinds = ", ".join(suffixes)
    if not wanted:
        others = f", only {some(skipped)}" if skipped else ""
        raise InputError(f"{folder}: holds no file of the kinds {kinds}{others}. Check the path.")
    if skipped and not quiet:
        log.warning("%s: skipped %s. In a folder these are read: %s", folder, some(skipped), kinds)
    return wanted


def _walk(folder: Path) -> Iterator[Path]:
    """Each file below `folder`. Unlike `rglob`, it fails on a folder that cannot be read."""
    for entry in sorted(folder.iterdir()):
        if is_litter([entry.name]):
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _walk(entry)
        else:
            yield entry


def some(names: Sequence[str]) -> str:
    """The first three names and a count of the others, for a message."""
    return ", ".join(map(repr, names[:3])) + (f" and {len(names) - 3:,} more" if names[3:] else "")


def is_litter(parts: Iterable[str]) -> bool:
    """Whether a path is hidden, or is one that macOS, Windows or Office leaves behind."""
    return any(
        part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db", "desktop.ini")
        for part in parts
    )


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to make a file or folder at. It takes `target`'s place if nothing is raised."""
    with naming_full_disk(target):
        if target.is_char_device() or target.is_fifo():  # Such as /dev/null: not ours to replace.
            yield target
            return
        target = target.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned_once(target.parent)
        with scratch_folder(target.parent) as staging:
            yield staging / target.name
            if target.is_dir():
                target.rename(staging / f"{target.name}.old")
            elif target.exists():
                shutil.copymode(target, staging / target.name)  # A private file stays private.
            (staging / target.name).replace(target)


# A process that writes many files to one folder would otherwise list that folder for each.
_remove_abandoned_once = cache(remove_abandoned)


def write_text(target: Path, text: str) -> None:
    with replacing(target) as path:
        path.write_text(text, encoding="utf-8", newline="")
