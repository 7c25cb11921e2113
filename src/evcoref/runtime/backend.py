"""What runs a bundle's graphs: ONNX Runtime here; PyTorch and Triton elsewhere."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from evcoref.bundle.manifest import Manifest, graph_file, verify
from evcoref.config import Precision
from evcoref.errors import ConfigError

log = logging.getLogger(__name__)

Arrays = Mapping[str, np.ndarray]

_CPU, _CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class Backend(Protocol):
    def run(self, graph: str, arrays: Arrays) -> Arrays: ...


class OnnxBackend:
    """Opens each graph when it is first used, so a judge that is never asked costs nothing."""

    def __init__(
        self, files: Mapping[str, Path], cuda: bool = False, threads: int | None = None
    ) -> None:
        self._files, self._cuda, self._threads = files, cuda, threads
        self._sessions: dict[str, OnnxGraph] = {}

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        if graph not in self._sessions:
            self._sessions[graph] = OnnxGraph(self._files[graph], self._cuda, self._threads)
        return self._sessions[graph](arrays)


class OnnxGraph:
    def __init__(self, file: Path, cuda: bool = False, threads: int | None = None) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or usable_cores()
        # The graphs take turns: threads that spin after one would take the cores from the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            os.fsencode(file).decode(),  # It takes a path as UTF-8, whatever the locale.
            options,
            [_CUDA, _CPU] if cuda else [_CPU],
            # On a CPU the fused kernel takes twice as long as the two that it replaces.
            disabled_optimizers=[] if cuda else ["SkipLayerNormFusion"],
        )
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.on_cuda = _CUDA in self._session.get_providers()

    def __call__(self, arrays: Arrays) -> Arrays:
        return dict(zip(self._outputs, self._session.run(None, dict(arrays)), strict=True))


def open_backend(
    folder: Path, manifest: Manifest, precision: Precision | None = None, threads: int | None = None
) -> OnnxBackend:
    """A bundle's graphs, checked against their digests.

    CUDA has no kernels for most of the int8 graphs' operators, so it gets the fp32 ones.
    """
    cuda = precision in (None, "fp32") and _cuda_works(folder, manifest)
    precision = "fp32" if cuda else precision or manifest.precision
    files = {graph: graph_file(graph, precision) for graph in manifest.graphs}
    verify(folder, manifest, files.values())
    return OnnxBackend({graph: folder / file for graph, file in files.items()}, cuda, threads)


def usable_cores() -> int:
    """ONNX Runtime would count the machine's cores, not those that this process may use."""
    if given := os.environ.get("EVCOREF_THREADS", "").strip():
        if not given.isdecimal() or not int(given):
            raise ConfigError(f"EVCOREF_THREADS is {given!r}. Set it to a number, 1 or more.")
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _cuda_works(folder: Path, manifest: Manifest) -> bool:
    """A GPU build lists CUDA also where there is no GPU, and then falls back to the CPU."""
    import onnxruntime

    files = [folder / graph_file(graph, "fp32") for graph in manifest.graphs]
    if _CUDA not in onnxruntime.get_available_providers() or not all(map(Path.is_file, files)):
        return False
    smallest = min(files, key=lambda file: file.stat().st_size)
    verify(folder, manifest, [smallest.relative_to(folder).as_posix()])
    works = OnnxGraph(smallest, cuda=True).on_cuda
    log.info("Running on %s.", "CUDA" if works else "the CPU, for CUDA did not start")
    return works
