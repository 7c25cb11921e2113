"""A store in a folder."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evcoref.files import is_litter, replacing
from evcoref.locks import locked
from evcoref.scratch import remove_abandoned


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root

    def __str__(self) -> str:
        return str(self.root)

    def tags(self, folder: str = "") -> Iterator[tuple[str, str]]:
        """Each key in `folder` and its tag. Hidden files, such as partial ones, are left out."""
        if not (self.root / folder).exists():
            return
        for parent, folders, files in os.walk(self.root / folder, onerror=_raise, followlinks=True):
            folders[:] = [name for name in folders if not is_litter([name])]
            for file in (Path(parent, name) for name in files if not is_litter([name])):
                yield file.relative_to(self.root).as_posix(), tag_of(file)

    def read(self, key: str) -> bytes | None:
        try:
            return (self.root / key).read_bytes()
        except FileNotFoundError:
            return None

    def swap(self, key: str, old: bytes | None, new: bytes) -> bool:
        with self._writing():
            if self.read(key) != old:
                return False
            with _durable(self.root / key) as path:
                path.write_bytes(new)
        return True

    def upload(self, file: Path, key: str) -> None:
        with self._writing(), _durable(self.root / key) as path:
            shutil.copyfile(file, path)

    def download(self, key: str, file: Path) -> None:
        shutil.copyfile(self.root / key, file)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Keep other writers out, and remove the partial files of any that was killed."""
        with locked(self.root / ".lock", f"writing to {self.root}"):
            for folder in (self.root, *self.root.glob("[!.]*/")):
                remove_abandoned(folder)
            yield


def tag_of(file: Path) -> str:
    """A string that changes when the file does, like an ETag."""
    # Unlike the modification time, the change time cannot be kept by `cp -p` or `rsync -t`.
    status = file.stat()
    return f"{status.st_size}-{status.st_ctime_ns}"


@contextmanager
def _durable(target: Path) -> Iterator[Path]:
    """`replacing`, with the data flushed to disk first, so that it survives a power cut."""
    with replacing(target) as path:
        yield path
        with path.open("rb") as file:
            os.fsync(file.fileno())


def _raise(error: OSError) -> None:
    """A folder that cannot be read must not pass for an empty one."""
    raise error
