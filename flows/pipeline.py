"""The DVC pipeline as a Prefect flow, with a task for each stage: `python -m flows.pipeline`."""

import subprocess
from collections import deque
from graphlib import TopologicalSorter
from pathlib import Path

from dvc.repo import Repo
from prefect import flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE

from stages import dvc_command


class StageError(Exception):
    pass


def stage_names(project: Path) -> list[str]:
    """In an order that dvc.yaml's dependencies allow."""
    with Repo(str(project)) as repo:
        graph = repo.index.graph
        needs = {stage.addressing: {n.addressing for n in graph[stage]} for stage in graph}
    return [name.rpartition(":")[2] for name in TopologicalSorter(needs).static_order()]


# DVC knows what is up to date, so Prefect caches nothing.
@task(task_run_name="{name}", cache_policy=NO_CACHE)
def run_stage(name: str, project: Path) -> None:
    """In a process of its own, for DVC's locks do not hold between threads."""
    command, environment = dvc_command("--wait-for-lock", "repro", "--single-item", name)
    last: deque[str] = deque(maxlen=20)
    with subprocess.Popen(
        command,
        cwd=project,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in filter(None, map(str.rstrip, process.stdout or ())):
            get_run_logger().info("%s", line)
            last.append(line)
    if process.returncode:
        raise StageError("\n".join([f"stage {name} failed:", *last]))


@flow(name="evcoref-pipeline")
def pipeline(project: Path = Path()) -> Path:
    """Bring every stage up to date, and return the bundle's folder."""
    for name in stage_names(project):
        run_stage(name, project)
    return project.resolve() / "artifacts" / "model"


if __name__ == "__main__":
    pipeline()
