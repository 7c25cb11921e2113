"""`evcoref train`: a bundle from a corpus, without DVC or a checkout."""

import shutil
from pathlib import Path

import click

from evcoref.cli.convert import format_options
from evcoref.corpora import FORMATS
from evcoref.errors import InputError


@click.command()
@click.option("--out", metavar="DIR", type=Path, required=True, help="Where the bundle goes.")
@click.option("--corpus", metavar="PATH", type=Path, help="The default is the sample corpus.")
@click.option(
    "--format",
    "name",
    type=click.Choice(list(FORMATS)),
    help="The format of --corpus. The default is what --params says, or else jsonl.",
)
@format_options
@click.option(
    "--params",
    "file",
    metavar="FILE",
    type=Path,
    help="YAML with one profile's sections, or a whole params.yaml.",
)
def train(
    out: Path, corpus: Path | None, name: str | None, options: dict[str, str], file: Path | None
) -> None:
    """Train a model, and export it as a bundle.

    Work in progress is kept in DIR.work. Run the same command again to resume from there.
    """
    from evcoref.bundle.manifest import is_replaceable
    from evcoref.config import IngestParams, Params, Source
    from evcoref.files import replacing
    from evcoref.pipeline.profiles import read_params
    from evcoref.pipeline.workspace import Workspace

    out = out.resolve()
    work = Workspace(out.with_name(f"{out.name}.work"), corpus)
    if not is_replaceable(out):
        raise InputError(f"{out}: exists and is not just a bundle. Name a new folder as --out.")
    if work.root.exists() and not work.corpus.exists() and any(work.root.iterdir()):
        raise InputError(f"{work.root}: exists and is not evcoref's. Name another --out.")
    params = read_params(file) if file else Params()
    if name or options or (corpus and "ingest" not in params.model_fields_set):
        source = Source(format=name or "jsonl", options=options)
        params = params.model_copy(update={"ingest": IngestParams(sources=(source,))})

    from evcoref.pipeline.train import train as run_stages

    run_stages(params, work)
    with replacing(out) as folder:
        work.model.rename(folder)
    shutil.rmtree(work.root)
    click.echo(f"The bundle is in {out}", err=True)
