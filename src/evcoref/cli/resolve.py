"""`evcoref resolve`: articles in, event chains out."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evcoref.cli.connection import Connection, connection_options
from evcoref.cli.convert import field_option
from evcoref.cli.output import (
    among_inputs,
    is_output,
    lies_in,
    output_format,
    output_options,
    protect,
    scope_for,
)
from evcoref.cli.progress import counted, linked
from evcoref.cli.set_aside import SetAside
from evcoref.cli.terminal import emit
from evcoref.corpora import write_corpus
from evcoref.files import STANDARD_INPUT

if TYPE_CHECKING:
    from evcoref.runtime.resolver import Resolver
    from evcoref.schema.document import Document, Scope


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=Path)
@click.option("--model", metavar="DIR", type=Path, help="A bundle, such as artifacts/model.")
@click.option("--server", metavar="HOST:PORT", help="A Triton server, in place of --model.")
@click.option(
    "--scope",
    type=click.Choice(["document", "collection"]),
    help="Chains within each document, or across all of them. The default is document, or "
    "collection for stories.",
)
@click.option(
    "--threshold",
    metavar="NUMBER",
    type=click.FloatRange(0, 1),
    help="The score that a link needs. A higher one makes fewer and surer links. The default is "
    "the model's own for the scope.",
)
@field_option
@output_options
@connection_options
def resolve(
    inputs: tuple[Path, ...],
    model: Path | None,
    server: str | None,
    scope: "Scope | None",
    threshold: float | None,
    fields: dict[str, str],
    out: Path | None,
    to: str | None,
    separator: str,
    connection: Connection,
) -> None:
    """Find the events in articles, and link their mentions.

    Each INPUT is a text, JSONL, CSV or TSV file, a folder of those, or - for standard input.
    Documents that have `mentions` keep them. An article that is at fault is named and set aside,
    the others are written, and the exit code is 1.

    \b
    evcoref resolve news/ --model model --scope collection --out resolved.jsonl
    evcoref resolve news/ --model model --scope collection --to events-csv --out events.csv
    evcoref resolve news/ --model model --to stories-csv --out stories.csv
    echo "A bomb exploded. The blast killed two." | evcoref resolve - --model model --to chains
    """
    if (model is None) == (server is None):
        raise click.UsageError("give either --model DIR or --server HOST:PORT.")
    to = output_format(to, out)
    scope = scope_for(to, scope)
    protect(inputs, out)
    if model and lies_in(out, [model]):
        raise click.UsageError(f"the output lies in the model folder {model}. Write it elsewhere.")
    from evcoref.corpora import articles

    found = articles.find(inputs, fields)
    files = [file for file in found if not is_output(file, out)]
    set_aside = SetAside()
    with ExitStack() as stack:
        resolver = _load(model) if model else stack.enter_context(connection.client(str(server)))
        total = _check(files, inputs, out, set(found) - set(files), fields)
        documents = articles.read(files, fields=fields, on_error=set_aside)
        # Whoever writes to a pipe may wait for each answer. A client has its own chunks.
        options: dict[str, Any] = {"read_ahead": total is not None} if model else {}

        def stream(given: "Iterable[Document]") -> "Iterator[Document]":
            return resolver.stream(given, scope, threshold=threshold, on_error=set_aside, **options)

        if scope == "collection":
            results = linked(stream, documents, total)
        else:
            results = counted(stream(documents), "Resolving", total, out is None)
        results = set_aside.counting(results)
        emit(write_corpus(to, results, scope=scope, separator=separator), out)
    set_aside.fail_if_any()


def _load(model: Path) -> "Resolver":
    from evcoref.runtime.resolver import Resolver

    return Resolver.load(model)


def _check(
    files: Sequence[Path],
    inputs: Sequence[Path],
    out: Path | None,
    earlier: set[Path],
    fields: dict[str, str],
) -> int | None:
    """Refuse an output that would replace input. Counts the documents, unless some are piped."""
    from evcoref.corpora import articles

    stored = [file for file in files if file != STANDARD_INPUT and file.is_file()]
    with _silenced():  # The run itself names each fault, and warns.
        documents = articles.read(stored, fields=fields, on_error=lambda _: None)
        ids = {document.id for document in counted(documents, "Checking")}
    as_article = out and out.suffix.lower() in articles.TEXT_SUFFIXES and lies_in(out, inputs)
    if as_article or not all(articles.is_result(file, ids) for file in earlier):
        raise among_inputs(out)
    return len(ids) if len(stored) == len(files) else None


@contextmanager
def _silenced() -> Iterator[None]:
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
