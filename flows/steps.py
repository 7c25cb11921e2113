"""A step of a flow as a Prefect task."""

from collections.abc import Callable
from functools import partial
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.states import State

from evcoref.registry.errors import UnavailableError


def step(name: str, work: Callable[..., Any], *arguments: Any) -> Any:
    """Run `work` as a task. Its arguments are hidden from Prefect, which would log some."""
    return _step.with_options(name=name, task_run_name=name)(partial(work, *arguments))


def _is_transient(_task: Any, _run: Any, state: State) -> bool:
    return isinstance(state.result(raise_on_failure=False), UnavailableError)


# DVC and the registry know what is done already, so Prefect caches nothing.
@task(
    cache_policy=NO_CACHE,
    persist_result=False,
    retries=4,
    retry_delay_seconds=[5, 20, 60, 180],
    retry_condition_fn=_is_transient,
)
def _step(work: Callable[[], Any]) -> Any:
    return work()
