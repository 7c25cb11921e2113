"""Graphs and scores in; the bundle in artifacts/model and Triton's two repositories out."""

from pathlib import Path

from evcoref.config import Params
from evcoref.export.half import halve
from evcoref.pipeline.export import export
from evcoref.pipeline.workspace import Workspace
from evcoref.serving.repository import Gpu, write_repository
from stages import run


def export_for_triton(params: Params, work: Workspace) -> None:
    export(params, work)
    write_repository(work.model, Path("model_repository"))
    write_repository(work.model, work.model.with_name("gpu_repository"), gpu=Gpu(halve))


if __name__ == "__main__":
    run(export_for_triton)
