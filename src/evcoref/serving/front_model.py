"""Inside Triton: the model that runs one bundle's Resolver."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as triton

from evcoref.bundle.manifest import read_manifest
from evcoref.runtime.backend import Arrays, Backend, open_backend, usable_cores
from evcoref.runtime.resolver import Resolver
from evcoref.serving.failures import Cancelled, respond
from evcoref.serving.graph_backend import TritonBackend
from evcoref.serving.protocol import LIMITS, REQUEST, RESPONSE, read_request, write_response
from evcoref.serving.repository import BUNDLE
from evcoref.serving.warm_up import warm_up


class _Cancellable:
    """Stops the work on a request that nobody waits for."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.is_cancelled: Callable[[], bool] = lambda: False

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        if self.is_cancelled():
            raise Cancelled
        return self._backend.run(graph, arrays)


class TritonPythonModel:
    def initialize(self, args: Mapping[str, str]) -> None:
        version = args["model_version"]
        folder = Path(args["model_repository"], version, BUNDLE)
        manifest = read_manifest(folder)
        # On a CPU the graphs run here: a call to another model costs more than a small graph.
        local = (folder / manifest.precision).exists()
        instances = sum(g["count"] for g in json.loads(args["model_config"])["instance_group"])
        self._backend = _Cancellable(
            open_backend(folder, manifest, manifest.precision, max(1, usable_cores() // instances))
            if local
            else TritonBackend(manifest.graphs, int(version))
        )
        self._resolver = Resolver.load(folder, backend=self._backend)
        if local:  # Triton lets no model call another while it loads.
            warm_up(self._resolver, self._backend, manifest)

    def execute(self, requests: Sequence[Any]) -> list[None]:
        """Each request of a dynamic batch is answered as soon as it is done, the quickest first.

        They share no call to a graph: int8 scales are set per call, so they would change each
        other's results.
        """
        for request in sorted(requests, key=_work):
            request.get_response_sender().send(
                respond(request, self._answer), triton.TRITONSERVER_RESPONSE_COMPLETE_FINAL
            )
        return [None] * len(requests)

    def _answer(self, request: Any) -> Arrays:
        rows = read_request(_rows(request))
        self._backend.is_cancelled = request.is_cancelled
        try:
            answers = [[write_response(self._resolver.stream(*row))] for row in rows]
        finally:
            self._backend.is_cancelled = lambda: False  # Or the request's shared memory is held.
        return {RESPONSE: np.array(answers, dtype=object)}


def _rows(request: Any) -> list[bytes]:
    return list(triton.get_input_tensor_by_name(request, REQUEST).as_numpy().ravel())


def _work(request: Any) -> int:
    size = sum(map(len, _rows(request)))
    return 0 if size > LIMITS["bytes"] else size
