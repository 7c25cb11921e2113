"""How many of their events 100 real articles keep when they are written in another form.

python -m benchmarks.kept_events MODEL WIKINEWS.csv
"""

import csv
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.written_forms import NOTICE, WRITTEN_FORMS
from evcoref.encoder.encoding import EncodedDocument
from evcoref.runtime.resolver import Resolver
from evcoref.schema.document import Document, Mention
from evcoref.text.cleaning import clean
from evcoref.text.sentences import sentence_starts

FORMS = WRITTEN_FORMS | {"shared footer that reads as news": lambda text: f"{text}\n\n{NOTICE}"}


class Trigger(NamedTuple):
    """A mention, named in a way that no written form changes."""

    article: str
    letters: str
    occurrence: int
    """How often the article has these letters before."""


Event = frozenset[Trigger]


class Kept(NamedTuple):
    """Shares of what the plain articles have."""

    triggers: float
    events: float
    """An event is kept if its chain has exactly the same mentions."""
    new_triggers: float


def read_articles(file: Path, count: int = 100) -> list[Document]:
    """The first articles of a Wikinews table, with a headline in place of their date line."""
    articles = []
    with file.open(encoding="utf-8", newline="") as table:
        for number, row in enumerate(islice(csv.DictReader(table), count)):
            lines = [row["title"], *row["text"].splitlines()[1:]]
            text = "\n\n".join(" ".join(line.split()) for line in lines if line.strip())
            articles.append(Document(id=str(number), text=text, date=row["date"]))
    return articles


class Comparison:
    """Resolves the articles as one collection. What cleaning makes the same is resolved once."""

    def __init__(self, resolver: Resolver, articles: Sequence[Document]) -> None:
        self._resolver, self._articles = resolver, articles
        self._encodings: dict[Hashable, EncodedDocument] = {}
        self._events: dict[Hashable, set[Event]] = {}
        self.plain = self._events_in(str)

    def kept(self, form: Callable[[str], str]) -> Kept:
        events = self._events_in(form)
        before, after = frozenset().union(*self.plain), frozenset().union(*events)
        return Kept(
            triggers=len(before & after) / len(before),
            events=len(self.plain & events) / len(self.plain),
            new_triggers=len(after - before) / len(before),
        )

    def _events_in(self, form: Callable[[str], str]) -> set[Event]:
        written = [self._resolver.check(a.replace(text=form(a.text))) for a in self._articles]
        keys = tuple(map(_as_read, written))
        if keys not in self._events:
            unread = {k: d for k, d in zip(keys, written, strict=True) if k not in self._encodings}
            self._encodings.update(zip(unread, self._resolver.encode(unread.values()), strict=True))
            self._events[keys] = self._link([self._encodings[key] for key in keys])
        return self._events[keys]

    def _link(self, encodings: Sequence[EncodedDocument]) -> set[Event]:
        chains = defaultdict(set)
        resolved = self._resolver.link(encodings, "collection")
        for encoded, document in zip(encodings, resolved, strict=True):
            in_cleaned = zip(encoded.mentions, encoded.cleaned.mentions or (), strict=True)
            triggers = {given.start: _trigger(own, encoded.cleaned) for given, own in in_cleaned}
            for mention in document.mentions or ():
                chains[mention.cluster].add(triggers[mention.start])
        return set(map(frozenset, chains.values()))


def _as_read(article: Document) -> Hashable:
    """All that the model sees of an article: its paragraphs' words, and its sentences'."""
    assert article.language
    cleaned = clean(article, article.language).document
    borders = pairwise([*sentence_starts(cleaned, article.language), len(cleaned.text)])
    sentences = (cleaned.text[start:end] for start, end in borders)
    return article.id, article.language, _words(cleaned.text.split("\n\n")), _words(sentences)


def _words(passages: Iterable[str]) -> tuple[str, ...]:
    return tuple(" ".join(passage.split()) for passage in passages if passage.strip())


def _trigger(mention: Mention, cleaned: Document) -> Trigger:
    letters = _letters(mention.text_in(cleaned.text))
    return Trigger(cleaned.id, letters, _letters(cleaned.text[: mention.start]).count(letters))


def _letters(text: str) -> str:
    return re.sub(r"\W+", "", text).casefold()


def main(model: Path, table: Path) -> None:
    comparison = Comparison(Resolver.load(model), read_articles(table))
    print(f"{len(comparison.plain):,} events of {sum(map(len, comparison.plain)):,} mentions\n")
    print("| Form | Triggers kept | Events kept | New triggers |\n|---|--:|--:|--:|")
    for name, form in FORMS.items():
        shares = " | ".join(f"{share:.1%}" for share in comparison.kept(form))
        print(f"| {name} | {shares} |", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
