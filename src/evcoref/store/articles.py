"""The stored form of an article: its document and its resolved mentions."""

import datetime
import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pydantic import TypeAdapter
from sqlalchemy import Connection, Row, select

from evcoref.schema.document import Document, Mention
from evcoref.store.tables import articles, digest_of

_MENTIONS = TypeAdapter(tuple[Mention, ...])


@dataclass(frozen=True)
class Article:
    number: int
    group: int
    document: Document
    """As it was given."""
    published: datetime.date | None
    mentions_json: str
    last_mention: int
    boilerplate: frozenset[str]

    @classmethod
    def of(cls, row: Row) -> "Article":
        return cls(
            row.number,
            row.group_number,
            Document.model_validate(json.loads(row.document)),
            datetime.date.fromisoformat(row.published) if row.published else None,
            row.mentions,
            row.last_mention,
            frozenset(json.loads(row.boilerplate)),
        )

    @cached_property
    def mentions(self) -> tuple[Mention, ...]:
        """Resolved, with lasting ids."""
        return mentions_from_json(self.mentions_json)

    @property
    def resolved(self) -> Document:
        return self.document.replace(mentions=self.mentions)

    @property
    def dated(self) -> Document:
        """With `date` as it was read. Reading it again would be slow, and repeat any warning."""
        return self.document.replace(date=self.published)


def read_articles(connection: Connection, numbers: Iterable[int]) -> list[Article]:
    query = select(articles).where(articles.c.number.in_(numbers)).order_by(articles.c.number)
    return [Article.of(row) for row in connection.execute(query)]


def find_article(connection: Connection, document_id: str) -> Row | None:
    query = select(articles).where(articles.c.id_digest == digest_of(document_id))
    return connection.execute(query).one_or_none()


def update_article(connection: Connection, number: int, **values: object) -> None:
    connection.execute(articles.update().where(articles.c.number == number), values)


def members_of(connection: Connection, groups: Iterable[int]) -> set[int]:
    query = select(articles.c.number).where(articles.c.group_number.in_(groups))
    return set(connection.scalars(query))


def mentions_to_json(mentions: Iterable[Mention]) -> str:
    return _MENTIONS.dump_json(tuple(mentions), exclude_defaults=True).decode()


def mentions_from_json(text: str) -> tuple[Mention, ...]:
    return _MENTIONS.validate_python(json.loads(text))
