"""`evcoref resolve`: articles in, event chains out."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from evcoref.cli.terminal import emit, out_option, to_option
from evcoref.corpora import write_corpus

if TYPE_CHECKING:
    from evcoref.document import Scope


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
@to_option
@out_option
def resolve(
    inputs: tuple[Path, ...],
    model: Path | None,
    server: str | None,
    scope: "Scope",
    to: str,
    out: Path | None,
) -> None:
    """Find the events in INPUT and link their mentions.

    Each INPUT is a text file, a JSONL file, a folder of those, or - for standard input. Documents
    that have `mentions` keep them. The output is JSONL, one document a line.
    """
    if (model is None) == (server is None):
        raise click.UsageError("give either --model DIR or --server HOST:PORT.")
    from evcoref.corpora import articles

    documents = articles.read(inputs)
    if model is not None:
        from evcoref.runtime.resolver import Resolver

        emit(write_corpus(to, Resolver.load(model).stream(documents, scope)), out)
    elif server is not None:
        from evcoref.serving.client import Client

        with Client(server) as client:
            emit(write_corpus(to, client.stream(documents, scope)), out)
