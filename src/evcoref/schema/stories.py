"""A story: the articles about one incident, and its timeline."""

from pydantic import BaseModel, ConfigDict

from evcoref.schema.events import Event, Source


class Story(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    """The id of its first article."""
    title: str
    dates: tuple[str, str] | None
    """The first and last day of publication. None if no article is dated."""
    importance: float
    """Its number of articles, plus the importance of its main events. Less if it is not news."""
    articles: tuple[Source, ...]
    """The earliest first. Every article is in exactly one story."""
    events: tuple[Event, ...]
    """Its main events, in time order."""
