"""Does adding an article slow down as a store grows?

`python -m benchmarks.store_growth MODEL CORPUS.jsonl [--postgres URL]`

Two stores get the same whole articles, the dev split of Wikinews and GVC, and are filled up with
briefs that are made from those and reuse their vectors. Articles that were kept back are then added
to each store, and resolved alone, in turns. CPU time leaves out a PostgreSQL server's own.
"""

import datetime
import os
import random
import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import click
from sqlalchemy import Connection, Table

from benchmarks.collection import many_stories
from benchmarks.measuring import Cost, python
from benchmarks.store_agreement import Trials, empty_store
from evcoref import Document, EventStore, events_and_stories
from evcoref.corpora import jsonl
from evcoref.encoder.encoding import EncodedDocument
from evcoref.evaluation.comparison import markdown_table
from evcoref.linking.gold import by_source
from evcoref.store import tables, word_index
from evcoref.store.articles import mentions_to_json
from evcoref.store.encodings import encoding_columns
from evcoref.store.entries import Draft
from evcoref.store.model import Model

BRIEF_MENTIONS = 8
"""With all their mentions, 100,000 articles would take about 30 GB."""
_NUMBERS_EACH = BRIEF_MENTIONS + 1
_AT_ONCE = 5_000

Rows = dict[Table, list[dict[str, Any]]]


class Brief:
    """The opening of an article, and the rows that its variants share. Each mention is an event."""

    def __init__(self, whole: EncodedDocument, model: Model) -> None:
        mentions = whole.mentions[:BRIEF_MENTIONS]
        end = max(span.end for mention in mentions for span in (mention, *mention.arguments))
        self.document = Document(
            id="ARTICLE", text=whole.document.text[:end], language="en", mentions=mentions
        )
        vectors, kinds = whole.vectors[:BRIEF_MENTIONS], whole.kinds[:BRIEF_MENTIONS]
        self._encoded = replace(whole, mentions=mentions, vectors=vectors, kinds=kinds)
        self._model, self._encoding = model, encoding_columns(model, self._encoded)
        named = [mention.replace(cluster=f"e{n}") for n, mention in enumerate(mentions)]
        self._mentions = mentions_to_json(named)
        events, [story] = events_and_stories([self.document.replace(mentions=tuple(named))])
        languages = {"ARTICLE": "en"}
        self._entries = [("event", Draft.of_event(0, event, languages)) for event in events]
        story = story.model_copy(update={"id": "s0"})
        self._entries.append(("story", Draft.of_story(0, story, languages)))

    def add_variant(self, rows: Rows, number: int, text: str, day: str) -> None:
        """The article's number sets those of its events, its story and its changes."""
        name, first = f"brief-{number}", number * _NUMBERS_EACH

        def renamed(json: str) -> str:
            json = re.sub(r'"([es])(\d)"', lambda old: f'"{old[1]}{first + int(old[2])}"', json)
            return json.replace("ARTICLE", name)

        document = Document(id=name, text=text, language="en")
        encoded = replace(self._encoded, cleaned=document)
        terms = word_index.weighted_terms(encoded, self._model.resolver.linker.idf)
        article = {
            "number": number,
            "id_digest": tables.digest_of(name),
            "digest": "",
            "group_number": number,
            "linked_by": self._model.digest,
            "published": day,
            "last_mention": BRIEF_MENTIONS,
            "boilerplate": "[]",
            "terms": word_index.pack(terms),
            "document": document.to_json(),
            "mentions": renamed(self._mentions),
        }
        rows[tables.articles].append(article)
        rows[tables.encodings].append({"article": number, **self._encoding})
        rows[tables.postings] += (
            {"term": term, "article": number, "weight": weight} for term, weight in terms.items()
        )
        for sequence, (kind, draft) in enumerate(self._entries, first):
            own = {"kind": kind, "number": first + draft.number}
            entry = {"group_number": number, "record": renamed(draft.record), **own}
            rows[tables.entries].append(draft._asdict() | entry)
            rows[tables.changes].append({"sequence": sequence, "change": "created", **own})


