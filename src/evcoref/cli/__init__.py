"""The `evcoref` command. Each subcommand imports its libraries only when it runs."""

from typing import Any

import click

from evcoref.cli.convert import convert
from evcoref.cli.resolve import resolve
from evcoref.cli.score import score
from evcoref.cli.serve import serve
from evcoref.cli.terminal import plain_messages
from evcoref.cli.train import train


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with plain_messages():
            return super().invoke(ctx)


@click.group(
    cls=_Group,
    commands=[resolve, convert, score, train, serve],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="evcoref")
def main() -> None:
    """Find the events in news text, and which mentions are the same event."""
