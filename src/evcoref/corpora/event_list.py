"""Documents written event by event or story by story: as JSONL, or as text for a person to read."""

import re
from collections.abc import Iterable, Iterator

from evcoref.events import list_events, list_stories
from evcoref.schema.document import Document, Mention, Scope
from evcoref.schema.events import Event

_CONTEXT = 30


def events_in(documents: Iterable[Document], scope: Scope) -> Iterator[Event]:
    return (event for group in _groups(documents, scope) for event in list_events(group))


def main_events_in(documents: Iterable[Document], scope: Scope) -> Iterator[Event]:
    return (event for event in events_in(documents, scope) if event.main)


def to_events(documents: Iterable[Document], scope: Scope = "collection") -> Iterator[str]:
    return (event.model_dump_json() + "\n" for event in events_in(documents, scope))


def to_main_events(documents: Iterable[Document], scope: Scope = "collection") -> Iterator[str]:
    return (event.model_dump_json() + "\n" for event in main_events_in(documents, scope))


def to_stories(documents: Iterable[Document]) -> Iterator[str]:
    yield from (story.model_dump_json() + "\n" for story in list_stories(documents))


def to_chains(documents: Iterable[Document], scope: Scope = "collection") -> Iterator[str]:
    """The longest chain first, with a line for each mention in its context."""
    for group in _groups(documents, scope):
        chains: dict[str, list[tuple[str | None, str]]] = {}
        for document in group:
            for mention in document.mentions or ():
                chain = chains.setdefault(document.event_of(mention), [])
                chain.append((mention.type, _line(document, mention)))
        for name, mentions in sorted(chains.items(), key=lambda chain: -len(chain[1])):
            types = ", ".join(dict.fromkeys(kind for kind, _ in mentions if kind))
            yield printable(f"{name}  {types}") + "\n"
            yield from (f"    {line}\n" for _, line in mentions)


def printable(text: str) -> str:
    """One line, with nothing that a terminal would act on."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text).strip()


def _groups(documents: Iterable[Document], scope: Scope) -> Iterable[Iterable[Document]]:
    """The documents that a chain can run through. Only one group's events are held at a time."""
    return [documents] if scope == "collection" else ([document] for document in documents)


def _line(document: Document, mention: Mention) -> str:
    text, start, end = document.text, mention.start, mention.end
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    return printable(f"{document.id}: ...{before}[{text[start:end]}]{after}...")
