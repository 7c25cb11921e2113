"""The Dask cluster that a backfill runs on."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import dask
from distributed import LocalCluster
from prefect_dask import DaskTaskRunner

from evcoref.errors import ServerError
from evcoref.runtime.backend import usable_cores


@contextmanager
def task_runner(scheduler: str | None, workers: int) -> Iterator[DaskTaskRunner]:
    """On the scheduler at that address, or else on up to `workers` processes on this machine."""
    with ExitStack() as running:
        cluster = None if scheduler else running.enter_context(_local_cluster(workers))
        runner = running.enter_context(DaskTaskRunner(cluster=cluster, address=scheduler))
        if cluster:  # It would announce a dashboard.
            runner.logger.setLevel(logging.WARNING)
        try:
            runner.client  # noqa: B018  It connects when it is first asked for.
        except (OSError, TypeError, ValueError) as error:  # The second is tls:// without keys.
            raise ServerError(
                f"cannot use Dask's scheduler: {error}. Check --scheduler, which is like "
                "tls://HOST:8786, and the DASK_DISTRIBUTED__COMM__TLS__* variables."
            ) from None
        yield runner


@contextmanager
def _local_cluster(workers: int) -> Iterator[LocalCluster]:
    # Even without a dashboard, Dask serves pages with logs and tasks that ask for no key.
    no_pages = {f"distributed.{role}.http.routes": () for role in ("scheduler", "worker")}
    threads = str(max(usable_cores() // workers, 1))
    with (
        dask.config.set(no_pages),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            env={"EVCOREF_THREADS": threads},
            host="127.0.0.1",
            # Keys for this run alone: whoever can reach a scheduler can run code on its workers.
            security=True,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            # Dask has no results to spill, so a worker that it paused would never go on.
            memory_limit=0,
        ) as cluster,
    ):
        yield cluster
