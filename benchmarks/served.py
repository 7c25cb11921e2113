"""Triton against the library in-process: `python -m benchmarks.served MODEL CORPUS.jsonl`."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import click
import numpy as np

from benchmarks.measuring import in_turns, seconds
from evcoref import Client, Document, Resolver
from evcoref.corpora import jsonl
from evcoref.evaluation.comparison import markdown_table
from evcoref.serving.server import serve


@dataclass(frozen=True)
class Served:
    same: bool
    """Whether both gave the same bytes, in each scope."""
    local_rate: float
    served_rate: float
    """Documents a second."""
    local_ms: tuple[float, float]
    served_ms: tuple[float, float]
    """The median and the 99th percentile, for the shortest document."""


def measure(
    model: Path,
    documents: Sequence[Document],
    clients: int = 8,
    instances: int | None = None,
    calls: int = 300,
) -> Served:
    """Each client has its own connection, and sends one document a request."""
    resolver = Resolver.load(model)
    short = min(documents, key=lambda document: len(document.text))
    with serve(model, instances=instances) as server, ExitStack() as stack:
        client = stack.enter_context(Client(server.address))
        same = all(  # This also gives both the same warm caches.
            _bytes(client.resolve(documents, scope)) == _bytes(resolver.resolve(documents, scope))
            for scope in resolver.linking
        )

        def over_grpc() -> None:
            with ThreadPoolExecutor(clients) as pool:
                list(pool.map(send, documents))

        def send(document: Document) -> None:
            own = free.get()
            own.resolve(document)
            free.put(own)

        free: SimpleQueue[Client] = SimpleQueue()
        for _ in range(clients):
            free.put(stack.enter_context(Client(server.address)))
        local, served = in_turns([lambda: resolver.resolve(documents), over_grpc])
        # In turns, so that a change in the machine's load falls on both.
        ways = [partial(way.resolve, short) for way in (resolver, client)]
        times = [list(map(seconds, ways)) for _ in range(calls)]
    here, there = np.percentile(times, [50, 99], axis=0).T * 1000
    return Served(same, len(documents) / local, len(documents) / served, tuple(here), tuple(there))


@click.command()
@click.argument("model", type=Path)
@click.argument("corpus", type=Path)
@click.option("--instances", type=click.IntRange(1))
@click.option("--given", is_flag=True, help="Keep the corpus's mentions, and do not detect them.")
def main(model: Path, corpus: Path, instances: int | None, given: bool) -> None:
    """Resolve CORPUS's test split both ways. Fails unless the outputs are the same bytes."""
    test = [
        d if given else d.replace(mentions=None) for d in jsonl.read([corpus]) if d.split == "test"
    ]
    found = measure(model, test, instances=instances)
    rows = {
        "Documents a second, 8 clients": (found.local_rate, found.served_rate),
        "One short article, median ms": (found.local_ms[0], found.served_ms[0]),
        "One short article, p99 ms": (found.local_ms[1], found.served_ms[1]),
    }
    lines = [[name, *(f"{value:.1f}" for value in values)] for name, values in rows.items()]
    click.echo(markdown_table([["", "In-process", "Triton"], *lines]))
    click.echo(f"Same bytes: {found.same}")
    sys.exit(not found.same)


def _bytes(documents: Sequence[Document]) -> list[str]:
    return [document.to_json() for document in documents]


if __name__ == "__main__":
    main()
