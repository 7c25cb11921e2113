"""How far a long run is, on standard error if that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from threading import Timer
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from evcoref.schema.document import Document

QUIET_SECONDS = 2.0


def counted(
    documents: "Iterable[Document]", label: str, total: int | None = None, printing: bool = False
) -> "Iterable[Document]":
    """`printing` says that each goes to standard output, which on a terminal is progress enough."""
    if not sys.stderr.isatty() or (printing and sys.stdout.isatty()):
        return documents
    from tqdm import tqdm

    return tqdm(documents, label, total, leave=False, unit=" documents", delay=QUIET_SECONDS)


def linked(
    link: "Callable[[Iterable[Document]], Iterator[Document]]",
    documents: "Iterable[Document]",
    total: int | None,
) -> "Iterable[Document]":
    """`link(documents)`, which reads them all and then works on before it gives the first."""
    due = time.monotonic() + QUIET_SECONDS
    note = "Linking across documents. The output comes when that is done."
    timer = Timer(0, click.echo, [note], {"err": True})

    def read() -> "Iterator[Document]":
        yield from counted(documents, "Reading", total)
        if sys.stderr.isatty():
            timer.interval = due - time.monotonic()
            timer.start()

    try:
        for document in link(read()):
            timer.cancel()
            yield document
    finally:
        timer.cancel()
