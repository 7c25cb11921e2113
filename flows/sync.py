"""Keeping the corpus folder a mirror of the folder or bucket in which annotations arrive."""

import json
import logging
from contextlib import suppress
from pathlib import Path, PurePosixPath

from evcoref.errors import ConfigError, InputError
from evcoref.files import is_litter, replacing, write_text
from evcoref.registry.folder import Folder, tag_of
from evcoref.registry.store import Store, stays_inside
from evcoref.scratch import remove_abandoned

log = logging.getLogger(__name__)

RECORD = ".synced.json"
"""Each file that was fetched, with its tag at the source and here. No other file is touched."""


def sync(source: Store, folder: Path) -> None:
    remote = _listing(source, folder)
    record = json.loads(Folder(folder).read(RECORD) or b"{}")
    gone = sorted(record.keys() - remote.keys())
    due = [key for key, tag in remote.items() if record.get(key) != [tag, _tag(folder / key)]]
    if not gone and not due:
        return
    for key in due:
        if key not in record and (folder / key).is_file():
            raise InputError(
                f"{folder / key} did not come from {source}, which has a file of that name. Move "
                "it away."
            )
    # Claimed first, so that the next run knows them as its own if this one is killed.
    record |= dict.fromkeys(due)
    write_text(folder / RECORD, json.dumps(record))
    try:
        for parent in {(folder / key).parent for key in (*gone, *due)}:
            remove_abandoned(parent)
        for key in gone:
            _remove(folder, key)
            del record[key]
        for key in due:
            with replacing(folder / key) as file:
                source.download(key, file)
            record[key] = [remote[key], _tag(folder / key)]
    finally:
        write_text(folder / RECORD, json.dumps(record))
    log.info("Fetched %d files from %s, and removed %d.", len(due), source, len(gone))


def _listing(source: Store, folder: Path) -> dict[str, str]:
    home = folder.resolve()
    if isinstance(source, Folder):
        origin = source.root.resolve()
        if origin.is_relative_to(home) or home.is_relative_to(origin):
            raise ConfigError(f"the source {source} overlaps the corpus {folder}. Leave it out.")
    remote = {}
    for key, tag in source.tags():
        if not stays_inside(key) or not (home / key).resolve().is_relative_to(home):
            raise InputError(f"{source}: {key!r} would not stay inside {folder}. Rename it.")
        if not is_litter(key.split("/")):
            remote[key] = tag
    if not remote:
        raise InputError(f"{source} holds no files. Check `source`, and that it is mounted.")
    for key in remote:
        if clash := next((p for p in PurePosixPath(key).parents if str(p) in remote), None):
            raise InputError(f"{source}: {str(clash)!r} is a file and a folder. Rename one.")
    return remote


def _tag(file: Path) -> str | None:
    return tag_of(file) if file.is_file() else None


def _remove(folder: Path, key: str) -> None:
    with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
        (folder / key).unlink()
    for parent in Path(key).parents[:-1]:
        with suppress(OSError):  # It has other files.
            (folder / parent).rmdir()
