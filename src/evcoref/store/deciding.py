"""From what a person names, events or mentions, to a decision about mentions."""

from sqlalchemy import Connection

from evcoref.errors import InputError
from evcoref.schema.events import Event
from evcoref.store import queries
from evcoref.store.articles import Article, find_article
from evcoref.store.decisions import Anchor, Decision, Verdict
from evcoref.store.records import is_id


def decision_about(
    connection: Connection, verdict: Verdict, first: str, second: str | None
) -> Decision:
    """Each name is an event's id, or `DOCUMENT#MENTION`. Without `second`, it is first's event.

    A mention that is separated from its own event is separated from the rest of it.
    """
    one = _anchors(connection, first)
    other = _anchors(connection, second or str(one[0].mention.cluster))
    if verdict == "separate":
        smaller, larger = sorted((one, other), key=len)
        one, other = [anchor for anchor in larger if anchor not in smaller], smaller
        if not one:
            raise InputError(
                f"there is nothing to separate {first!r} from. Name two events, or a mention of a "
                "longer event as DOCUMENT#MENTION."
            )
    return Decision(verdict, (one, other))


def _anchors(connection: Connection, name: str) -> list[Anchor]:
    if is_id("event", name):
        event = queries.entry(connection, "event", name).record
        if not isinstance(event, Event):
            raise InputError(f"event {name} was removed. Name one that `store events` lists.")
        found = (_mentions_in(connection, document) for document in event.documents)
        return [a for own in found for a in own if a.mention.cluster == event.cluster]
    # A document's id and a mention's may both hold a #.
    for at in (at for at, character in enumerate(name) if character == "#"):
        for anchor in _mentions_in(connection, name[:at]):
            if anchor.mention.id == name[at + 1 :]:
                return [anchor]
    raise InputError(
        f"{name!r} is no event or mention of this store. Name an event as in e12, or a mention by "
        "its document and its own id, as in article-7#m3."
    )


def _mentions_in(connection: Connection, document_id: str) -> list[Anchor]:
    row = find_article(connection, document_id)
    return [Anchor(row.number, mention) for mention in Article.of(row).mentions] if row else []
