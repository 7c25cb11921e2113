"""The files of an export, with zips opened like folders."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from evcoref.errors import InputError
from evcoref.files import find_files, is_litter

TYPE_SYSTEM = "typesystem.xml"
SUFFIXES = (".tsv", ".xmi", ".json", ".zip")
DEEPEST_ZIP = 4
"""A project's zip holds one for each XMI document, and may have been zipped again."""

# A password is a RuntimeError, and a damaged directory can be a ValueError.
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class File(NamedTuple):
    place: str
    parts: tuple[str, ...]
    """The absolute path, which goes on inside zips."""
    top: int
    """Where in `parts` the named folder stands, or the folder of the named file."""
    load: Callable[[], bytes]

    @property
    def name(self) -> str:
        return self.parts[-1]

    def read(self) -> bytes:
        try:
            return self.load()
        except OSError as error:
            raise InputError(f"{self.place}: {error.strerror or error}. Check the path.") from None
        except _ZIP_ERRORS as error:
            raise _broken(self, error) from None


def walk(paths: Sequence[Path]) -> list[File]:
    """The documents and type systems under `paths`, each once."""
    found: dict[tuple[str, ...], File] = {}
    for path in paths:
        top = len(path.absolute().parts) - (1 if path.is_dir() else 2)
        files = find_files([path], *SUFFIXES, TYPE_SYSTEM, quiet=True)
        if path.suffix.lower() == ".xmi":
            files += [file for file in path.parent.iterdir() if file.name.lower() == TYPE_SYSTEM]
        for file in files:
            outer = File(str(file), file.absolute().parts, top, file.read_bytes)
            found.update((inner.parts, inner) for inner in _unpacked(outer, DEEPEST_ZIP))
    return list(found.values())


def _unpacked(file: File, depth: int) -> Iterator[File]:
    if not file.name.lower().endswith(".zip"):
        yield file
        return
    if not depth:
        raise InputError(f"{file.place}: zips are nested too deeply. Unpack the outer ones.")
    # Held in memory: an unpacked project has more zips than a process may keep open.
    data = BytesIO(file.read())
    try:
        archive = ZipFile(data)
    except _ZIP_ERRORS as error:
        raise _broken(file, error) from None
    for name in sorted(archive.namelist()):
        parts = [part for part in name.replace("\\", "/").split("/") if part != "."]
        if name.lower().endswith((*SUFFIXES, TYPE_SYSTEM)) and not is_litter(parts):
            load = partial(archive.read, name)
            member = File(f"{file.place}: {name}", (*file.parts, *parts), file.top, load)
            yield from _unpacked(member, depth - 1)


def _broken(file: File, error: Exception) -> InputError:
    return InputError(f"{file.place}: cannot be unzipped ({error}). Export or unpack it again.")
