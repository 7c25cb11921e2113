"""What a store's methods return, and how ids are written."""

import re
from typing import Literal

from pydantic import BaseModel, ConfigDict

from evcoref.schema.events import Event
from evcoref.schema.stories import Story

Kind = Literal["event", "story"]
ChangeName = Literal["created", "updated", "merged", "split", "removed"]

RECORD_TYPES: dict[Kind, type[Event] | type[Story]] = {"event": Event, "story": Story}


def id_of(kind: Kind, number: int) -> str:
    """`e12` for an event, `s3` for a story."""
    return f"{kind[0]}{number}"


def is_id(kind: Kind, name: str) -> bool:
    return bool(re.fullmatch(rf"{kind[0]}[1-9][0-9]{{0,17}}", name))


def number_of(name: str) -> int:
    return int(name[1:])


class Entry(BaseModel):
    """What has become of an id."""

    model_config = ConfigDict(frozen=True)

    id: str
    state: Literal["live", "merged", "removed"]
    merged_into: str | None
    """Where its merges have led. That may since have been removed."""
    record: Event | Story | None
    """Its own, or that of `merged_into`."""


class Change(BaseModel):
    """One line of the change feed."""

    model_config = ConfigDict(frozen=True)

    sequence: int
    kind: Kind
    change: ChangeName
    id: str
    merged_into: str | None
    split_from: str | None
    record: Event | Story | None
    """As it is when the feed is read. None if `id` has been merged or removed by then."""


class Added(BaseModel):
    """What became of the articles of one call."""

    new: int = 0
    corrected: int = 0
    unchanged: int = 0
    set_aside: list[str] = []
    """A message for each article or file that was at fault."""

    def __add__(self, other: "Added") -> "Added":
        return Added(**{name: value + getattr(other, name) for name, value in self})

    @property
    def summary(self) -> str:
        return f"{self.new:,} new, {self.corrected:,} corrected, {self.unchanged:,} unchanged."


class Upgraded(BaseModel):
    encoded: int
    """The number of articles that this call encoded."""
    events: dict[ChangeName, int]
    stories: dict[ChangeName, int]
    """The number of ids with each kind of change."""
