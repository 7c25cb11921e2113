"""What a corpus labels, so that its silence about something is not learnt as a "no"."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, PositiveFloat


class LabelScheme(BaseModel):
    """`ingest` puts this on each document, from what the document's source declares."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str
    """The source's name. Links are labelled only between documents of one source."""
    weight: PositiveFloat = 1
    """How often an epoch shows each of the source's documents, on average."""
    triggers: Literal["all", "some"] = "all"
    """With `some`, an unmarked word in a labelled region may still be an event."""
    links: Literal["none", "document", "collection"] = "collection"
    """The widest scope in which two mentions of different chains are known to differ."""
    arguments: Literal["none", "entities", "linked"] = "none"
    """`entities` are marked in the text, but not linked to an event."""
    types: str | None = None
    """The name of the scheme that its event types follow. None if it has no types."""
