"""Triton's calls that load and unload models."""

import time
from typing import Any

from tritonclient.grpc import InferenceServerClient
from tritonclient.utils import InferenceServerException

from evcoref.errors import ServerError
from evcoref.serving.connection import is_unknown_model, status_of
from evcoref.serving.keys import HEADER
from evcoref.serving.protocol import MODEL

_SECONDS = 600
"""How long to wait for a model to load, or to finish its requests and unload."""


class Control:
    def __init__(self, triton: InferenceServerClient, key: str | None) -> None:
        self._triton = triton
        headers = {f"triton-grpc-protocol-{HEADER}": key} if key else None
        self._options: dict[str, Any] = {"headers": headers, "client_timeout": _SECONDS}

    def live(self) -> int | None:
        """The version that answers calls to `evcoref`, if there is one."""
        try:
            metadata = self._triton.get_model_metadata(MODEL, client_timeout=_SECONDS)
        except InferenceServerException as error:
            if is_unknown_model(error):
                return None
            raise
        return max(map(int, metadata.versions))

    def load(self, model: str) -> None:
        self.wait_while(model)
        try:
            self._triton.load_model(model, **self._options)
        except InferenceServerException as error:
            if status_of(error) in ("UNAVAILABLE", "DEADLINE_EXCEEDED"):
                raise
            cause = error.message().partition("\n")[0]  # The rest is a traceback.
            raise ServerError(f"Triton could not load {model}: {cause}") from None

    def unload(self, model: str, wait: bool) -> None:
        self.wait_while(model)
        self._triton.unload_model(model, **self._options)
        if wait:
            self.wait_while(model, "UNLOADING")

    def wait_while(self, model: str, state: str = "LOADING", version: int | None = None) -> None:
        """Wait until `model` is no longer in `state`.

        Triton goes on with a load whose caller was killed, and it unloads in the background.
        """
        deadline = time.monotonic() + _SECONDS
        while any(
            (found.name, found.state) == (model, state) and version in (None, int(found.version))
            for found in self._triton.get_model_repository_index(**self._options).models
        ):
            if time.monotonic() > deadline:
                raise ServerError(f"Triton is still {state.lower()} {model} after {_SECONDS} s.")
            time.sleep(0.05)
