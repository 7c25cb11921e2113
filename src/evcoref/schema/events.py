"""An event: a chain of mentions, and what they say together."""

from pydantic import BaseModel, ConfigDict

from evcoref.schema.document import Status


class Source(BaseModel):
    """An article, as a reader would cite it."""

    model_config = ConfigDict(frozen=True)

    document: str
    title: str | None
    """Its `title`, or else the headline that its text starts with."""
    date: str | None
    """The day of publication, as YYYY-MM-DD."""
    url: str | None
    """As given, so check its scheme before you make it a link."""


class EventMention(BaseModel):
    model_config = ConfigDict(frozen=True)

    document: str
    id: str
    start: int
    end: int
    trigger: str
    confidence: float | None


class Event(BaseModel):
    """One chain. Participants, places and times are as written, the most frequent first."""

    model_config = ConfigDict(frozen=True)

    cluster: str
    label: str
    """One line, cut from the text around one of its mentions."""
    date: str | None
    """YYYY-MM-DD, YYYY-MM or YYYY. None where the text does not say."""
    status: Status | None
    """None if no mention has one."""
    story: str
    """The `id` of the story that says most about it."""
    importance: float
    """Higher is more newsworthy. An article that leads with the event adds about 1."""
    main: bool
    """Whether it is on its story's timeline."""
    representative: EventMention
    type: str | None
    confidence: float | None
    """The mean of its mentions' confidences."""
    participants: tuple[str, ...]
    places: tuple[str, ...]
    times: tuple[str, ...]
    documents: tuple[str, ...]
    sources: tuple[Source, ...]
    """One for each of `documents`."""
    mentions: tuple[EventMention, ...]
