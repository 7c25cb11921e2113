"""`evcoref resolve`: articles in, event chains out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evcoref.cli.connection import Connection, connection_options
from evcoref.cli.output import (
    among_inputs,
    is_output,
    lies_in,
    output_format,
    output_options,
    protect,
)
from evcoref.cli.progress import counted, linked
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
    default="document",
    show_default=True,
    help="Chains within each document, or across all of them.",
)
@output_options
@connection_options
def resolve(
    inputs: tuple[Path, ...],
    model: Path | None,
    server: str | None,
    scope: "Scope",
    out: Path | None,
    to: str | None,
    separator: str,
    connection: Connection,
) -> None:
    """Find the events in articles, and link their mentions.

    Each INPUT is a text file, a JSONL file, a folder of those, or - for standard input. Documents
    that have `mentions` keep them.

    \b
    evcoref resolve news/ --model model --scope collection --out resolved.jsonl
    evcoref resolve news/ --model model --scope collection --to events-csv --out events.csv
    echo "A bomb exploded. The blast killed two." | evcoref resolve - --model model --to chains
    """
    if (model is None) == (server is None):
        raise click.UsageError("give either --model DIR or --server HOST:PORT.")
    to = output_format(to, out)
    protect(inputs, out)
    if model and lies_in(out, [model]):
        raise click.UsageError(f"the output lies in the model folder {model}. Write it elsewhere.")
    from evcoref.corpora import articles

    found = articles.find(inputs)
    files = [file for file in found if not is_output(file, out)]
    with ExitStack() as stack:
        resolver = _load(model) if model else stack.enter_context(connection.client(str(server)))
        total = _check(files, inputs, out, set(found) - set(files), resolver.check)
        documents = articles.read(files)
        # Whoever writes to a pipe may wait for each answer. A client has its own chunks.
        options: dict[str, Any] = {"read_ahead": total is not None} if model else {}

        def stream(given: "Iterable[Document]") -> "Iterator[Document]":
            return resolver.stream(given, scope, **options)

        if scope == "collection":
            results = linked(stream, documents, total)
        else:
            results = counted(stream(documents), "Resolving", total, out is None)
        emit(write_corpus(to, results, scope=scope, separator=separator), out)


def _load(model: Path) -> "Resolver":
    from evcoref.runtime.resolver import Resolver

    return Resolver.load(model)


def _check(
    files: Sequence[Path],
    inputs: Sequence[Path],
    out: Path | None,
    earlier: set[Path],
    check: Callable[["Document"], object],
) -> int | None:
    """Fail now rather than after an hour's work. Counts the documents, unless some are piped."""
    from evcoref.corpora import articles

    stored = [file for file in files if file != STANDARD_INPUT and file.is_file()]
    ids = set()
    for document in counted(articles.read_ahead(stored), "Checking"):
        check(document)
        ids.add(document.id)
    as_article = out and out.suffix.lower() in articles.TEXT_SUFFIXES and lies_in(out, inputs)
    if as_article or not all(articles.is_result(file, ids) for file in earlier):
        raise among_inputs(out)
    return len(ids) if len(stored) == len(files) else None
