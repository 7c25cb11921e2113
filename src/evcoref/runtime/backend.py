"""What a backend is: something that runs a bundle's graphs. Also one graph on ONNX Runtime."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np

from evcoref.errors import ConfigError

Arrays = Mapping[str, np.ndarray]
Tag = TypeVar("Tag")
Tagged = Iterable[tuple[Tag, Arrays]]

_CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class Backend(Protocol):
    def run(self, graph: str, arrays: Arrays) -> Arrays: ...

    def run_all(self, graph: str, calls: Tagged[Tag]) -> Iterator[tuple[Tag, Arrays]]:
        """Each call's outputs under its tag, in order. A call without inputs has no outputs."""
        return ((tag, arrays and self.run(graph, arrays)) for tag, arrays in calls)


class OnnxGraph:
    def __init__(
        self, file: Path, cuda: bool = False, threads: int | None = None, arena: bool = True
    ) -> None:
        """An `arena` keeps the memory of one call for the next, which is faster."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or usable_cores()
        # The graphs take turns: threads that spin after one would take the cores from the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.enable_mem_pattern = False  # It pays only where calls have the same shapes.
        options.enable_cpu_mem_arena = arena
        self._releasing = onnxruntime.RunOptions()
        self._releasing.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
        self._session = onnxruntime.InferenceSession(
            os.fsencode(file).decode(),  # It takes a path as UTF-8, whatever the locale.
            options,
            [CUDA, _CPU] if cuda else [_CPU],
            # On a CPU the fused kernel takes twice as long as the two that it replaces.
            disabled_optimizers=[] if cuda else ["SkipLayerNormFusion"],
        )
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.on_cuda = CUDA in self._session.get_providers()

    def __call__(self, arrays: Arrays) -> Arrays:
        return dict(zip(self._outputs, self._session.run(None, dict(arrays)), strict=True))

    def release_arena(self, arrays: Arrays) -> None:
        """ONNX Runtime can do this only at the end of a call, so it needs valid inputs."""
        self._session.run(None, dict(arrays), self._releasing)


def usable_cores() -> int:
    """The number of cores that this process may use. ONNX Runtime would count the machine's."""
    if given := os.environ.get("EVCOREF_THREADS", "").strip():
        if not given.isdecimal() or not int(given):
            raise ConfigError(f"EVCOREF_THREADS is {given!r}. Set it to a number, 1 or more.")
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
