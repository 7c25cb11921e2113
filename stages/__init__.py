"""DVC's stages. Each runs one row of `evcoref.pipeline.stages` on the profile in params.yaml."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from evcoref.cli.terminal import plain_messages
from evcoref.config import Params
from evcoref.files import is_litter
from evcoref.pipeline.profiles import read_params, read_yaml
from evcoref.pipeline.stages import Stage, stage_named
from evcoref.pipeline.workspace import Workspace

PARAMS = Path("params.yaml")
DATA = Path("data")
ARTIFACTS = Path("artifacts")
MODEL_REPOSITORY = Path("model_repository")
GPU_REPOSITORY = ARTIFACTS / "gpu_repository"


def run(name: str, then: Callable[[Workspace], None] | None = None) -> None:
    """Run the stage `name` as a command, and `then` after it."""
    stage = stage_named(name)

    @click.command(help=f"Run the {name} stage on the profile in params.yaml.")
    def command(processes: int = 1) -> None:
        with plain_messages():
            params, work = read_params(PARAMS), Workspace(ARTIFACTS, corpus_path())
            if processes > 1 and _needs_launching(stage, params):
                from evcoref.training.processes import launch

                launch(processes, ["-m", f"stages.{name}"])
            else:
                stage.run(params, work)
            if then:
                then(work)

    if stage.distributed:
        command.params.append(
            click.Option(["--processes"], type=click.IntRange(1), default=1, help="One a GPU.")
        )
    command()


def _needs_launching(stage: Stage, params: Params) -> bool:
    """False in the launched processes themselves, and if the profile has no such model to train."""
    from evcoref.training.processes import is_launched

    model_section = getattr(params, stage.params[0])
    return model_section is not None and not is_launched()


def dvc_command(*arguments: str) -> tuple[list[str], dict[str, str]]:
    """A command line and an environment in which DVC's stages find this interpreter."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    return [sys.executable, "-m", "dvc", *arguments], {**os.environ, "PATH": path}


def corpus_path(named: Path | None = None) -> Path | None:
    """None while data/ is empty, which leaves the profile its bundled or downloaded corpus."""
    corpus = named or Path(read_yaml(PARAMS)["corpus"])
    is_empty = corpus == DATA and all(is_litter([entry.name]) for entry in DATA.iterdir())
    return None if is_empty else corpus
