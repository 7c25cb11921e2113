"""`evcoref repository`: a bundle as a model repository for a Triton of the user's own."""

import logging
from pathlib import Path

import click

from evcoref.cli.serve import instances_option
from evcoref.serving.deployment import DEVICES, Device, gpu_for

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
    type=click.Choice(DEVICES),
    default="cuda",
    show_default=True,
    help="cuda and tensorrt are for NVIDIA's container.",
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
def repository(model: Path, out: Path, device: Device, version: int, instances: int | None) -> None:
    """Write a Triton model repository for one model."""
    from evcoref.serving.repository import write_repository

    write_repository(model.expanduser(), out.expanduser(), version, gpu_for(device), instances)
    log.info("Wrote %s.", out)
