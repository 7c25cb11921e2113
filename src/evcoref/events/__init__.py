"""From resolved documents to what a reader wants: events and stories. No model is involved."""

from evcoref.events.listing import events_and_stories, list_events, list_stories

__all__ = ["events_and_stories", "list_events", "list_stories"]
