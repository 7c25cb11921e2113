"""Not a stage: `make run` calls this to set `profile` and `corpus` in params.yaml."""

from pathlib import Path

import click
from dvc.utils.serialize import modify_yaml

from evcoref.cli.terminal import plain_messages
from evcoref.errors import InputError
from evcoref.pipeline.profiles import check_profile, read_yaml
from stages import DATA, PARAMS


@click.command()
@click.argument("profile")
@click.argument("corpus", default="")
def select(profile: str, corpus: str) -> None:
    """Without CORPUS, a profile that is already selected keeps its corpus."""
    with plain_messages():
        now = read_yaml(PARAMS)
        check_profile(profile, now, PARAMS)
        path = Path(corpus or (now["corpus"] if profile == now["profile"] else DATA)).expanduser()
        if not path.exists():
            raise InputError(f"{path}: no such corpus. Name its file or folder with CORPUS=PATH.")
    wanted = {"profile": profile, "corpus": str(path)}
    if not wanted.items() <= now.items():
        with modify_yaml(PARAMS) as params:
            params.update(wanted)


if __name__ == "__main__":
    select()
