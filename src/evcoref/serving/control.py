"""Triton's calls that load and unload models: on the repository's socket, or by gRPC with a key."""

import time
from pathlib import Path
from typing import Any

from google.protobuf.json_format import MessageToDict
from tritonclient.grpc import InferenceServerClient
from tritonclient.utils import InferenceServerException

from evcoref.errors import ServerError
from evcoref.serving import control_socket
from evcoref.serving.connection import is_unknown_model, status_of
from evcoref.serving.control_socket import Refused
from evcoref.serving.keys import HEADER
from evcoref.serving.protocol import MODEL

_SECONDS = 600
"""How long to wait for a model to load, or to finish its requests and unload."""


class _OnSocket:
    def __init__(self, repository: Path) -> None:
        self._repository = repository

    def load(self, model: str) -> None:
        control_socket.post(self._repository, f"models/{model}/load", _SECONDS)

    def unload(self, model: str) -> None:
        control_socket.post(self._repository, f"models/{model}/unload", _SECONDS)

    def index(self) -> list[dict[str, str]]:
        return control_socket.post(self._repository, "index", _SECONDS)


class _WithKey:
    def __init__(self, triton: InferenceServerClient, key: str) -> None:
        self._triton = triton
        headers = {f"triton-grpc-protocol-{HEADER}": key}
        self._options: dict[str, Any] = {"headers": headers, "client_timeout": _SECONDS}

    def load(self, model: str) -> None:
        try:
            self._triton.load_model(model, **self._options)
        except InferenceServerException as error:
            if status_of(error) in ("UNAVAILABLE", "DEADLINE_EXCEEDED"):
                raise
            raise Refused(error.message()) from None

    def unload(self, model: str) -> None:
        self._triton.unload_model(model, **self._options)

    def index(self) -> list[dict[str, str]]:
        index = self._triton.get_model_repository_index(**self._options)
        return list(map(MessageToDict, index.models))


class Control:
    def __init__(self, triton: InferenceServerClient, repository: Path, key: str | None) -> None:
        self._triton = triton
        self._models = _WithKey(triton, key) if key else _OnSocket(repository)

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
            self._models.load(model)
        except Refused as error:
            cause = str(error).partition("\n")[0]  # The rest is a traceback.
            raise ServerError(f"Triton could not load {model}: {cause}") from None

    def unload(self, model: str, wait: bool) -> None:
        self.wait_while(model)
        self._models.unload(model)
        if wait:
            self.wait_while(model, "UNLOADING")

    def wait_while(self, model: str, state: str = "LOADING", version: int | None = None) -> None:
        """Wait until `model` is no longer in `state`.

        Triton goes on with a load whose caller was killed, and it unloads in the background.
        """
        deadline = time.monotonic() + _SECONDS
        while any(
            (found["name"], found.get("state")) == (model, state)
            and version in (None, int(found["version"]))
            for found in self._models.index()
        ):
            if time.monotonic() > deadline:
                raise ServerError(f"Triton is still {state.lower()} {model} after {_SECONDS} s.")
            time.sleep(0.05)
