"""`evcoref resolve` for a large corpus, in shards on Dask: `python -m flows.backfill`."""

import logging
from pathlib import Path
from typing import Any, Literal, get_args

import click
from distributed import KilledWorker
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.settings import PREFECT_API_URL
from prefect.states import Completed, Failed, State
from pydantic import PositiveInt

from evcoref.cli.convert import field_option
from evcoref.cli.output import (
    among_inputs,
    lies_in,
    output_format,
    output_options,
    protect,
    scope_for,
)
from evcoref.cli.set_aside import SetAside
from evcoref.cli.terminal import emit, plain_messages
from evcoref.corpora import WRITERS, articles, write_corpus
from evcoref.errors import ConfigError, EvcorefError, ServerError
from evcoref.runtime.backend import usable_cores
from evcoref.runtime.shards import Job, Shard, work_folder, work_on
from evcoref.schema.document import Scope
from flows.backfill_cluster import task_runner
from flows.local_server import prefect_api

log = logging.getLogger("flows.backfill")

SHARD_SIZE = 500

# The work folder knows what is done already, so Prefect caches nothing.
_shard_task = task(name="shard", cache_policy=NO_CACHE, persist_result=False)(work_on)


@flow(name="evcoref-backfill", persist_result=False)
def backfill(
    inputs: list[Path],
    model: Path,
    out: Path,
    scope: Scope | None = None,
    to: str | None = None,
    separator: Literal[",", ";"] = ",",
    work: Path | None = None,
    scheduler: str | None = None,
    workers: PositiveInt | None = None,
    shard_size: PositiveInt = SHARD_SIZE,
    fields: dict[str, str] | None = None,
) -> State:
    """Write what `evcoref resolve` would. After a failure, the same call goes on from there."""
    try:
        to = _checked_format(inputs, model, out, to)
        scope = scope_for(to, scope)
        set_aside = SetAside()
        documents = articles.read(inputs, fields=fields, on_error=set_aside)
        with work_folder(work or out.parent, out) as folder:
            job = Job(folder, model, scope)
            shards = job.split(documents, shard_size, set_aside)
            left = [shard for shard in shards if not shard.result.exists()]
            log.info("%d of %d shards to do, in %s", len(left), len(shards), folder)
            if left:
                _work_through(left, scheduler, min(workers or usable_cores(), len(left)))
            results = set_aside.counting(job.merge(shards, set_aside))
            emit(write_corpus(to, results, scope=scope, separator=separator), out)
        set_aside.fail_if_any()
    except (EvcorefError, OSError, click.UsageError) as error:
        return Failed(message=str(error), data=error)
    return Completed(message=f"Wrote {out} from {len(shards):,} shards.")


def _checked_format(inputs: list[Path], model: Path, out: Path, to: str | None) -> str:
    if to not in (None, *WRITERS):
        raise ConfigError(f"unknown format {to!r}. Choose from: {', '.join(WRITERS)}.")
    protect(inputs, out)
    if lies_in(out, inputs):
        raise among_inputs(out)
    if lies_in(out, [model]) or (out.exists() and not out.is_file()):
        raise ConfigError(f"cannot write to {out}. Name a file outside the model's folder.")
    return output_format(to, out)


def _work_through(shards: list[Shard], scheduler: str | None, workers: int) -> None:
    with task_runner(scheduler, workers) as runner:
        futures = [runner.submit(_shard_task, {"shard": shard}) for shard in shards]
        try:
            for future in futures:
                future.result()
        except KilledWorker:
            raise ServerError(
                "several workers in a row died on one shard, perhaps for lack of memory. Run "
                "again with fewer workers; finished shards are kept."
            ) from None


@click.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=Path)
@click.option("--model", metavar="DIR", type=Path, required=True, help="A bundle.")
@click.option(
    "--scope",
    type=click.Choice(get_args(Scope)),
    help="Default: document, or collection for stories.",
)
@field_option
@output_options
@click.option("--work", metavar="DIR", type=Path, help="For the shards. Default: beside --out.")
@click.option("--scheduler", metavar="ADDRESS", help="Dask's. Default: a cluster on this machine.")
@click.option("--workers", type=click.IntRange(1), help="On this machine. Default: one a core.")
@click.option("--shard-size", type=click.IntRange(1), default=SHARD_SIZE, help="In documents.")
def main(**options: Any) -> None:
    """Resolve a large corpus on many workers. Run it again to go on after a failure.

    Without PREFECT_API_URL, this also starts a Prefect server on 127.0.0.1.
    """
    if options["out"] is None:
        raise click.UsageError("give --out FILE.")
    if options["scheduler"] and options["workers"]:
        raise click.UsageError("--workers is for a local cluster. Leave it out with --scheduler.")
    logging.getLogger("evcoref").propagate = False  # Or Prefect would print each warning again.
    with plain_messages():
        if options["scheduler"] and not PREFECT_API_URL.value():
            raise ConfigError("set PREFECT_API_URL to a server that the workers can reach.")
        with prefect_api():
            backfill(**options, return_state=True).result()


if __name__ == "__main__":
    main()
