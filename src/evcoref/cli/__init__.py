"""The `evcoref` command. Each subcommand imports its libraries only when it runs."""

import os
import signal
import sys
from typing import Any

import click

from evcoref.cli.convert import convert
from evcoref.cli.registry import registry
from evcoref.cli.repository import repository
from evcoref.cli.resolve import resolve
from evcoref.cli.score import score
from evcoref.cli.serve import serve
from evcoref.cli.show import show
from evcoref.cli.store import store
from evcoref.cli.terminal import plain_messages
from evcoref.cli.train import train


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """A signal ends the command with the shell's code for it, after clearing up."""
        previous = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            with plain_messages():
                return super().invoke(ctx)
        except KeyboardInterrupt:
            sys.exit(128 + signal.SIGINT)
        except BrokenPipeError:
            # Or Python would complain when it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(141)
        finally:
            signal.signal(signal.SIGTERM, previous)


@click.group(
    cls=_Group,
    commands=[resolve, show, store, convert, score, train, serve, repository, registry],
    epilog="Exit codes: 1 bad input or parameters, 2 a bad command line, 3 a bad model folder, "
    "4 the server, 5 a missing extra, 6 the file system.",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="evcoref")
def main() -> None:
    """Find the events in news text, and which mentions are the same event.

    \b
    evcoref train --out model
    evcoref resolve news/ --model model --scope collection --out resolved.jsonl
    evcoref show resolved.jsonl --out page.html
    """
