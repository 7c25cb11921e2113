"""Does a store end where a batch run does?

`python -m benchmarks.store_agreement MODEL CORPUS.jsonl --split test [--postgres URL]`

Each source's articles are added a day at a time, and then one at a time in a shuffled order. Last,
10 random articles of those sources are added to 100 others, to count the mentions that keep their
event's id. Every article is encoded once.
"""

import random
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import click
from sqlalchemy import create_engine, make_url

from evcoref import Document, EventStore, Resolver
from evcoref.corpora import jsonl
from evcoref.encoder.encoding import EncodedDocument
from evcoref.errors import OnError
from evcoref.evaluation.comparison import markdown_table
from evcoref.linking.gold import by_source
from evcoref.metrics.documents import score_documents
from evcoref.text.dates import publication_date

BEFORE, ADDED = 100, 10


@contextmanager
def empty_store(postgres: str | None) -> Iterator[str]:
    """The location for a store: a temporary file, or a temporary database on that server."""
    if postgres is None:
        with TemporaryDirectory() as folder:
            yield f"{folder}/store.db"
        return
    name, url = f"evcoref_{secrets.token_hex(6)}", make_url(postgres)
    server = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


class Trials:
    """Stores whose model looks its encodings up."""

    def __init__(self, model: Path, encodings: Iterable[EncodedDocument]) -> None:
        self._model = model
        self.encodings = {encoded.document.id: encoded for encoded in encodings}

    @contextmanager
    def store_at(self, location: str) -> Iterator[EventStore]:
        with EventStore(location, self._model) as store:
            store.model.resolver.read = self._look_up  # type: ignore[method-assign]
            yield store

    def result(self, batches: Iterable[Sequence[Document]], postgres: str | None) -> list[Document]:
        with empty_store(postgres) as location, self.store_at(location) as store:
            for batch in batches:
                store.add(batch)
            return list(store.documents())

    def share_kept(self, documents: Sequence[Document], postgres: str | None) -> float:
        with empty_store(postgres) as location, self.store_at(location) as store:
            store.add(documents[:BEFORE])
            before = _event_ids(store)
            store.add(documents[BEFORE:])
            return 100 * len(before & _event_ids(store)) / len(before)

    def _look_up(
        self, documents: Iterable[Document], on_error: OnError | None = None
    ) -> Iterator[EncodedDocument]:
        return (self.encodings[document.id] for document in documents)


def _event_ids(store: EventStore) -> set[tuple[str, str, str | None]]:
    return {(d.id, m.id, m.cluster) for d in store.documents() for m in d.mentions or ()}


def by_day(documents: Sequence[Document]) -> list[list[Document]]:
    days = {document.id: str(publication_date(document)) for document in documents}
    in_order = sorted(documents, key=lambda document: days[document.id])
    return [list(own) for _, own in groupby(in_order, lambda document: days[document.id])]


def conll(key: Sequence[Document], response: Sequence[Document]) -> float:
    return score_documents(key, response, scope="collection").conll


def report(
    gold: dict[str, list[Document]],
    resolver: Resolver,
    trials: Trials,
    databases: dict[str, str | None],
    draws: int,
) -> None:
    lines = [["Source", "Database", "Order", "Batch CoNLL", "Store CoNLL", "Agreement"]]
    everything = []
    for source, key in gold.items():
        encodings = [trials.encodings[document.id] for document in key]
        given = [encoded.document for encoded in encodings]
        everything += given
        batch = list(resolver.link(encodings, "collection"))
        shuffled = [[document] for document in random.Random(0).sample(given, len(given))]
        for database, postgres in databases.items():
            for order, batches in (("By day", by_day(given)), ("Shuffled", shuffled)):
                stored = trials.result(batches, postgres)
                scores = conll(key, batch), conll(key, stored), conll(batch, stored)
                lines.append([source, database, order, *(f"{score:.1f}" for score in scores)])
                click.echo(lines[-1], err=True)
    click.echo(markdown_table(lines))
    for database, postgres in databases.items() if draws else ():
        samples = (random.Random(n).sample(everything, BEFORE + ADDED) for n in range(draws))
        shares = [trials.share_kept(sample, postgres) for sample in samples]
        each = ", ".join(f"{share:.1f}" for share in shares)
        click.echo(f"{database}: {mean(shares):.1f}% of the mentions keep their id ({each}).")


@click.command()
@click.argument("model", type=Path)
@click.argument("corpus", type=Path)
@click.option("--split", default="dev", show_default=True)
@click.option("--source", "sources", multiple=True, default=("wikinews", "gvc"))
@click.option("--gold-mentions", is_flag=True, help="The default is raw text.")
@click.option("--postgres", metavar="URL", help="Also on this server, in temporary databases.")
@click.option("--draws", default=5, show_default=True, help="Of 10 articles to add to 100.")
def main(
    model: Path,
    corpus: Path,
    split: str,
    sources: tuple[str, ...],
    gold_mentions: bool,
    postgres: str | None,
    draws: int,
) -> None:
    labelled = by_source([document for document in jsonl.read([corpus]) if document.split == split])
    gold = {source: labelled[source] for source in sources}
    unlabelled = {"annotated": None, "label_scheme": None}
    resolver = Resolver.load(model)
    encodings = resolver.read(
        document.replace(**unlabelled, mentions=document.mentions if gold_mentions else None)
        for key in gold.values()
        for document in key
    )
    databases = {"SQLite": None} | ({"PostgreSQL": postgres} if postgres else {})
    report(gold, resolver, Trials(model, encodings), databases, draws)


if __name__ == "__main__":
    main()