def fill(store: EventStore, briefs: Sequence[Brief], count: int) -> None:
    """Make the store, and write that many articles to it in bulk, without linking them."""
    store.add([])
    idf, rng = store.model.resolver.linker.idf, random.Random(0)
    variants = zip(cycle(briefs), many_stories([brief.document for brief in briefs], idf))
    for start in range(1, count + 1, _AT_ONCE):
        rows: Rows = defaultdict(list)
        numbers = range(start, min(start + _AT_ONCE, count + 1))
        for number, (brief, variant) in zip(numbers, variants, strict=False):
            day = datetime.date(2005, 1, 1) + datetime.timedelta(rng.randrange(20 * 365))
            brief.add_variant(rows, number, variant.text, day.isoformat())
        rows[tables.postings].sort(key=lambda row: row["term"])
        with store.database.writing() as connection:
            for table, own in rows.items():
                _insert_in_bulk(connection, table, own)
            connection.execute(tables.counters.update().values(last=(count + 1) * _NUMBERS_EACH))
    with store.database.writing() as connection:
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql("ANALYZE")  # The server does this itself as a store grows.


def _insert_in_bulk(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    columns, values = ", ".join(rows[0]), [tuple(row.values()) for row in rows]
    cursor: Any = connection.connection.cursor()
    if connection.dialect.name == "sqlite":
        marks = ", ".join("?" * len(rows[0]))
        cursor.executemany(f"INSERT INTO {table.name} ({columns}) VALUES ({marks})", values)
        return
    with cursor.copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy:
        for row in values:
            copy.write_row(row)


def compare(title: str, ways: dict[str, Callable[[Any], object]], inputs: Sequence[Any]) -> None:
    """The mean cost of each way. A change in the machine's load falls on them all."""
    costs = defaultdict(list)
    for n, given in enumerate(inputs):
        for name in random.Random(n).sample(list(ways), len(ways)):
            wall, cpu = time.perf_counter(), sum(os.times()[:4])
            result = ways[name](given)
            gigabytes = result.gigabytes if isinstance(result, Cost) else 0
            costs[name].append((time.perf_counter() - wall, sum(os.times()[:4]) - cpu, gigabytes))
    lines = [[title, "Seconds", "CPU seconds", "Most GB"]]
    for name in ways:
        walls, cpus, memories = zip(*costs[name], strict=True)
        memory = f"{max(memories):.2f}" if max(memories) else ""
        lines.append([name, f"{mean(walls):.2f}", f"{mean(cpus):.2f}", memory])
    click.echo(markdown_table(lines))


@click.command()
@click.argument("model", type=Path)
@click.argument("corpus", type=Path)
@click.option("--postgres", metavar="URL", help="On this server, in temporary databases.")
@click.option("--size", "sizes", multiple=True, default=(1_000, 100_000), help="In articles.")
@click.option("--calls", default=20, show_default=True, help="Articles added in this process.")
@click.option("--commands", default=4, show_default=True, help="Those added by `store add`.")
def main(
    model: Path,
    corpus: Path,
    postgres: str | None,
    sizes: tuple[int, ...],
    calls: int,
    commands: int,
) -> None:
    labelled = by_source([document for document in jsonl.read([corpus]) if document.split == "dev"])
    articles = [
        Document(id=d.id, text=d.text, title=d.title, date=d.date)
        for d in (*labelled["wikinews"], *labelled["gvc"])
    ]
    random.Random(0).shuffle(articles)
    later, earlier = articles[: calls + commands], articles[calls + commands :]
    loaded = Model.load(model)
    resolver = loaded.resolver
    trials = Trials(model, resolver.read(earlier))
    briefs = [Brief(encoded, loaded) for encoded in trials.encodings.values() if encoded.mentions]
    resolver.resolve(later)  # So that no way is the first to look their words up.

    with ExitStack() as stack:
        in_process: dict[str, Callable[[Any], object]] = {
            "Resolve alone": partial(resolver.resolve, scope="collection")
        }
        as_commands: dict[str, Callable[[Any], object]] = {
            "Resolve alone": partial(python, "evcoref", "resolve", "--model", model)
        }
        for size in sizes:
            location = stack.enter_context(empty_store(postgres))
            with trials.store_at(location) as store:
                fill(store, briefs, size - len(earlier))
                store.add(earlier)
            store = stack.enter_context(EventStore(location, model))
            store.add([])  # Loads the model.
            in_process[f"Add to {size:,}"] = store.add
            as_commands[f"Add to {size:,}"] = partial(python, "evcoref", "store", "add", location)
        compare("In a running process", in_process, later[:calls])
        folder = Path(stack.enter_context(TemporaryDirectory()))
        for n, document in enumerate(later[calls:]):
            jsonl.write(folder / f"{n}.jsonl", [document])
        compare("As a command", as_commands, sorted(folder.iterdir()))


if __name__ == "__main__":
    main()
