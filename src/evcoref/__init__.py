"""Event coreference for English and Dutch news."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from evcoref.errors import naming_extras

# Users' text is often licensed or private. These must be set before the libraries are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DVC_NO_ANALYTICS", "1")
os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")

if TYPE_CHECKING:
    from evcoref.events import events_and_stories, list_events, list_stories
    from evcoref.report.viewer import show
    from evcoref.runtime.resolver import Resolver
    from evcoref.schema.document import Document, Mention
    from evcoref.schema.events import Event
    from evcoref.schema.stories import Story
    from evcoref.serving.client import AsyncClient, Client
    from evcoref.store.event_store import EventStore

__all__ = [
    "AsyncClient",
    "Client",
    "Document",
    "Event",
    "EventStore",
    "Mention",
    "Resolver",
    "Story",
    "events_and_stories",
    "list_events",
    "list_stories",
    "show",
]

_HOMES = {
    "AsyncClient": "evcoref.serving.client",
    "Client": "evcoref.serving.client",
    "Document": "evcoref.schema.document",
    "Event": "evcoref.schema.events",
    "EventStore": "evcoref.store.event_store",
    "Mention": "evcoref.schema.document",
    "Resolver": "evcoref.runtime.resolver",
    "Story": "evcoref.schema.stories",
    "events_and_stories": "evcoref.events",
    "list_events": "evcoref.events",
    "list_stories": "evcoref.events",
    "show": "evcoref.report.viewer",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `evcoref --help` loads no model library."""
    if name not in _HOMES:
        raise AttributeError(f"module 'evcoref' has no attribute {name!r}")
    with naming_extras():
        return getattr(import_module(_HOMES[name]), name)
