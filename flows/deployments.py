"""A flow as a deployment whose runs never overlap."""

from pathlib import Path
from typing import Any

from prefect import Flow
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.client.schemas.schedules import CronSchedule
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from evcoref.errors import ConfigError, explain


def deployment(flow: Flow, **options: Any) -> Any:
    """`options` are those of `Flow.to_deployment`."""
    one_at_a_time = ConcurrencyLimitConfig(
        limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
    )
    return flow.to_deployment(
        "main",
        concurrency_limit=one_at_a_time,
        entrypoint_type=EntrypointType.MODULE_PATH,
        **options,
    )


def scheduled(flow: Flow, settings: Path, cron: str | None, timezone: str) -> Any:
    """For a flow that takes a file of `settings`, from which `cron` and `timezone` come."""
    try:
        schedules = [CronSchedule(cron=cron, timezone=timezone)] if cron else []
    except ValidationError as error:
        raise ConfigError(f"{settings}: {explain(error)}. Mend `cron` or `timezone`.") from None
    return deployment(flow, schedules=schedules, parameters={"settings": settings})
