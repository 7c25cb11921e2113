"""A Prefect server on 127.0.0.1, for as long as a `with` block lasts."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import httpx
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker
from prefect.settings import PREFECT_API_URL, temporary_settings

from evcoref.errors import ServerError
from evcoref.tether import tethered

_HOST = "127.0.0.1"
_START_SECONDS = 600


@contextmanager
def prefect_api(port: int = 0) -> Iterator[None]:
    """Point Prefect at a local server for the block, unless PREFECT_API_URL names one.

    Prefect's own temporary server would outlive this process if that were killed.
    """
    if PREFECT_API_URL.value():
        yield
        return
    with local_server(port) as url, temporary_settings({PREFECT_API_URL: url}):
        try:
            yield
        finally:  # Logs and events must reach the server before it stops.
            APILogWorker.drain_all()
            EventsWorker.drain_all()


@contextmanager
def local_server(port: int, settings: Mapping[str, str] | None = None) -> Iterator[str]:
    """Yield the API's address once it answers. Port 0 is any free port."""
    try:
        with socket.create_server((_HOST, port)) as probe:
            port = probe.getsockname()[1]
    except OSError as error:
        raise ServerError(
            f"cannot start Prefect on port {port}: {os.strerror(error.errno or 0)}. Choose another "
            "--port, or set PREFECT_API_URL to use a server that runs already."
        ) from None
    origin = f"http://{_HOST}:{port}"
    defaults = {
        # Leases in memory are lost with a killed server, and their slots stay taken for ever.
        "PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": (
            "prefect.server.concurrency.lease_storage.filesystem"
        ),
    }
    environment = {**defaults, **os.environ, **(settings or {}), "PREFECT_API_URL": f"{origin}/api"}
    start = ["prefect", "server", "start", "--host", _HOST, "--port", str(port)]
    with tethered(
        [sys.executable, "-m", *start], env=environment, stdout=subprocess.DEVNULL
    ) as server:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(f"{origin}/api/health"):
            if server.poll() is not None or time.monotonic() > deadline:
                raise ServerError("Prefect's server did not start. Its messages are above.")
            time.sleep(0.5)
        yield f"{origin}/api"


def _answers(url: str) -> bool:
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
    return False
