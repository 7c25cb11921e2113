"""What a registry keeps beside the bundles' files, as JSON."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints

from evcoref.config import Section
from evcoref.registry.errors import RegistryError
from evcoref.registry.store import stays_inside
from evcoref.runtime.bundle.manifest import MANIFEST

FORMAT = 1
TRAINING, DVC_LOCK = "training.json", "dvc.lock"
"""The names of a version's attachments."""


def _inside(path: str) -> str:
    if not stays_inside(path):
        raise ValueError("this path leads out of the bundle")
    return path


Files = dict[
    Annotated[str, AfterValidator(_inside)],
    Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")],
]
"""Path -> SHA-256."""


class Dated(Section):
    time: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Lineage(Section):
    commit: str | None
    """Of the checkout that held the bundle. It ends in `-dirty` if the code had been edited."""
    data: dict[str, Any]
    params: dict[str, Any]


class Version(Dated):
    number: int
    files: Files
    attachments: Files = {}
    scores: dict[str, Any]
    lineage: Lineage

    @property
    def digest(self) -> str:
        """Stands for the whole bundle, since the manifest has the digests of the other files."""
        return self.files[MANIFEST]


class Move(Dated):
    action: Literal["promote", "rollback"]
    version: int
    """What is live after the move."""
    reason: str = ""


class Pointer(Section):
    """Moves are only ever added, so no two states of the pointer are equal."""

    history: tuple[Move, ...] = ()

    @property
    def live(self) -> int | None:
        return self.history[-1].version if self.history else None

    @property
    def previous(self) -> int | None:
        """Where a rollback leads: never to a version that was itself rolled back since."""
        standing: list[int] = []
        for move in self.history:
            left = standing[-1] if move.action == "rollback" else move.version
            standing = [version for version in standing if version != left]
            if move.action == "promote":
                standing.append(move.version)
        return standing[-2] if len(standing) > 1 else None

    def has_served(self, number: int) -> bool:
        return any(move.version == number for move in self.history)

    def promoted(self, number: int, reason: str = "") -> "Pointer":
        return Pointer(
            history=(*self.history, Move(action="promote", version=number, reason=reason))
        )

    def rolled_back(self, reason: str = "") -> "Pointer":
        if self.previous is None:
            raise RegistryError("there is no earlier version to go back to. Promote one instead.")
        move = Move(action="rollback", version=self.previous, reason=reason)
        return Pointer(history=(*self.history, move))


class Decision(Dated):
    """How the retraining flow ended on one state of the data and parameters."""

    outcome: Literal["promoted", "rejected", "rolled back"]
    version: int
    reason: str
