"""Retraining as a Prefect flow. `python -m flows.retraining` runs it once."""

from pathlib import Path

import click
from prefect import flow
from prefect.artifacts import create_markdown_artifact
from prefect.states import Completed, Failed, State

from evcoref.errors import EvcorefError
from flows.local_server import prefect_api
from flows.retraining_run import RetrainingRun
from flows.run_report import Report
from flows.settings import SETTINGS, read_settings
from flows.steps import step

settings_option = click.option("--settings", type=Path, default=SETTINGS, show_default=True)


@flow(name="evcoref-retraining")
def retraining(settings: Path = SETTINGS, force: bool = False) -> State:
    """Train on new annotations, and put the model live if it is better.

    Args:
        settings: A YAML file, read at the start of each run.
        force: Overlook drift, and an earlier decision on the same data. The gate still holds.
    """
    report = Report()
    try:
        RetrainingRun(Path.cwd(), read_settings(settings), report, step).retrain(force)
    except Exception as error:
        report.outcome, report.reason = "failed", str(error)
        if not isinstance(error, EvcorefError | OSError):
            raise
    finally:
        create_markdown_artifact(report.markdown(), key="retraining", description=report.outcome)
    ending = Failed if report.outcome in ("failed", "rolled back") else Completed
    return ending(name=report.outcome.title().replace(" ", ""), message=report.reason)


@click.command()
@settings_option
@click.option("--force", is_flag=True, help="Overlook drift, and an earlier decision.")
def main(settings: Path, force: bool) -> None:
    """Run the retraining flow once, in the project's folder."""
    with prefect_api():
        state = retraining(settings, force, return_state=True)
    click.echo(f"{state.name}: {state.message}")
    raise SystemExit(not state.is_completed())


if __name__ == "__main__":
    main()
