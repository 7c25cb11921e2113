"""Inside Triton: the model that runs one bundle's Resolver."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as triton

from evcoref.runtime.backend import Arrays, Backend, Tag, Tagged, usable_cores
from evcoref.runtime.bundle.manifest import read_manifest
from evcoref.runtime.lanes import lane_count
from evcoref.runtime.onnx_backend import open_backend
from evcoref.runtime.resolver import Resolver
from evcoref.serving import crashes
from evcoref.serving.failures import Cancelled, respond
from evcoref.serving.graph_backend import TritonBackend
from evcoref.serving.protocol import (
    LIMITS,
    REQUEST,
    RESPONSE,
    Request,
    read_request,
    write_response,
)
from evcoref.serving.repository import BUNDLE
from evcoref.serving.warm_up import warm_up

_SMALL_BYTES = 50_000
"""Requests up to this size are worked on side by side. Larger ones would take too much memory."""

_current_request: ContextVar[Any] = ContextVar("request", default=None)


class _Cancellable(Backend):
    """A backend that raises Cancelled once the current request's client has gone."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        _stop_if_cancelled()
        return self._backend.run(graph, arrays)

    def run_all(self, graph: str, calls: Tagged[Tag]) -> Iterator[tuple[Tag, Arrays]]:
        _stop_if_cancelled()
        for done in self._backend.run_all(graph, calls):
            yield done
            _stop_if_cancelled()


def _stop_if_cancelled() -> None:
    if (request := _current_request.get()) and request.is_cancelled():
        raise Cancelled


class TritonPythonModel:
    def initialize(self, args: Mapping[str, str]) -> None:
        version = args["model_version"]
        folder = Path(args["model_repository"], version, BUNDLE)
        manifest = read_manifest(folder)
        # On a CPU the graphs run here: a call to another model costs more than a small graph.
        local = (folder / manifest.precision).exists()
        instances = sum(g["count"] for g in json.loads(args["model_config"])["instance_group"])
        cores = max(1, usable_cores() // instances)
        backend = (
            open_backend(folder, manifest, manifest.precision, cores)
            if local
            else TritonBackend(manifest.graphs, int(version))
        )
        self._resolver = Resolver.load(folder, backend=_Cancellable(backend))
        # Two for each lane, so that one has a call ready while the other is busy in Python.
        self._pool = ThreadPoolExecutor(2 * lane_count(cores) if local else 1)
        if local:  # Triton lets no model call another while it loads.
            warm_up(self._resolver, backend, manifest)

    def execute(self, requests: Sequence[Any]) -> list[None]:
        """Answer each request of a dynamic batch as soon as it is done, the shortest first.

        They share no call to a graph: int8 scales are set per call, so they would change each
        other's results.
        """
        ordered = sorted(requests, key=_size)
        small = [request for request in ordered if _size(request) <= _SMALL_BYTES]
        parallel = small if len(small) > 1 else []
        # The shortest quarter goes first. The rest go longest first, so that they end together.
        shortest = len(parallel) // 4 + 1
        list(self._pool.map(self._serve, [*parallel[:shortest], *reversed(parallel[shortest:])]))
        for request in ordered[len(parallel) :]:
            self._serve(request)
        return [None] * len(requests)

    def _serve(self, request: Any) -> None:
        request.get_response_sender().send(
            respond(request, self._answer), triton.TRITONSERVER_RESPONSE_COMPLETE_FINAL
        )

    def _answer(self, request: Any) -> Arrays:
        with _working_on(request):
            answers = [[self._resolve(row)] for row in read_request(_rows(request))]
        return {RESPONSE: np.array(answers, dtype=object)}

    def _resolve(self, row: Request) -> bytes:
        on_error = None if row.faults is None else row.faults.append
        results = self._resolver.stream(
            row.documents, row.scope, read_ahead=True, threshold=row.threshold, on_error=on_error
        )
        return write_response(results, row.faults)


@contextmanager
def _working_on(request: Any) -> Iterator[None]:
    """Let the request be cancelled, and be blamed if this process dies."""
    _current_request.set(request)
    try:
        _stop_if_cancelled()
        with crashes.noted(request.request_id(), _rows(request)):
            yield
    finally:
        _current_request.set(None)  # Or the request's shared memory is held.


def _rows(request: Any) -> list[bytes]:
    return list(triton.get_input_tensor_by_name(request, REQUEST).as_numpy().ravel())


def _size(request: Any) -> int:
    """The request's bytes, as a measure of its work. One past the limit is refused, so has none."""
    size = sum(map(len, _rows(request)))
    return 0 if size > LIMITS["bytes"] else size
