"""Results on standard output; mistakes on standard error, with an exit code for each kind."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from evcoref.errors import (
    BundleError,
    EvcorefError,
    ExtraError,
    ServerError,
    naming_extras,
    naming_full_disk,
)
from evcoref.files import replacing

# 1 is bad input or parameters, and 2 is click's for a bad command line.
_EXIT_CODES = {BundleError: 3, ServerError: 4, ExtraError: 5, OSError: 6}

out_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    callback=lambda _, __, out: None if out == Path("-") else out,
    help="Write to this file, and only if all goes well. The default is standard output.",
)


@contextmanager
def plain_messages() -> Iterator[None]:
    """Show evcoref's log, and turn a user's mistake into a message without a traceback."""
    log, handler = logging.getLogger("evcoref"), logging.StreamHandler()
    level = log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with naming_extras():
            yield
    except BrokenPipeError:
        raise  # A reader such as `head` has seen enough, which is no mistake.
    except (EvcorefError, OSError) as error:
        failure = click.ClickException(re.sub(r"^\[Errno \d+\] ", "", str(error)))
        codes = (code for kind, code in _EXIT_CODES.items() if isinstance(error, kind))
        failure.exit_code = next(codes, 1)  # type: ignore[misc]
        raise failure from None
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def emit(texts: Iterable[str], out: Path | None) -> None:
    """Write to `out`, or to standard output if it is None. Always in UTF-8."""
    if out is None:
        with naming_full_disk("standard output"):
            for text in texts:
                click.echo(text.encode(), nl=False)
        return
    with replacing(out) as path, path.open("wb") as file:
        file.writelines(text.encode() for text in texts)
