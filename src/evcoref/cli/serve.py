"""`evcoref serve`: a bundle behind a real Triton server."""

import logging
import signal
from contextlib import suppress
from pathlib import Path

import click

log = logging.getLogger(__name__)

_PORT = click.IntRange(0, 65535)
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@click.command()
@click.option(
    "--model", metavar="DIR", type=Path, required=True, help="A bundle, such as artifacts/model."
)
@click.option(
    "--grpc-port", metavar="N", type=_PORT, default=8001, show_default=True, help="0 is any port."
)
@click.option("--metrics-port", metavar="N", type=_PORT, help="Also serve Prometheus metrics.")
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="Listen on this IPv4 address. Calls are neither encrypted nor authenticated.",
)
def serve(model: Path, grpc_port: int, metrics_port: int | None, host: str) -> None:
    """Serve a model over gRPC with NVIDIA Triton, until interrupted.

    The first run installs Triton under ~/.cache/evcoref, or under $EVCOREF_CACHE.
    """
    previous = {number: signal.signal(number, _interrupt) for number in _SIGNALS}
    try:
        with suppress(KeyboardInterrupt):
            _serve(model, grpc_port, metrics_port, host)
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    log.info("Stopped.")


def _serve(model: Path, grpc_port: int, metrics_port: int | None, host: str) -> None:
    from evcoref.serving.server import serve

    with serve(model, grpc_port, metrics_port, host) as server:
        if server.metrics_url:
            log.info("Metrics are at %s", server.metrics_url)
        log.info("Ready: serving gRPC on %s. Stop with Ctrl-C.", server.address)
        server.wait()


def _interrupt(*_: object) -> None:
    for number in _SIGNALS:  # A second one must not cut the clearing up short.
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt
