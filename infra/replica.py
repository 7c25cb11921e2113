"""What runs beside one Triton server in a container: its probes, and a follower of the registry."""

import logging
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

import click

from evcoref.cli.terminal import plain_messages
from evcoref.errors import EvcorefError, InputError
from evcoref.serving.deployment import DEVICES, Device, open_rollout
from evcoref.serving.rollout import Rollout

log = logging.getLogger("evcoref.replica")

_LONGEST_PAUSE = 300


@click.group()
@click.option("--server", metavar="HOST:PORT", default="127.0.0.1:8001", show_default=True)
@click.option("--repository", type=Path, default="/models", show_default=True)
@click.option(
    "--device",
    type=click.Choice(DEVICES),
    default="cpu",
    envvar="EVCOREF_DEVICE",
)
@click.pass_context
def main(context: click.Context, server: str, repository: Path, device: Device) -> None:
    context.with_resource(plain_messages())
    context.obj = open_rollout(server, repository, None, device, None)


@main.command()
@click.pass_obj
def ready(server: Rollout) -> None:
    """Fail unless a version is live. Triton's own check passes without one."""
    if server.live() is None:
        raise click.ClickException("no version is live.")


@main.command()
@click.pass_obj
def alive(server: Rollout) -> None:
    """Fail if the live version does not answer. Triton calls a dead model ready."""
    if (version := server.live()) is not None:
        with server.client(version) as client, suppress(InputError):  # A refusal is an answer.
            client.resolve([])


@main.command()
@click.option("--registry", envvar="EVCOREF_REGISTRY", required=True, metavar="PLACE")
@click.option("--every", type=click.FloatRange(0.1), default=15, metavar="SECONDS")
@click.pass_obj
def follow(server: Rollout, registry: str, every: float) -> None:
    """Keep the server at the registry's live version. This only reads the registry."""
    from evcoref.registry import release
    from evcoref.registry.registry import Registry
    from evcoref.registry.store import open_store

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # A container's first process ignores it.
    store, said, pause = open_store(registry), "", every
    while True:
        try:
            release.follow(Registry(store), server)
            news, pause = f"Live version: {server.live()}.", every
        except EvcorefError as error:  # The server goes on with the version that it has.
            # Each try may download a whole bundle.
            news, pause = f"Will try again: {error}", min(2 * pause, max(every, _LONGEST_PAUSE))
        if news != said:
            log.info("%s", said := news)
        time.sleep(pause)


if __name__ == "__main__":
    main()
