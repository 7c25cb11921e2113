"""Adding and removing articles, a batch in each transaction."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from evcoref.errors import InputError, OnError
from evcoref.schema.document import Document
from evcoref.store.articles import find_article
from evcoref.store.database import Database
from evcoref.store.editing import delete_article, put_article
from evcoref.store.incoming import content_digest
from evcoref.store.model import Model
from evcoref.store.records import Added
from evcoref.store.relinking import relink

BATCH = 64
"""Articles in one transaction. It bounds the memory, and the work that a kill undoes."""

T = TypeVar("T")


def add_articles(
    database: Database, model: Model, documents: Iterable[Document], on_error: OnError
) -> Added:
    added = Added()
    for batch in batches(_new_or_changed(database, documents, added)):
        latest = {document.id: document for document in batch}
        added.unchanged += len(batch) - len(latest)
        # This is the slow part, and other writers need not wait for it.
        encodings = list(model.resolver.read(latest.values(), on_error))
        with database.writing() as connection:
            model.check(connection)
            changed = set()
            for encoded in encodings:
                digest = content_digest(latest[encoded.document.id])
                stored = find_article(connection, encoded.document.id)
                if stored and stored.digest == digest:  # Another writer has just added it.
                    added.unchanged += 1
                    continue
                changed.add(put_article(connection, model, encoded, digest, stored))
                added.corrected += stored is not None
                added.new += stored is None
            relink(connection, model, changed)
    return added


def remove_articles(database: Database, model: Model, ids: Sequence[str], on_error: OnError) -> int:
    removed = 0
    for batch in batches(dict.fromkeys(ids)):
        with database.writing() as connection:
            model.check(connection)
            shrunk = set()
            for name in batch:
                if stored := find_article(connection, name):
                    delete_article(connection, stored)
                    shrunk.add(stored.group_number)
                    removed += 1
                else:
                    on_error(InputError(f"the store has no article {name!r}. Check the id."))
            relink(connection, model, set(), shrunk)
    return removed


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, BATCH)):
        yield batch


def _new_or_changed(
    database: Database, documents: Iterable[Document], added: Added
) -> Iterator[Document]:
    """The others are counted in `added`, and never reach the model."""
    for document in documents:
        with database.reading() as connection:
            stored = find_article(connection, document.id)
        if stored and stored.digest == content_digest(document):
            added.unchanged += 1
        else:
            yield document
