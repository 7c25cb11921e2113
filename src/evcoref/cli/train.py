"""`evcoref train`: a bundle from a corpus, without DVC or a checkout."""

import shlex
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

import click

from evcoref.cli.convert import format_options
from evcoref.cli.output import lies_in
from evcoref.corpora import FORMATS
from evcoref.errors import InputError

if TYPE_CHECKING:
    from evcoref.config import Params
    from evcoref.pipeline.workspace import Workspace


@click.command()
@click.option("--out", metavar="DIR", type=Path, required=True, help="Where the bundle goes.")
@click.option(
    "--corpus", metavar="PATH", type=Path, help="A file or folder. The default is the sample."
)
@click.option(
    "--format",
    "name",
    type=click.Choice(list(FORMATS)),
    metavar="NAME",
    help="The format of --corpus, as for `evcoref convert`. The default is what --params says, or "
    "else jsonl.",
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

    Work in progress is kept in DIR.work. After an interruption or an error, run the command again:
    it goes on from there. The evaluation, and the corpus with its splits, go to DIR.report.

    \b
    evcoref train --out model
    evcoref train --out model --corpus mine.jsonl --params params.yaml
    """
    from evcoref.files import replacing
    from evcoref.pipeline.train import train as run_stages
    from evcoref.pipeline.workspace import Workspace

    params = _params(file, corpus, name, options)
    target = out.resolve()
    work = Workspace(target.parent / f"{target.name}.work", corpus)
    report = target.parent / f"{target.name}.report"
    _check_folders(target, report, work, [path for path in (corpus, file) if path])
    if corpus and not file:
        click.echo("The default parameters suit a small English corpus. See --params.", err=True)
    run_stages(params, work)
    # Not in the bundle, which is passed on: these quote the corpus.
    for kept in (work.report / "evaluation.html", work.validation / "report.md", work.corpus):
        with replacing(report / kept.name) as path:
            shutil.copy(kept, path)
    with replacing(target) as folder:
        work.model.rename(folder)
    click.echo(_summary(params, work), nl=False, err=True)
    shutil.rmtree(work.root)
    click.echo(f"Its scores and mistakes are in {report / 'evaluation.html'}", err=True)
    command = f"evcoref resolve INPUT --model {shlex.quote(str(out))}"
    click.echo(f"The bundle is ready: {command}", err=True)


def _params(
    file: Path | None, corpus: Path | None, name: str | None, options: dict[str, str]
) -> "Params":
    from evcoref.config import IngestParams, Params, Source
    from evcoref.corpora.download import DOWNLOADS
    from evcoref.pipeline.profiles import read_params

    params = read_params(file) if file else Params()
    sources = params.ingest.sources
    if name or (corpus and "ingest" not in params.model_fields_set):
        sources = (Source(format=name or "jsonl"),)
    if corpus is None and any(source.format not in ("markup", *DOWNLOADS) for source in sources):
        raise click.UsageError("name the corpus's file or folder with --corpus.")
    sources = tuple(s.model_copy(update={"options": s.options | options}) for s in sources)
    return params.model_copy(update={"ingest": IngestParams(sources=sources)})


def _check_folders(out: Path, report: Path, work: "Workspace", inputs: list[Path]) -> None:
    """These are replaced or removed, so they may hold nothing of the user's."""
    from evcoref.pipeline.train import record_of
    from evcoref.runtime.bundle.manifest import is_replaceable

    if not is_replaceable(out):
        raise InputError(f"{out}: exists and is not just a bundle. Name a new folder as --out.")
    if lies_in(out, inputs):
        raise InputError(f"{out}: lies in the corpus, and would be read with it. Put it elsewhere.")
    for mark in (record_of(work), report / "evaluation.html"):
        folder = mark.parent
        is_ours = mark.exists() or all(path.name == "downloads" for path in folder.glob("*"))
        if not is_ours or any(path.resolve().is_relative_to(folder) for path in inputs):
            raise InputError(f"{folder}: holds files of yours. Move them, or name another --out.")


def _summary(params: "Params", work: "Workspace") -> str:
    from evcoref.pipeline.report import evaluated_model
    from evcoref.pipeline.workspace import Corpus
    from evcoref.report.evaluation import summary

    return summary(evaluated_model(params, work, Corpus.read(work.corpus)))
