"""Putting an article into the tables, and taking it out. Its group must then be linked again."""

from sqlalchemy import Connection, Row

from evcoref.encoder.encoding import EncodedDocument
from evcoref.store import decisions, tables, word_index
from evcoref.store.articles import Article, mentions_to_json, update_article
from evcoref.store.encodings import write_encoding
from evcoref.store.matching import Correction
from evcoref.store.model import Model


def put_article(
    connection: Connection, model: Model, encoded: EncodedDocument, digest: str, stored: Row | None
) -> int:
    """Store a new article, or a correction of the one that is `stored`. Returns its number."""
    document, published = encoded.document, encoded.words.article.published
    terms = word_index.weighted_terms(encoded, model.resolver.linker.idf)
    columns = {
        "digest": digest,
        "published": published and published.isoformat(),
        "boilerplate": "[]",
        "terms": word_index.pack(terms),
        "document": document.to_json(),
    }
    if stored is None:
        [number] = tables.take_numbers(connection, "article")
        own = {"number": number, "group_number": number, "id_digest": tables.digest_of(document.id)}
        unlinked = {"mentions": "[]", "last_mention": 0}
        connection.execute(tables.articles.insert(), columns | own | unlinked)
    else:
        number, before = stored.number, Article.of(stored)
        _delete_derived(connection, stored)
        correction = Correction(before.document.text, document.text)
        untouched = filter(None, map(correction.moved, before.mentions))
        update_article(connection, number, **columns, mentions=mentions_to_json(untouched))
        decisions.follow_correction(connection, number, correction)
    word_index.add(connection, number, terms)
    write_encoding(connection, number, model, encoded)
    return number


def delete_article(connection: Connection, stored: Row) -> None:
    _delete_derived(connection, stored)
    connection.execute(tables.decisions.delete().where(tables.decisions.c.article == stored.number))
    connection.execute(tables.articles.delete().where(tables.articles.c.number == stored.number))


def _delete_derived(connection: Connection, stored: Row) -> None:
    word_index.remove(connection, stored.number, stored.terms)
    connection.execute(tables.encodings.delete().where(tables.encodings.c.article == stored.number))
