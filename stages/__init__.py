"""DVC's stages. Each runs one function of `evcoref.pipeline` on the profile in params.yaml."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from evcoref.cli.terminal import plain_messages
from evcoref.config import Params
from evcoref.files import is_litter
from evcoref.pipeline.profiles import read_params, read_yaml
from evcoref.pipeline.workspace import Workspace

PARAMS = Path("params.yaml")
DATA = Path("data")


def run(stage: Callable[[Params, Workspace], None]) -> None:
    try:
        with plain_messages():
            stage(read_params(PARAMS), Workspace(Path("artifacts"), corpus_path()))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)


def dvc_command(*arguments: str) -> tuple[list[str], dict[str, str]]:
    """A command line and an environment in which DVC's stages find this interpreter."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    return [sys.executable, "-m", "dvc", *arguments], {**os.environ, "PATH": path}


def corpus_path(named: Path | None = None) -> Path | None:
    """None while data/ is empty, which leaves the profile its bundled or downloaded corpus."""
    corpus = named or Path(read_yaml(PARAMS)["corpus"])
    is_empty = corpus == DATA and all(is_litter([entry.name]) for entry in DATA.iterdir())
    return None if is_empty else corpus
