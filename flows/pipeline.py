"""The DVC pipeline as a Prefect flow, with a task for each stage: `python -m flows.pipeline`."""

from pathlib import Path

from prefect import flow

from flows.dvc_project import exclusive, pending_stages, run_stage
from flows.local_server import prefect_api
from flows.steps import step


@flow(name="evcoref-pipeline")
def pipeline(project: Path = Path()) -> Path:
    """Bring every stage up to date, and return the bundle's folder."""
    with exclusive(project):
        for name in pending_stages(project):
            step(name, run_stage, project, name)
    return project.resolve() / "artifacts" / "model"


if __name__ == "__main__":
    with prefect_api():
        pipeline()
