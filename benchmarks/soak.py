"""Whether a server stays sound under many good and bad requests:
`python -m benchmarks.soak MODEL CORPUS.jsonl`."""

import json
import random
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click
import numpy as np
import psutil
from tritonclient.grpc import InferenceServerClient, InferInput
from tritonclient.utils import InferenceServerException

from evcoref import Document, Resolver
from evcoref.corpora import jsonl
from evcoref.evaluation.comparison import markdown_table
from evcoref.serving.connection import connection_options, status_of
from evcoref.serving.protocol import LIMITS, MODEL, REQUEST, RESPONSE, write_response
from evcoref.serving.server import serve

CLIENTS, ROUNDS = 8, 10
GROWTH = 1.05
"""Flat: the second half of the run peaks at most this much above the first."""

Case = tuple[bytes, bytes | None]
"""A request, and its answer or None if it is to be refused."""


@click.command()
@click.argument("model", type=Path)
@click.argument("corpus", type=Path)
@click.option("--requests", default=10_000, show_default=True)
def main(model: Path, corpus: Path, requests: int) -> None:
    """Fails if an answer is wrong, memory grows, or an oversized request takes a second."""
    documents = [document for document in jsonl.read([corpus]) if document.split == "test"]
    good, bad, oversized = _good(Resolver.load(model), documents), _bad(documents), _oversized()
    draw, wrong, memory = random.Random(0), 0, []
    lines = [["Requests", "Wrong outcomes", "Server, MB", "/dev/shm, MB", "Slowest refusal, s"]]
    slowest = 0.0
    with (
        serve(model) as server,
        InferenceServerClient(**connection_options(server.address, None)) as triton,
        ThreadPoolExecutor(CLIENTS) as pool,
    ):
        for done in range(1, ROUNDS + 1):
            count = requests // ROUNDS - len(oversized)
            cases = [draw.choice(good if draw.random() < 0.7 else bad) for _ in range(count)]
            wrong += sum(pool.map(lambda case: not _is_right(triton, case), cases))
            seconds = 0.0
            for case in oversized:
                start = time.perf_counter()
                wrong += not _is_right(triton, case)
                seconds = max(seconds, time.perf_counter() - start)
            slowest = max(slowest, seconds)
            memory.append(_megabytes())
            sizes = [f"{size:.0f}" for size in memory[-1]]
            lines.append([f"{done * requests // ROUNDS:,}", str(wrong), *sizes, f"{seconds:.2f}"])
    click.echo(markdown_table(lines))
    early, late = (half.max(axis=0) for half in np.split(np.array(memory), 2))
    sys.exit(bool(wrong or slowest > 1 or (late > early * GROWTH).any()))


def _row(*documents: Any, **fields: Any) -> bytes:
    return json.dumps({"documents": documents, **fields}).encode()


def _good(resolver: Resolver, documents: Sequence[Document]) -> list[Case]:
    """Each document with and without its mentions, and in a collection with the next."""
    cases: list[Case] = []
    for n, document in enumerate(documents):
        for given, scope in [
            ([document], "document"),
            ([document.replace(mentions=None)], "document"),
            (documents[n : n + 2], "collection"),
        ]:
            for tuned in resolver.linking.keys() & {scope}:
                row = _row(*(json.loads(d.to_json()) for d in given), scope=tuned)
                cases.append((row, write_response(resolver.resolve(given, tuned))))
    return cases


def _bad(documents: Sequence[Document]) -> list[Case]:
    first = {"id": "a", "text": documents[0].text}
    rows = [
        b"",
        b"\xff\xfe",
        b"[" * 10_000,
        _row(first)[:-9],
        _row(first, first),
        _row(first, scope="topic"),
        _row({"id": "a"}),
        _row({**first, "language": "tlh"}),
        _row({**first, "mentions": [{"id": "m", "start": 0, "end": 10**9}]}),
    ]
    return [(row, None) for row in rows]


def _oversized() -> list[Case]:
    mentions = [{"id": str(n), "start": 0, "end": 1} for n in range(LIMITS["mentions"] + 1)]
    rows = [
        _row("Rain.").ljust(LIMITS["bytes"] + 1),
        _row(*["Rain."] * (LIMITS["documents"] + 1)),
        _row({"id": "a", "text": "Rain.", "mentions": mentions}),
        _row("Rain. " * 200_000),
    ]
    return [(row, None) for row in rows]


def _is_right(triton: InferenceServerClient, case: Case) -> bool:
    row, expected = case
    tensor = InferInput(REQUEST, [1, 1], "BYTES").set_data_from_numpy(np.array([[row]], object))
    try:
        return triton.infer(MODEL, [tensor]).as_numpy(RESPONSE)[0, 0] == expected
    except InferenceServerException as error:
        return expected is None and status_of(error) == "INVALID_ARGUMENT"


def _megabytes() -> tuple[float, float]:
    """Of this process's server: its processes' own memory, and its files in /dev/shm."""
    own, shared = 0, set()
    for process in psutil.Process().children(recursive=True):
        own += process.memory_info().rss - process.memory_info().shared
        shared |= {Path(m.path) for m in process.memory_maps() if m.path.startswith("/dev/shm/")}
    return own / 1e6, sum(file.stat().st_size for file in shared if file.exists()) / 1e6


if __name__ == "__main__":
    main()
