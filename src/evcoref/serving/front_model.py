"""Inside Triton: the `evcoref` model, which is the Resolver with Triton for a backend."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as triton

from evcoref.bundle.manifest import Signature, read_manifest
from evcoref.document import Document, Scope
from evcoref.errors import InputError
from evcoref.runtime.backend import Arrays
from evcoref.runtime.resolver import Resolver
from evcoref.serving.configs import graph_model
from evcoref.serving.failures import Cancelled, respond
from evcoref.serving.protocol import (
    REQUEST,
    RESPONSE,
    check_request_size,
    read_request,
    write_response,
)
from evcoref.serving.repository import PARTS


class TritonBackend:
    """Calls each graph as a model of its own, in the front model's version."""

    def __init__(self, graphs: Mapping[str, Signature], version: int) -> None:
        self._graphs, self._version = graphs, version
        self.is_cancelled: Callable[[], bool] = lambda: False

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        if self.is_cancelled():
            raise Cancelled
        response = triton.InferenceRequest(
            model_name=graph_model(graph),
            model_version=self._version,
            inputs=[triton.Tensor(name, np.ascontiguousarray(a)) for name, a in arrays.items()],
            requested_output_names=[output.name for output in self._graphs[graph].outputs],
            preferred_memory=triton.PreferredMemory(triton.TRITONSERVER_MEMORY_CPU, 0),
        ).exec()
        if response.has_error():
            raise triton.TritonModelException(response.error().message())
        # Copied, for a view would hold its shared memory for as long as the Resolver keeps it.
        return {tensor.name(): tensor.as_numpy().copy() for tensor in response.output_tensors()}


class TritonPythonModel:
    def initialize(self, args: Mapping[str, str]) -> None:
        folder = Path(args["model_repository"], args["model_version"], PARTS)
        self._backend = TritonBackend(read_manifest(folder).graphs, int(args["model_version"]))
        self._resolver = Resolver.load(folder, backend=self._backend)

    def execute(self, requests: Sequence[Any]) -> list[Any]:
        return [respond(request, self._answer) for request in requests]

    def _answer(self, request: Any) -> Arrays:
        rows = _read_rows(triton.get_input_tensor_by_name(request, REQUEST).as_numpy().ravel())
        self._backend.is_cancelled = request.is_cancelled
        try:
            answers = [[write_response(self._resolver.stream(*row))] for row in rows]
        finally:
            self._backend.is_cancelled = lambda: False  # Or the request's shared memory is held.
        return {RESPONSE: np.array(answers, dtype=object)}


def _read_rows(rows: Sequence[bytes]) -> list[tuple[list[Document], Scope]]:
    """All are checked before any is resolved."""
    check_request_size(sum(map(len, rows)))
    parsed = []
    for number, row in enumerate(rows):
        try:
            parsed.append(read_request(row))
        except InputError as error:
            raise InputError(f"row {number}: {error}" if len(rows) > 1 else str(error)) from None
    return parsed
