"""The backend that runs a bundle's graphs on ONNX Runtime, in this process."""

import logging
import sys
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import redirect_stdout
from functools import partial
from itertools import starmap
from pathlib import Path
from threading import Lock

from evcoref.config import Precision
from evcoref.errors import BundleError
from evcoref.runtime.backend import CUDA, Arrays, Backend, OnnxGraph, Tag, Tagged, usable_cores
from evcoref.runtime.bundle.manifest import Manifest, graph_file, verify
from evcoref.runtime.lanes import Lanes, ahead

log = logging.getLogger(__name__)

_SMALL_BYTES = 8_000_000
"""A call with less input than this runs on one thread: more would not make it faster."""
_AHEAD = 8
"""How many calls are queued for each lane, so that a long one leaves no other lane idle."""
_LONG_DOCUMENT_CALLS = 32
"""After so many calls for one document, the lanes give their memory back for its linking."""


class OnnxBackend(Backend):
    """Opens each graph when it is first used, so a judge that is never asked costs nothing.

    Any number of threads may call it at once.
    """

    def __init__(
        self, files: Mapping[str, Path], cuda: bool = False, threads: int | None = None
    ) -> None:
        self._files, self._cuda = files, cuda
        self._stamps = {graph: _stamp(file) for graph, file in files.items()}
        self._lanes = Lanes(1 if cuda else threads or usable_cores())
        self._sessions: dict[tuple[str, int], OnnxGraph] = {}
        self._opening = Lock()

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        small = sum(array.nbytes for array in arrays.values()) < _SMALL_BYTES
        return self._run(graph, arrays, 1 if small else self._lanes.cores)

    def run_all(self, graph: str, calls: Tagged[Tag]) -> Iterator[tuple[Tag, Arrays]]:
        unread: deque[Future[Arrays]] = deque()

        def start(tag: Tag, arrays: Arrays) -> tuple[Tag, Arrays]:
            if arrays:
                unread.append(self._lanes.submit(partial(self._run, graph, arrays)))
            return tag, arrays

        count = 0  # Of the calls since the last empty one, which ends a document.
        try:
            for tag, arrays in ahead(starmap(start, calls), _AHEAD * self._lanes.count):
                if arrays:
                    count, last = count + 1, arrays
                    yield tag, unread.popleft().result()
                    continue
                if count > _LONG_DOCUMENT_CALLS:
                    self._session(graph, 1, last).release_arena(last)
                count = 0
                yield tag, {}
        finally:
            for future in unread:
                future.cancel()

    def _run(self, graph: str, arrays: Arrays, threads: int) -> Arrays:
        return self._session(graph, threads, arrays)(arrays)

    def _session(self, graph: str, threads: int, arrays: Arrays) -> OnnxGraph:
        with self._opening:
            if (graph, threads) not in self._sessions:
                # The heads take little time, and an arena would keep their largest batch for good.
                is_transformer = "attention_mask" in arrays
                self._sessions[graph, threads] = self._open(graph, threads, arena=is_transformer)
        return self._sessions[graph, threads]

    def _open(self, graph: str, threads: int, arena: bool) -> OnnxGraph:
        """Open a graph, unless training has since put another model in its folder."""
        file = self._files[graph]
        if _stamp(file) == self._stamps[graph]:
            return OnnxGraph(file, self._cuda, threads, arena)
        for (name, _), session in self._sessions.items():
            if name == graph:
                return session
        raise BundleError(f"{file} has changed since the model was loaded. Load the model again.")


def open_backend(
    folder: Path, manifest: Manifest, precision: Precision | None = None, threads: int | None = None
) -> OnnxBackend:
    """A backend for a bundle's graphs, which are first checked against their digests.

    CUDA has no kernels for most of the int8 graphs' operators, so it gets the fp32 ones.
    """
    cuda = precision in (None, "fp32") and _cuda_works(folder, manifest)
    precision = "fp32" if cuda else precision or manifest.precision
    files = {graph: graph_file(graph, precision) for graph in manifest.graphs}
    verify(folder, manifest, files.values())
    return OnnxBackend({graph: folder / file for graph, file in files.items()}, cuda, threads)


def _stamp(file: Path) -> tuple[int, int] | None:
    """The file's size and time, to tell whether it has been replaced."""
    if not file.exists():
        return None
    status = file.stat()
    return status.st_size, status.st_mtime_ns


def _cuda_works(folder: Path, manifest: Manifest) -> bool:
    """Try to open a graph on CUDA. A GPU build lists CUDA even where there is no GPU."""
    import onnxruntime

    files = [folder / graph_file(graph, "fp32") for graph in manifest.graphs]
    if CUDA not in onnxruntime.get_available_providers() or not all(map(Path.is_file, files)):
        return False
    smallest = min(files, key=lambda file: file.stat().st_size)
    verify(folder, manifest, [smallest.relative_to(folder).as_posix()])
    with redirect_stdout(sys.stderr):  # ONNX Runtime prints its complaints among our results.
        onnxruntime.preload_dlls()  # Or it would not find the CUDA libraries that pip installed.
        works = OnnxGraph(smallest, cuda=True).on_cuda
    log.info("Running on %s.", "CUDA" if works else "the CPU, for CUDA did not start")
    return works
