"""Inside Triton: the model that runs one bundle's Resolver."""

import json
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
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

_SHORT_BYTES = 10_000
"""A long article. Other requests may have to wait for one of up to this size."""
_SMALL_BYTES = 50_000
"""Requests up to this size are worked on side by side. Larger ones would take too much memory."""

_current_sender: ContextVar[Any] = ContextVar("sender", default=None)


@dataclass(frozen=True)
class _Job:
    """A request, copied out of Triton's shared memory so that it can outlast `execute`."""

    id: str
    rows: list[bytes]
    sender: Any

    @classmethod
    def of(cls, request: Any) -> "_Job":
        rows = triton.get_input_tensor_by_name(request, REQUEST).as_numpy().ravel()
        return cls(request.request_id(), list(rows), request.get_response_sender())

    @property
    def size(self) -> int:
        """Its bytes, as a measure of its work. One past the limit is refused, so has none."""
        size = sum(map(len, self.rows))
        return 0 if size > LIMITS["bytes"] else size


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
    if (sender := _current_sender.get()) and sender.is_cancelled():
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
        threads = 2 * lane_count(cores) if local else 1
        self._pool = ThreadPoolExecutor(threads)
        # Not with several instances, or Triton could not tell which of them is free.
        self._works_in_background = local and instances == 1
        self._small_background = ThreadPoolExecutor(threads)
        self._large_background = ThreadPoolExecutor(1)
        if local:  # Triton lets no model call another while it loads.
            warm_up(self._resolver, backend, manifest)

    def execute(self, requests: Sequence[Any]) -> list[None]:
        """Answer each request of a dynamic batch as soon as it is done.

        They share no call to a graph: int8 scales are set per call, so they would change each
        other's results. Triton sends no further batch until this returns, so long requests are
        answered from the background.
        """
        jobs = []
        for job in map(_Job.of, requests):
            if not self._works_in_background or job.size <= _SHORT_BYTES:
                jobs.append(job)
            elif job.size <= _SMALL_BYTES:
                self._small_background.submit(self._serve, job)
            else:
                self._large_background.submit(self._serve, job)
        self._serve_all(jobs)
        return [None] * len(requests)

    def _serve_all(self, jobs: Sequence[_Job]) -> None:
        ordered = sorted(jobs, key=lambda job: job.size)
        small = [job for job in ordered if job.size <= _SMALL_BYTES]
        parallel = small if len(small) > 1 else []
        # The shortest quarter goes first. The rest go longest first, so that they end together.
        shortest = len(parallel) // 4 + 1
        list(self._pool.map(self._serve, [*parallel[:shortest], *reversed(parallel[shortest:])]))
        for job in ordered[len(parallel) :]:
            self._serve(job)

    def _serve(self, job: _Job) -> None:
        response = respond(job, self._answer)
        job.sender.send(response, triton.TRITONSERVER_RESPONSE_COMPLETE_FINAL)

    def _answer(self, job: _Job) -> Arrays:
        with _working_on(job):
            answers = [[self._resolve(row)] for row in read_request(job.rows)]
        return {RESPONSE: np.array(answers, dtype=object)}

    def _resolve(self, row: Request) -> bytes:
        on_error = None if row.faults is None else row.faults.append
        results = self._resolver.stream(
            row.documents, row.scope, read_ahead=True, threshold=row.threshold, on_error=on_error
        )
        return write_response(results, row.faults)


@contextmanager
def _working_on(job: _Job) -> Iterator[None]:
    """Let the request be cancelled, and be blamed if this process dies."""
    _current_sender.set(job.sender)
    try:
        _stop_if_cancelled()
        with crashes.noted(job.id, job.rows):
            yield
    finally:
        _current_sender.set(None)  # Or Triton would count the request as open.
