"""The mistakes that a user can mend. Each message names the place, the cause and the remedy."""

import errno
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

_MODULES = {
    "train": "accelerate dvclive great_expectations onnx onnxscript pandas safetensors "
    "sentencepiece torch transformers yaml",
    "serve": "grpc packaging tritonclient",
    "formats": "cassis",
    "s3": "boto3 botocore",
    "postgres": "psycopg",
    "pipeline": "dask distributed dvc prefect prefect_dask",
}
_EXTRAS = {module: extra for extra, modules in _MODULES.items() for module in modules.split()}
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class EvcorefError(Exception):
    """Reported as one message, with no traceback."""


class InputError(EvcorefError, ValueError):
    """A document, corpus or request is malformed, or past a stated limit."""


OnError = Callable[[InputError], object]
"""Told of each article that is set aside, so that a run over many can finish."""


def reraise(error: InputError) -> None:
    """The `OnError` that ends the run."""
    raise error


class ConfigError(EvcorefError, ValueError):
    """A parameter is unknown or has an impossible value."""


class BundleError(EvcorefError):
    """A model folder is missing, partial, altered or of a newer format."""


class ServerError(EvcorefError):
    """Triton could not be set up, started or reached."""


class ExtraError(EvcorefError, ImportError):
    """A library that comes with one of evcoref's extras is not installed."""


class FullDiskError(OSError):
    """A write failed for lack of space."""


@contextmanager
def naming_full_disk(place: object) -> Iterator[None]:
    """Say that it is `place` that has no room: the system's error for a write names no file.

    Where these blocks are nested, the innermost names the place.
    """
    try:
        yield
    except OSError as error:
        if isinstance(error, FullDiskError) or error.errno not in _NO_ROOM:
            raise
        message = f"{place}: {error.strerror}. Make room there, or write somewhere else."
        raise FullDiskError(error.errno, message) from None


@contextmanager
def naming_extras() -> Iterator[None]:
    """Turn the failed import of an optional library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        module = (error.name or "").split(".")[0]
        if module not in _EXTRAS:
            raise
        # This interpreter's pip has evcoref already, from whatever source, and adds the rest.
        command = f'{shlex.quote(sys.executable)} -m pip install "evcoref[{_EXTRAS[module]}]"'
        raise ExtraError(f"{module} is not installed. Run: {command}", name=module) from None


def explain(error: "ValidationError") -> str:
    """Pydantic's first complaints on one line, without the offending values."""
    problems = [
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")
        for problem in error.errors()[:3]
    ]
    return "; ".join(problems).replace("Value error, ", "")
