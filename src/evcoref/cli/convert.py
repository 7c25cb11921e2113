"""`evcoref convert`: a corpus from one format to another."""

from pathlib import Path

import click

from evcoref.cli.terminal import emit, out_option, to_option
from evcoref.corpora import FORMATS, read_corpus, write_corpus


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


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--format", "name", type=click.Choice(list(FORMATS)), required=True)
@format_options
@to_option
@out_option
def convert(
    paths: tuple[Path, ...], name: str, options: dict[str, str], to: str, out: Path | None
) -> None:
    """Write the corpus in the files or folders PATH as JSONL."""
    emit(write_corpus(to, read_corpus(name, paths, options)), out)
