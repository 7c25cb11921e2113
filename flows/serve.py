"""`python -m flows.serve`: the deployments, on a Prefect server of their own if none is set."""

from pathlib import Path
from typing import Any

import click
from prefect import serve
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.client.schemas.schedules import CronSchedule
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from evcoref.cli.terminal import plain_messages
from evcoref.errors import ConfigError, explain
from flows.local_server import prefect_api
from flows.pipeline import pipeline
from flows.retraining import retraining, settings_option
from flows.settings import read_settings

_ONE_AT_A_TIME = ConcurrencyLimitConfig(
    limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
)


@click.command()
@settings_option
@click.option("--port", type=click.IntRange(0, 65535), default=4200, show_default=True)
def main(settings: Path, port: int) -> None:
    """Serve the flows until interrupted, in the project's folder.

    Without PREFECT_API_URL, this also starts a Prefect server on 127.0.0.1.
    """
    with plain_messages():
        own: dict[Any, dict[str, Any]] = {
            retraining: {"schedules": _schedules(settings), "parameters": {"settings": settings}},
            pipeline: {},
        }
        shared = {
            "concurrency_limit": _ONE_AT_A_TIME,
            "entrypoint_type": EntrypointType.MODULE_PATH,
        }
        with prefect_api(port):
            serve(*(flow.to_deployment("main", **shared, **own[flow]) for flow in own))


def _schedules(file: Path) -> list[CronSchedule]:
    settings = read_settings(file)
    try:
        return (
            [CronSchedule(cron=settings.cron, timezone=settings.timezone)] if settings.cron else []
        )
    except ValidationError as error:
        raise ConfigError(f"{file}: {explain(error)}. See docs/retraining.md.") from None


if __name__ == "__main__":
    main()
