"""A training stage on `--processes N` processes."""

from collections.abc import Callable
from typing import Literal

import click

from evcoref.config import Params
from evcoref.pipeline.workspace import Workspace
from evcoref.training.processes import is_launched, launch
from stages import run


def run_training(
    stage: Callable[[Params, Workspace], None], model: Literal["encoder", "judge"]
) -> None:
    @click.command(help=f"Train the {model} of the profile in params.yaml.")
    @click.option("--processes", type=click.IntRange(1), default=1, help="One for each GPU.")
    def command(processes: int) -> None:
        def start(params: Params, work: Workspace) -> None:
            if processes == 1 or is_launched() or getattr(params, model) is None:
                stage(params, work)
            else:
                launch(processes, ["-m", f"stages.train_{model}"])

        run(start)

    command()
