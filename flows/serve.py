"""`python -m flows.serve`: the deployments, on a Prefect server of their own if none is set."""

from pathlib import Path

import click
from prefect import serve

from evcoref.cli.terminal import plain_messages
from flows.deployments import deployment, scheduled
from flows.local_server import prefect_api
from flows.pipeline import pipeline
from flows.retraining import retraining, settings_option
from flows.settings import read_settings


@click.command()
@settings_option
@click.option("--port", type=click.IntRange(0, 65535), default=4200, show_default=True)
def main(settings: Path, port: int) -> None:
    """Serve the flows until interrupted, in the project's folder.

    Without PREFECT_API_URL, this also starts a Prefect server on 127.0.0.1.
    """
    with plain_messages():
        read = read_settings(settings)
        nightly = scheduled(retraining, settings, read.cron, read.timezone)
        with prefect_api(port):
            serve(nightly, deployment(pipeline))


if __name__ == "__main__":
    main()
