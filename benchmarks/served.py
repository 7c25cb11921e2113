"""Triton against the library in-process: `python -m benchmarks.served MODEL CORPUS.jsonl`."""

import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np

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
    with serve(model, instances=instances) as server, Client(server.address) as client:
        same = all(  # This also gives both the same warm caches.
            _bytes(client.resolve(documents, scope)) == _bytes(resolver.resolve(documents, scope))
            for scope in resolver.linking
        )

        def send(first: int) -> None:
            with Client(server.address) as own:
                for document in documents[first::clients]:
                    own.resolve(document)

        local = _seconds(resolver.resolve, documents)
        with ThreadPoolExecutor(clients) as pool:
            served = _seconds(lambda firsts: list(pool.map(send, firsts)), range(clients))
        # In turns, so that a change in the machine's load falls on both.
        times = [[_seconds(way.resolve, short) for way in (resolver, client)] for _ in range(calls)]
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


def _seconds(work: Callable[[Any], object], given: Any) -> float:
    start = time.perf_counter()
    work(given)
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
