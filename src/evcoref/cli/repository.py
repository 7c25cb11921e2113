"""`evcoref repository`: a bundle as a model repository for a Triton of the user's own."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING

import click

from evcoref.cli.serve import instances_option

if TYPE_CHECKING:
    from evcoref.serving.repository import Gpu

log = logging.getLogger(__name__)


@click.command()
@click.option("--model", metavar="DIR", type=Path, required=True, help="A bundle.")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="A repository that no server is reading. Its other models stay.",
)
@click.option(
    "--device",
    type=click.Choice(["cuda", "tensorrt", "cpu"]),
    default="cuda",
    show_default=True,
    help="The first two are for NVIDIA's container.",
)
@click.option(
    "--version",
    metavar="N",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    help="The number that responses carry.",
)
@instances_option
def repository(model: Path, out: Path, device: str, version: int, instances: int | None) -> None:
    """Write a Triton model repository for one model."""
    from evcoref.serving.repository import write_repository

    write_repository(model.expanduser(), out.expanduser(), version, gpu_for(device), instances)
    log.info("Wrote %s.", out)


def gpu_for(device: str) -> "Gpu | None":
    from evcoref.serving.repository import Gpu

    if device == "cuda":
        from evcoref.export.half import halve

        return Gpu(halve)
    return Gpu(tensorrt=True) if device == "tensorrt" else None
