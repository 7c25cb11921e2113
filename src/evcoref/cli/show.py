"""`evcoref show`: resolved articles as a page."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from evcoref.cli.output import protect
from evcoref.cli.store import open_event_store
from evcoref.cli.terminal import emit, out_option
from evcoref.files import STANDARD_INPUT
from evcoref.store.location import is_sqlite, is_url

if TYPE_CHECKING:
    from evcoref.schema.document import Scope


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--gold", metavar="FILE", type=Path, help="Labelled JSONL, to mark the mistakes.")
@click.option(
    "--scope",
    type=click.Choice(["document", "collection"]),
    help="Compare with --gold within each document, or across them. The default is collection if "
    "chains cross documents on both sides.",
)
@out_option
def show(
    inputs: tuple[str, ...], gold: Path | None, scope: "Scope | None", out: Path | None
) -> None:
    """Make a page of the articles and events in INPUT.

    Each INPUT is JSONL from `evcoref resolve` or `evcoref convert`, a folder of it, or - for
    standard input. Or give one store. The page is one HTML file that holds the articles and uses
    no network.
    """
    if scope and not gold:
        raise click.UsageError("--scope says how to compare with --gold FILE. Give that too.")
    if out is None and sys.stdout.isatty():
        raise click.UsageError("name the page with --out PAGE.html.")
    from evcoref.corpora import articles
    from evcoref.report import viewer

    files = list(map(Path, inputs))
    names = [click.format_filename(p.name) for p in files if p != STANDARD_INPUT]
    if len(inputs) == 1 and (is_url(inputs[0]) or is_sqlite(files[0])):
        store = open_event_store(inputs[0])
        documents = store.documents()
        names = [click.format_filename(Path(store.database.name).name)]  # It has no password.
    else:
        files = articles.find(files)
        documents = articles.read(files)
    protect([*files, gold] if gold else files, out)
    page = viewer.show(documents, gold, scope=scope, title=", ".join(names) or "Events")
    emit([page.html], out)
    if out:
        click.echo(f"{click.format_filename(out)}: {page.summary}", err=True)
