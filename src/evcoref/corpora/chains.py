"""Chains as plain text, for a person to read."""

import re
from collections.abc import Iterable, Iterator

from evcoref.document import Document, Mention

_CONTEXT = 30


def to_chains(documents: Iterable[Document]) -> Iterator[str]:
    """The longest chain first, with a line for each mention in its context."""
    chains: dict[str, list[tuple[str | None, str]]] = {}
    for document in documents:
        for mention in document.mentions or ():
            name = mention.cluster or f"{document.id}#{mention.id}"
            chains.setdefault(name, []).append((mention.type, _line(document, mention)))
    for name, mentions in sorted(chains.items(), key=lambda chain: -len(chain[1])):
        types = ", ".join(dict.fromkeys(kind for kind, _ in mentions if kind))
        yield _printable(f"{name}  {types}") + "\n"
        yield from (f"    {line}\n" for _, line in mentions)


def _line(document: Document, mention: Mention) -> str:
    text, start, end = document.text, mention.start, mention.end
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    return _printable(f"{document.id}: ...{before}[{text[start:end]}]{after}...")


def _printable(text: str) -> str:
    """One line, with nothing that a terminal would act on."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text).strip()
