"""The `evcoref` command, in this process or in its own."""

import json
import sys

from click.testing import CliRunner

from evcoref.cli import main


def evcoref(*arguments, code=0, input=None):
    done = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert code in (None, done.exit_code), done.output
    return done


def command(*arguments):
    return [sys.executable, "-m", "evcoref", *map(str, arguments)]


def records(data):
    return [json.loads(line) for line in data.splitlines()]
