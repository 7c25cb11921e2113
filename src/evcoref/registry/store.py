"""Files under keys, on a folder or on S3."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from evcoref.errors import ConfigError


class Store(Protocol):
    """A key-value store of files, with atomic writes. A key's tag changes when its file does."""

    def tags(self, folder: str = "") -> Iterator[tuple[str, str]]:
        """Each key at any depth of `folder`, which is empty or ends in a slash, and its tag."""

    def read(self, key: str) -> bytes | None: ...

    def swap(self, key: str, old: bytes | None, new: bytes) -> bool:
        """Write `new` only if the key still holds `old`. Of rival calls, one returns True."""

    def upload(self, file: Path, key: str) -> None: ...

    def download(self, key: str, file: Path) -> None: ...


def open_store(location: str | Path, base: Path = Path()) -> Store:
    """`location` is s3://BUCKET/PREFIX, or a folder that may be relative to `base`."""
    if "://" not in str(location):
        from evcoref.registry.folder import Folder

        return Folder(base / Path(location).expanduser())
    parts = re.fullmatch(r"s3://([\w.-]+)(?:/([^?]*))?", str(location))
    if not parts:  # It is not quoted, for it may hold a password.
        raise ConfigError(
            "a location is neither a folder nor s3://BUCKET/PREFIX. Give S3's address and keys in "
            "AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    from evcoref.registry.s3 import Bucket

    return Bucket(parts[1], (parts[2] or "").strip("/"))


def stays_inside(key: str) -> bool:
    """Whether a key from elsewhere is safe to use as a path below some folder."""
    return "\0" not in key and not {"", ".", ".."} & set(key.split("/"))
