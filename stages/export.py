"""Graphs and scores in; the bundle in artifacts/model and Triton's two repositories out."""

from evcoref.export.half import halve
from evcoref.pipeline.workspace import Workspace
from evcoref.serving.repository import Gpu, write_repository
from stages import GPU_REPOSITORY, MODEL_REPOSITORY, run


def write_repositories(work: Workspace) -> None:
    write_repository(work.model, MODEL_REPOSITORY)
    write_repository(work.model, GPU_REPOSITORY, gpu=Gpu(halve))


if __name__ == "__main__":
    run("export", then=write_repositories)
