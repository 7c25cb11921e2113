"""Inside Triton: turning an exception into the error response of one request.

Had `execute` raised it, every request in the batch would fail, with a traceback for a message.
"""

import logging
import re
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import triton_python_backend_utils as triton

from evcoref.errors import InputError
from evcoref.serving.crashes import FatalRequest

# Not Triton's own logger, which crashes the model when this file's path is not ASCII.
log = logging.getLogger(__name__)

_HEAD, _TAIL = 200, 350
"""gRPC drops a status of over 8 kB, where a character can take 12 bytes. Ids have no limit."""

_INTERNAL = "an internal error. The server's log says where it arose."
_NO_SHARED_MEMORY = (
    "the server ran out of shared memory. Give it a larger /dev/shm (in Docker: --shm-size=1g), "
    "or send less at a time."
)


class Cancelled(Exception):
    """The client hung up, or its deadline passed."""


def respond(request: Any, answer: Callable[[Any], Mapping[str, np.ndarray]]) -> Any:
    try:
        return triton.InferenceResponse([triton.Tensor(*item) for item in answer(request).items()])
    except InputError as error:
        message, code = str(error), triton.TritonError.INVALID_ARG
        if len(message) > _HEAD + _TAIL:
            message = f"{message[:_HEAD]}...{message[-_TAIL:]}"
    except FatalRequest as error:
        message, code = str(error), triton.TritonError.INTERNAL
    except Cancelled:
        message, code = "the request was cancelled.", triton.TritonError.CANCELLED
    except triton.TritonModelException as error:
        message, code = _graph_failure(str(error))
    except Exception as error:
        message, code = _unexpected(error), triton.TritonError.INTERNAL
    return triton.InferenceResponse(error=triton.TritonError(message, code))


def _graph_failure(cause: str) -> tuple[str, Any]:
    """The message and status for a failed call to a graph, from the text of Triton's error."""
    if re.search("Server not ready|Server is stopping|unknown model|not at ready state", cause):
        return "the server is stopping, or lacks a graph's model", triton.TritonError.UNAVAILABLE
    log.error("%s", cause)
    message = _NO_SHARED_MEMORY if "shared memory" in cause else _INTERNAL
    return message, triton.TritonError.INTERNAL


def _unexpected(error: Exception) -> str:
    """Log where it happened. The exception's own words may quote a user's text, or a path."""
    calls = " > ".join(
        f"{frame.f_globals.get('__name__')}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    )
    log.error("%s at %s", type(error).__name__, calls)
    return _INTERNAL
