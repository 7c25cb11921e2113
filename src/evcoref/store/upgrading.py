"""Moving a store to another model. Every step commits in batches, so a new run resumes it.

1. Encode each article again, beside its old encoding. The store goes on with its old model.
2. Switch, once no article lacks a new encoding. From here on, only new vectors are read.
3. Link each group again, which carries the ids over.
4. Delete the old encodings.
"""

import logging
from typing import get_args

from sqlalchemy import Connection, Select, distinct, func, select

from evcoref.errors import InputError
from evcoref.store.adding import BATCH, batches
from evcoref.store.articles import Article
from evcoref.store.database import Database
from evcoref.store.encodings import write_encoding
from evcoref.store.model import Model, stored_digest
from evcoref.store.records import ChangeName, Kind, Upgraded
from evcoref.store.relinking import relink
from evcoref.store.tables import about, articles, changes, counters, encodings

log = logging.getLogger(__name__)


def upgrade(database: Database, model: Model, dry_run: bool) -> Upgraded:
    encoded = 0
    while True:
        encoded += _encode_missing(database, model)
        with database.writing() as connection:
            if connection.execute(_unencoded(model).limit(1)).first():
                continue  # Another writer has added or corrected an article meanwhile.
            last_change = select(counters.c.last).where(counters.c.name == "change")
            start = connection.execute(last_change).scalar_one()
            connection.execute(about.update().values(model.columns))
            if not dry_run:
                break
            position: int | None = 0
            while position is not None:
                position = _relink_next(connection, model, position)
            summary = _summary(connection, encoded, start)
            connection.rollback()
            return summary

    position = 0
    while position is not None:
        with database.writing() as connection:
            model.check(connection)
            position = _relink_next(connection, model, position)
    _delete_old_encodings(database)
    with database.reading() as connection:
        return _summary(connection, encoded, start)


def is_on(database: Database, digest: str) -> bool:
    """Whether the store has that model, and no upgrade to it is left to finish."""
    with database.reading() as connection:
        stale = select(articles.c.number).where(articles.c.linked_by != digest).limit(1)
        return stored_digest(connection) == digest and not connection.execute(stale).first()


def _unencoded(model: Model) -> Select:
    own = (encodings.c.article == articles.c.number) & (encodings.c.model == model.digest)
    return select(articles).where(~select(encodings.c.article).where(own).exists())


def _encode_missing(database: Database, model: Model) -> int:
    """An article that the new model refuses stops the upgrade, for it would lose its events."""
    position = encoded = 0
    faults: list[InputError] = []
    while True:
        with database.reading() as connection:
            query = _unencoded(model).where(articles.c.number > position)
            rows = connection.execute(query.order_by(articles.c.number).limit(BATCH)).all()
        if not rows:
            break
        position = rows[-1].number
        documents = [Article.of(row).dated for row in rows]
        row_of = {document.id: row for document, row in zip(documents, rows, strict=True)}
        results = list(model.resolver.read(documents, faults.append))
        with database.writing() as connection:
            for result in results:
                row = row_of[result.document.id]
                same = (articles.c.number == row.number) & (articles.c.digest == row.digest)
                if connection.execute(_unencoded(model).where(same)).first():
                    write_encoding(connection, row.number, model, result)
        encoded += len(results)
        log.info("Encoded %d articles.", encoded)
    if faults:
        remedy = "The store keeps its model. Remove those articles, or choose another model."
        raise InputError("\n".join([*map(str, faults), remedy]))
    return encoded


def _relink_next(connection: Connection, model: Model, position: int) -> int | None:
    """Link the next articles after `position` that another model has linked.

    Returns the new position, or None at the end.
    """
    stale = (articles.c.linked_by != model.digest) & (articles.c.number > position)
    query = select(articles.c.number).where(stale).order_by(articles.c.number).limit(BATCH)
    numbers = set(connection.scalars(query))
    relink(connection, model, numbers)
    return max(numbers, default=None)


def _delete_old_encodings(database: Database) -> None:
    with database.reading() as connection:
        old = encodings.c.model != stored_digest(connection)
        numbers = connection.scalars(select(encodings.c.article).where(old)).all()
    for batch in batches(numbers):
        with database.writing() as connection:
            old = encodings.c.model != stored_digest(connection)
            connection.execute(encodings.delete().where(old, encodings.c.article.in_(batch)))


def _summary(connection: Connection, encoded: int, start: int) -> Upgraded:
    kind_and_change = changes.c.kind, changes.c.change
    query = select(*kind_and_change, func.count(distinct(changes.c.number)))
    rows = connection.execute(query.where(changes.c.sequence > start).group_by(*kind_and_change))
    counts: dict[Kind, dict[ChangeName, int]] = {
        kind: dict.fromkeys(get_args(ChangeName), 0) for kind in get_args(Kind)
    }
    for kind, change, count in rows:
        counts[kind][change] = count
    return Upgraded(encoded=encoded, events=counts["event"], stories=counts["story"])
