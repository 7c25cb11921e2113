"""Resolving a corpus in parts, through a work folder that several machines share.

A shard is named by the digest of all that decides its result, so a result that is found is right.
"""

import hashlib
import os
import pickle
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

import evcoref
from evcoref.errors import ConfigError, InputError, OnError, reraise
from evcoref.files import replacing
from evcoref.locks import locked
from evcoref.runtime.bundle.manifest import MANIFEST, digest, read_manifest, verify
from evcoref.runtime.resolver import Resolver
from evcoref.runtime.screening import screened
from evcoref.schema.document import Document, Scope
from evcoref.text.cut_words import warning_of_cut_words

_SHARD_CHARACTERS = 5_000_000


@dataclass(frozen=True)
class Shard:
    folder: Path
    name: str
    scope: Scope
    code: str

    @property
    def given(self) -> Path:
        return self.folder / f"{self.name}.in"

    @property
    def result(self) -> Path:
        return self.folder / f"{self.name}.out"


class Job:
    """One bundle and one scope. The bundle is copied, for its folder may be rewritten meanwhile."""

    def __init__(self, work: Path, model: Path, scope: Scope) -> None:
        manifest = read_manifest(model)
        self._scope = scope
        self._folder = work / _fingerprint([digest(model / MANIFEST), scope, _code()])
        if not (self._folder / "model").exists():
            verify(model, manifest)  # So that a message names the user's folder.
            with replacing(self._folder / "model") as copy:
                shutil.copytree(model, copy, dirs_exist_ok=True)
                verify(copy, manifest)
        self._resolver = Resolver.load(self._folder / "model")
        self._resolver.resolve([], scope)  # Refuses a scope that the model was not tuned for.

    def split(
        self, documents: Iterable[Document], size: int, on_error: OnError = reraise
    ) -> list[Shard]:
        """Store the documents in shards of at most `size`, but for those that have a result."""
        shards = []
        checked = warning_of_cut_words(screened(documents, self._resolver.check, on_error))
        for batch in _batches(checked, size):
            name = _fingerprint(document.to_json() for document in batch)
            shards.append(shard := Shard(self._folder, name, self._scope, _code()))
            if not shard.result.exists():
                _store(shard.given, batch)
        return shards

    def merge(self, shards: Sequence[Shard], on_error: OnError = reraise) -> Iterator[Document]:
        """What `Resolver.stream` gives for the same documents."""
        results = _results(shards, on_error)
        return results if self._scope == "document" else self._resolver.link(results, self._scope)


def work_on(shard: Shard) -> None:
    """A worker's part. It can be repeated, or be killed at any point."""
    if not shard.folder.is_dir():
        raise ConfigError(
            f"a worker cannot see {shard.folder.parent}. Give --work a folder that every worker "
            "has at that path, and run them as this user."
        )
    if shard.code != _code():
        raise ConfigError("a worker runs another version of evcoref. Install this one on each.")
    if shard.result.exists():
        return
    resolver, documents = _resolver(shard.folder / "model"), _stored(shard.given)
    faults: list[InputError] = []
    results: Iterator[Any] = resolver.encode(documents, faults.append)
    if shard.scope == "document":
        results = resolver.link(results, shard.scope)
    _store(shard.result, chain(results, faults))


def _results(shards: Sequence[Shard], on_error: OnError) -> Iterator[Any]:
    for shard in shards:
        for item in _stored(shard.result):
            if isinstance(item, InputError):
                on_error(item)
            else:
                yield item


@contextmanager
def work_folder(parent: Path, out: Path) -> Iterator[Path]:
    """The folder for the job that writes `out`. It stays if the job fails, and goes otherwise."""
    tag = _fingerprint([str(out.resolve())])[:8]
    folder = parent.resolve() / f".{out.name}.{tag}.backfill"
    lock = folder.with_suffix(".lock")
    with locked(lock, f"writing {out}"):
        try:
            yield _private(folder)
            shutil.rmtree(folder, ignore_errors=True)
        finally:
            lock.unlink()  # filelock lets a job that waits for it make a new one.


def _private(folder: Path) -> Path:
    """Shards hold the users' text, and are pickles: whoever can write one can run code."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    status = folder.lstat()
    if status.st_uid != os.geteuid() or status.st_mode & stat.S_IWOTH:
        raise ConfigError(f"{folder}: others can write to it. Remove it, or give another --work.")
    return folder


def _batches(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    batch: list[Document] = []
    characters = 0
    for document in documents:
        batch.append(document)
        characters += len(document.text)
        if len(batch) == size or characters >= _SHARD_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _store(file: Path, items: Iterable[Any]) -> None:
    with replacing(file) as path, path.open("wb") as stream:
        for item in items:
            pickle.dump(item, stream)
        stream.flush()
        os.fsync(stream)  # Or a machine that loses power could leave a short file under this name.


def _stored(file: Path) -> Iterator[Any]:
    with file.open("rb") as stream:
        while stream.peek(1):
            yield pickle.load(stream)


def _fingerprint(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="surrogateescape")).hexdigest()[:32]


@cache
def _code() -> str:
    """The version number would not tell two checkouts apart."""
    return _fingerprint(map(digest, sorted(Path(evcoref.__file__).parent.rglob("*.py"))))


@lru_cache(maxsize=1)
def _resolver(model: Path) -> Resolver:
    return Resolver.load(model)
