"""Inside Triton: the model that runs one bundle's Resolver."""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as triton

from evcoref.bundle.manifest import graph_file, read_manifest, verify
from evcoref.runtime.backend import Arrays, Backend, OnnxBackend
from evcoref.runtime.resolver import Resolver
from evcoref.serving.failures import Cancelled, respond
from evcoref.serving.graph_backend import TritonBackend
from evcoref.serving.protocol import REQUEST, RESPONSE, read_request, write_response
from evcoref.serving.repository import BUNDLE

_request: ContextVar[Any] = ContextVar("request", default=None)


class _Cancellable:
    """Stops work on a request that nobody waits for."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        if (request := _request.get()) and request.is_cancelled():
            raise Cancelled
        return self._backend.run(graph, arrays)


class TritonPythonModel:
    def initialize(self, args: Mapping[str, str]) -> None:
        folder = Path(args["model_repository"], args["model_version"], BUNDLE)
        manifest = read_manifest(folder)
        files = {g: graph_file(g, manifest.precision) for g in manifest.graphs}
        backend: Backend
        if (folder / manifest.precision).exists():
            verify(folder, manifest, files.values())
            backend = OnnxBackend({graph: folder / file for graph, file in files.items()})
            for graph, signature in manifest.graphs.items():
                backend.run(
                    graph,
                    {
                        t.name: np.zeros([8 if n < 0 else n for n in t.shape], t.type)
                        for t in signature.inputs
                    },
                )
        else:
            backend = TritonBackend(manifest.graphs, int(args["model_version"]))
        self._resolver = Resolver.load(folder, backend=_Cancellable(backend))

    def execute(self, requests: Sequence[Any]) -> list[Any]:
        return [respond(request, self._answer) for request in requests]

    def _answer(self, request: Any) -> Arrays:
        rows = read_request(
            list(triton.get_input_tensor_by_name(request, REQUEST).as_numpy().ravel())
        )
        token = _request.set(request)
        try:
            answers = [[write_response(self._resolver.stream(*row))] for row in rows]
        finally:
            _request.reset(token)  # Or the request's shared memory is held.
        return {RESPONSE: np.array(answers, dtype=object)}
