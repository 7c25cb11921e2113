"""`evcoref convert`: a corpus from one format to another."""

from pathlib import Path
from typing import Any

import click

from evcoref.cli.output import (
    among_inputs,
    destination,
    lies_in,
    output_format,
    output_options,
    protect,
)
from evcoref.cli.progress import counted
from evcoref.cli.terminal import emit
from evcoref.corpora import FORMATS, read_corpus, reads_jsonl, write_corpus


def _parse_options(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if wrong := [option for option in given if "=" not in option]:
        raise click.BadParameter(f"write {wrong[0]!r} as NAME=VALUE.")
    return {name.replace("-", "_"): value for name, value in (o.split("=", 1) for o in given)}


format_options = click.option(
    "-o",
    "--option",
    "options",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_parse_options,
    help="An option of the corpus format, such as a layer name. May be repeated.",
)


field_option = click.option(
    "--field",
    "fields",
    metavar="NAME=YOURS",
    multiple=True,
    callback=_parse_options,
    help="Your column or key for id, text, title, date, url or language, as in text=body. May be "
    "repeated.",
)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option(
    "--format",
    "name",
    type=click.Choice(list(FORMATS)),
    metavar="NAME",
    required=True,
    help=f"The format of PATH: {', '.join(FORMATS)}.",
)
@format_options
@field_option
@output_options
def convert(
    paths: tuple[Path, ...],
    name: str,
    options: dict[str, Any],
    fields: dict[str, str],
    out: Path | None,
    to: str | None,
    separator: str,
) -> None:
    """Write a corpus, or resolved documents, in another format.

    Each PATH is a file or a folder, or - for JSONL on standard input.

    \b
    evcoref convert --format conll corpus/ -o language=nl --out corpus.jsonl
    evcoref convert --format jsonl resolved.jsonl --out mentions.csv
    """
    if fields and name != "articles":
        raise click.UsageError("--field goes with --format articles.")
    options = options | {"fields": fields} if fields else options
    to = output_format(to, out)
    protect(paths, out)
    # Only JSONL is sure to be no part of the corpus, and only if the format has none.
    if lies_in(out, paths) and (reads_jsonl(name) or destination(out).suffix != ".jsonl"):
        raise among_inputs(out)
    documents = counted(read_corpus(name, paths, options), "Reading", printing=out is None)
    emit(write_corpus(to, documents, separator=separator), out)
