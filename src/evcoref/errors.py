"""The mistakes that a user can mend. Each message names the place, the cause and the remedy."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class EvcorefError(Exception):
    """Reported as one message, with no traceback."""


class InputError(EvcorefError, ValueError):
    """A document, corpus or request is malformed, or past a stated limit."""


class ConfigError(EvcorefError, ValueError):
    """A parameter is unknown or has an impossible value."""


class BundleError(EvcorefError):
    """A model folder is missing, partial, altered or of a newer format."""


class ServerError(EvcorefError):
    """Triton could not be set up, started or reached."""


def explain(error: "ValidationError") -> str:
    """Pydantic's first complaints on one line, without the offending values."""
    problems = [
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}".removeprefix(": ")
        for problem in error.errors()[:3]
    ]
    return "; ".join(problems).replace("Value error, ", "")
