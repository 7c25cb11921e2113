"""Results on standard output; progress and mistakes on standard error."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from evcoref.corpora import WRITERS
from evcoref.errors import EvcorefError
from evcoref.files import replacing

_EXTRAS = {
    **dict.fromkeys(("tritonclient", "grpc"), "serve"),
    **dict.fromkeys(("torch", "transformers", "accelerate", "great_expectations"), "train"),
    **dict.fromkeys(("dvclive", "onnx", "pandas", "safetensors", "yaml"), "train"),
}

to_option = click.option(
    "--to",
    type=click.Choice(list(WRITERS)),
    default="jsonl",
    show_default=True,
    help="The output format. `chains` is a list for people to read.",
)
out_option = click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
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
        yield
    except BrokenPipeError:
        raise  # click ends quietly when a reader such as `head` has seen enough.
    except (EvcorefError, OSError) as error:
        raise click.ClickException(str(error)) from None
    except ModuleNotFoundError as error:
        extra = _EXTRAS.get((error.name or "").split(".")[0])
        if extra is None:
            raise
        remedy = f'In evcoref\'s source folder, run: pip install ".[{extra}]"'
        raise click.ClickException(f"{error.name} is not installed. {remedy}") from None
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def emit(texts: Iterable[str], out: Path | None) -> None:
    """Always UTF-8, whatever the locale."""
    if out is None:
        for text in texts:
            click.echo(text.encode(), nl=False)
        return
    with replacing(out) as path, path.open("wb") as file:
        file.writelines(text.encode() for text in texts)
