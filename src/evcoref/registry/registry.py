"""A registry on any store.

registry.json        the format
files/SHA256         the files of all versions
versions/N.json      written last and only once, so a version shows whole or not at all
live.json            the pointer and its history
decisions/HASH.json  what the retraining flow made of one state of its inputs
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from evcoref.errors import BundleError, explain
from evcoref.files import replacing
from evcoref.registry.errors import ConflictError, RegistryError
from evcoref.registry.records import FORMAT, Decision, Pointer, Version
from evcoref.registry.sealed import describe
from evcoref.registry.store import Store
from evcoref.runtime.bundle.manifest import digest, is_replaceable
from evcoref.scratch import temporary_folder

_MARK, _POINTER = "registry.json", "live.json"
R = TypeVar("R", bound=BaseModel)


class _Mark(BaseModel):
    format: int


class Registry:
    def __init__(self, store: Store, create: bool = False) -> None:
        self.store = store
        if create and store.read(_MARK) is None:
            store.swap(_MARK, None, _encode(_Mark(format=FORMAT)))
        mark = self._read(_MARK, _Mark)
        if mark is None:
            raise RegistryError(
                f"{store}: no registry here. Check --registry, or publish a bundle."
            )
        if mark.format > FORMAT:
            raise RegistryError(
                f"{store}: the registry has format {mark.format}, and this evcoref reads up to "
                f"{FORMAT}. Upgrade evcoref."
            )

    def versions(self) -> list[Version]:
        names = (re.fullmatch(r"versions/(\d+)\.json", k) for k, _ in self.store.tags("versions/"))
        return [self.version(number) for number in sorted(int(name[1]) for name in names if name)]

    def version(self, number: int) -> Version:
        if found := self._read(f"versions/{number}.json", Version):
            return found
        raise RegistryError(f"{self.store} has no version {number}. See `evcoref registry list`.")

    def publish(self, bundle: Path, attachments: Mapping[str, bytes] | None = None) -> Version:
        """Add a bundle and return its version: a new one, unless it was published before.

        Files are sent either way, which mends any that were damaged in the store.
        """
        draft, attached = describe(bundle), {}
        for name, sha256 in draft.files.items():
            self.store.upload(bundle / name, f"files/{sha256}")
        if describe(bundle).files != draft.files:
            raise BundleError(f"{bundle}: it changed while it was published. Publish it again.")
        for name, data in (attachments or {}).items():
            attached[name] = hashlib.sha256(data).hexdigest()
            self._write(f"files/{attached[name]}", data)
        while True:
            versions = self.versions()
            for version in versions:
                if version.digest == draft.digest:
                    return version
            number = versions[-1].number + 1 if versions else 1
            version = draft.model_copy(update={"number": number, "attachments": attached})
            if self.store.swap(f"versions/{number}.json", None, _encode(version)):
                return version

    def pull(self, number: int, target: Path) -> None:
        """Download a version to `target`, which changes only if every file has its digest."""
        version = self.version(number)
        if not is_replaceable(target):
            raise RegistryError(f"{target} holds more than a bundle. Name a new or empty folder.")
        with replacing(target) as folder:
            for name, sha256 in version.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                self.store.download(f"files/{sha256}", folder / name)
                if digest(folder / name) != sha256:
                    raise self._altered(number, name)

    @contextmanager
    def pulled(self, number: int) -> Iterator[Path]:
        """A version's bundle in a temporary folder."""
        with temporary_folder() as folder:
            self.pull(number, folder / "model")
            yield folder / "model"

    def attachment(self, number: int, name: str) -> bytes | None:
        sha256 = self.version(number).attachments.get(name)
        if sha256 is None:
            return None
        data = self.store.read(f"files/{sha256}")
        if data is None or hashlib.sha256(data).hexdigest() != sha256:
            raise self._altered(number, name)
        return data

    def pointer(self) -> Pointer:
        return self._read(_POINTER, Pointer) or Pointer()

    def move(self, old: Pointer, new: Pointer) -> None:
        """Compare and swap: raises ConflictError unless the pointer still is `old`."""
        if new.live is not None:
            self.version(new.live)
        stored = self.store.read(_POINTER)
        now = self._parse(_POINTER, stored, Pointer) or Pointer()
        if now == new:  # Moves are dated, so this is a second try by the same caller.
            return
        if now != old or not self.store.swap(_POINTER, stored, _encode(new)):
            raise ConflictError(
                f"the live version changed meanwhile, to {self.pointer().live}, so this change "
                "was not made. See `evcoref registry list`."
            )

    def decision(self, inputs: str) -> Decision | None:
        return self._read(f"decisions/{inputs}.json", Decision)

    def decisions(self) -> list[Decision]:
        found = (self._read(key, Decision) for key, _ in self.store.tags("decisions/"))
        return sorted(filter(None, found), key=lambda decision: decision.time)

    def decide(self, inputs: str, decision: Decision) -> None:
        self._write(f"decisions/{inputs}.json", _encode(decision))

    def _write(self, key: str, data: bytes) -> None:
        """Set a key. If another process sets it at the same moment, either value will do."""
        self.store.swap(key, self.store.read(key), data)

    def _read(self, key: str, kind: type[R]) -> R | None:
        return self._parse(key, self.store.read(key), kind)

    def _parse(self, key: str, data: bytes | None, kind: type[R]) -> R | None:
        try:
            return None if data is None else kind.model_validate_json(data)
        except ValidationError as error:
            raise RegistryError(
                f"{self.store}/{key}: damaged ({explain(error)}). Restore it from a backup."
            ) from None

    def _altered(self, number: int, name: str) -> BundleError:
        return BundleError(
            f"{self.store}: {name} of version {number} is truncated or altered. Publish its "
            "bundle again to mend it."
        )


def _encode(record: BaseModel) -> bytes:
    return record.model_dump_json(indent=2).encode()
