"""Which articles a change reaches, and how the Linker groups them.

The Linker groups the changed articles with their stored groups and their nearest neighbours. If a
neighbour lands among them, its own group is opened too, until no more are reached.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

from scipy.cluster.hierarchy import DisjointSet
from sqlalchemy import Connection

from evcoref.encoder.encoding import EncodedDocument
from evcoref.linking.boilerplate import find_boilerplate, without_boilerplate
from evcoref.linking.groups import ArticleGroup
from evcoref.store import word_index
from evcoref.store.articles import Article, members_of, read_articles, update_article
from evcoref.store.decisions import read_decisions
from evcoref.store.encodings import read_encoding
from evcoref.store.model import Model


@dataclass(frozen=True)
class Group:
    """Articles whose events no other article has: a group of the Linker's with all copies of its
    articles, or several such groups that a person's decisions connect."""

    articles: Sequence[Article]
    encodings: Sequence[EncodedDocument]
    parts: Sequence[ArticleGroup]

    @property
    def number(self) -> int:
        return self.articles[0].number


class Neighbourhood:
    """The articles that one transaction has read."""

    def __init__(self, connection: Connection, model: Model) -> None:
        self._connection, self._model = connection, model
        self._linker = model.resolver.linker
        self._articles: dict[int, Article] = {}
        self._whole: dict[int, EncodedDocument] = {}
        self._trimmed: dict[int, EncodedDocument] = {}

    def regroup(self, changed: Set[int]) -> list[Group]:
        """The new groups. Together they hold whole stored groups, those of `changed` among them."""
        self._read(changed)
        changed = changed | self._learn_boilerplate(changed)
        nearby = {other for number in changed for other in self._neighbours(number)}
        shown = nearby | changed
        grouped: list[Group] = []
        opened: set[int] = set()
        reached = set(changed)
        while True:
            opened |= members_of(self._connection, {self._articles[n].group for n in reached})
            if not grouped or not opened <= shown:
                shown |= opened
                grouped = self._groups(sorted(shown))
            due = [group for group in grouped if any(a.number in opened for a in group.articles)]
            reached = {article.number for group in due for article in group.articles} - opened
            if not reached:
                return due

    def _read(self, numbers: Iterable[int]) -> None:
        for article in read_articles(self._connection, set(numbers) - self._articles.keys()):
            self._articles[article.number] = article
            self._whole[article.number] = read_encoding(self._connection, article, self._model)

    def _without_boilerplate(self, number: int) -> EncodedDocument:
        if number not in self._trimmed:
            whole, boilerplate = self._whole[number], set(self._articles[number].boilerplate)
            self._trimmed[number] = without_boilerplate(whole, boilerplate, self._linker.idf)
        return self._trimmed[number]

    def _learn_boilerplate(self, changed: Set[int]) -> set[int]:
        """`Linker.trim` needs the whole collection. So it is shown the articles that open or end
        alike, and each remembers what to leave out. Returns those that have more to leave out."""
        alike = set(changed)
        for number in changed:
            alike |= word_index.with_same_edge(self._connection, self._whole[number])
        self._read(alike)
        found = find_boilerplate([self._whole[number] for number in alike])
        affected = set()
        for number in alike:
            article = self._articles[number]
            text = " ".join(self._whole[number].cleaned.text.split())
            own = article.boilerplate | {sentence for sentence in found if sentence in text}
            if own != article.boilerplate:
                self._articles[number] = replace(article, boilerplate=own)
                update_article(self._connection, number, boilerplate=json.dumps(sorted(own)))
                affected.add(number)
        return affected

    def _neighbours(self, number: int) -> list[int]:
        terms = word_index.weighted_terms(self._without_boilerplate(number), self._linker.idf)
        return word_index.neighbours(self._connection, number, terms)

    def _groups(self, numbers: Sequence[int]) -> list[Group]:
        self._read(numbers)
        encodings = {number: self._without_boilerplate(number) for number in numbers}
        copies = defaultdict(list)
        for number, encoded in encodings.items():
            copies[encoded.fingerprint].append(number)
        parts = [
            ([number for encoded in part.encodings for number in copies[encoded.fingerprint]], part)
            for part in self._linker.group(list(encodings.values()), "collection")
        ]
        decisions = read_decisions(self._connection, numbers)
        linked = [list(decision.articles) for decision in decisions if decision.verdict == "link"]
        joined = DisjointSet(numbers)
        for together in (*(members for members, _ in parts), *linked):
            for number in together:
                joined.merge(together[0], number)
        parts_of = defaultdict(list)
        for members, part in parts:
            parts_of[joined[members[0]]].append(part)
        return [
            Group(
                [self._articles[number] for number in members],
                [encodings[number] for number in members],
                parts_of[joined[members[0]]],
            )
            for members in map(sorted, joined.subsets())
        ]
