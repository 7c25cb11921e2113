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
    """The git commit of the bundle's checkout. It ends in `-dirty` if the code was edited."""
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
        """The bundle's digest: that of its manifest, which has the digests of the other files."""
        return self.files[MANIFEST]


class Move(Dated):
    action: Literal["promote", "rollback"]
    version: int
    """What is live after the move."""
    reason: str = ""


class Pointer(Section):
    """Which version is live, as a history of moves. Moves are only ever added."""

    history: tuple[Move, ...] = ()

    @property
    def live(self) -> int | None:
        return self.history[-1].version if self.history else None

    @property
    def previous(self) -> int | None:
        """The version that a rollback would make live. It skips those that were rolled back."""
        stack: list[int] = []
        for move in self.history:
            if move.action == "rollback":
                stack.pop()
            else:
                stack = [version for version in stack if version != move.version]
                stack.append(move.version)
        return stack[-2] if len(stack) > 1 else None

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
