"""Feeding an event store as a Prefect flow. `python -m flows.feeding` runs it once."""

from pathlib import Path

import click
from prefect import flow, serve
from prefect.states import Completed, Failed, State

from evcoref.cli.terminal import plain_messages
from evcoref.errors import EvcorefError
from flows.deployments import scheduled
from flows.feeding_run import SETTINGS, feed_and_upgrade, read_settings
from flows.local_server import prefect_api
from flows.steps import step


@flow(name="evcoref-feeding")
def feeding(settings: Path = SETTINGS) -> State:
    """Add new articles to a store, and keep it on the registry's live model.

    Args:
        settings: A YAML file, read at the start of each run.
    """
    try:
        outcome = feed_and_upgrade(read_settings(settings), step)
    except (EvcorefError, OSError) as error:
        return Failed(message=str(error))
    ending = Failed if outcome.added.set_aside else Completed
    return ending(message=outcome.summary)


@click.command()
@click.option("--settings", type=Path, default=SETTINGS, show_default=True)
@click.option("--serve", "on_schedule", is_flag=True, help="Run on the schedule, until stopped.")
@click.option("--port", type=click.IntRange(0, 65535), default=4200, help="Prefect's, to --serve.")
def main(settings: Path, on_schedule: bool, port: int) -> None:
    """Feed the store once, or on a schedule.

    Without PREFECT_API_URL, this also starts a Prefect server on 127.0.0.1.
    """
    with plain_messages():
        read = read_settings(settings)
        if on_schedule:
            # Run as a program, this module is __main__, by which name no run could import it.
            from flows.feeding import feeding as importable

            regular = scheduled(importable, settings, read.cron, read.timezone)
            with prefect_api(port):
                serve(regular)
            return
        with prefect_api():
            state = feeding(settings, return_state=True)
    click.echo(f"{state.name}: {state.message}")
    raise SystemExit(not state.is_completed())


if __name__ == "__main__":
    main()
