"""`evcoref serve`: a bundle behind a real Triton server."""

import logging
import signal
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from evcoref.cli.connection import pem_option

log = logging.getLogger(__name__)

_PORT = click.IntRange(0, 65535)
_SIGNALS = (signal.SIGINT, signal.SIGTERM)

instances_option = click.option(
    "--instances",
    metavar="N",
    type=click.IntRange(1),
    help="Processes that resolve requests. The default is 1, or 4 for a GPU. A promotion keeps "
    "the number that the server was started with.",
)


@click.command()
@click.option("--model", metavar="DIR", type=Path, help="A bundle, such as artifacts/model.")
@click.option(
    "--repository",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Serve this folder's live version, or --model if it has none, and take rollouts.",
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
    help="Listen on this IPv4 address.",
)
@instances_option
@pem_option("--tls-cert", "Use TLS, with this certificate.")
@pem_option("--tls-key", "Its private key.")
@pem_option("--tls-ca", "Admit only clients with a certificate from this authority.")
def serve(
    model: Path | None,
    tls_ca: Path | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    **options: Any,
) -> None:
    """Serve a model over gRPC with NVIDIA Triton, until interrupted.

    The first run installs Triton under ~/.cache/evcoref, or under $EVCOREF_CACHE. A rollout from
    another machine or user needs the same $EVCOREF_SERVER_KEY as the server.
    """
    if model is None and options["repository"] is None:
        raise click.UsageError("give --model DIR, --repository DIR or both.")
    from evcoref.serving.server import serve
    from evcoref.serving.tls import Tls

    tls = Tls(tls_ca, tls_cert, tls_key) if tls_ca or tls_cert or tls_key else None
    previous = {number: signal.signal(number, _interrupt) for number in _SIGNALS}
    try:
        with suppress(KeyboardInterrupt), serve(model, tls=tls, **options) as server:
            if server.metrics_url:
                log.info("Metrics are at %s", server.metrics_url)
            log.info("Ready: serving gRPC on %s. Stop with Ctrl-C.", server.address)
            server.wait()
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    log.info("Stopped.")


def _interrupt(*_: object) -> None:
    for number in _SIGNALS:  # A second one must not cut the clearing up short.
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt
