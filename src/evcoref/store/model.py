"""The model that a store's vectors come from."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, select

from evcoref.runtime.bundle.manifest import MANIFEST, LinkSettings, digest
from evcoref.runtime.resolver import Resolver
from evcoref.store import tables
from evcoref.store.database import StoreError


@dataclass(frozen=True)
class Model:
    folder: Path
    digest: str
    """Of its manifest, which has the digests of its other files."""
    resolver: Resolver

    @classmethod
    def load(cls, folder: Path) -> "Model":
        folder = folder.expanduser().absolute()
        resolver = Resolver.load(folder)
        if "collection" not in resolver.linking:
            raise StoreError(
                f"{folder}: this model was not tuned to link across documents, which a store does. "
                "Train one on a corpus with such chains."
            )
        return cls(folder, digest(folder / MANIFEST), resolver)

    @property
    def settings(self) -> LinkSettings:
        return self.resolver.linking["collection"]

    @property
    def columns(self) -> dict[str, Any]:
        """What `tables.about` says of it."""
        return {
            "model": self.digest,
            "model_folder": os.fsencode(self.folder),
            "languages": " ".join(self.resolver.encoder.parts.spec.languages),
        }

    def check(self, connection: Connection) -> None:
        """Refuse a store that has another model."""
        if (stored := stored_digest(connection)) != self.digest:
            raise StoreError(
                f"the store has model {stored[:12]}, but {self.folder} now holds model "
                f"{self.digest[:12]}, and their vectors cannot be mixed. Name the store's model "
                "with --model, or move to this one with `evcoref store upgrade`."
            )


def stored_digest(connection: Connection) -> str:
    return connection.execute(select(tables.about.c.model)).scalar_one()


def stored_folder(connection: Connection) -> Path:
    """Where the store's model was when the store got it."""
    return Path(os.fsdecode(connection.execute(select(tables.about.c.model_folder)).scalar_one()))
