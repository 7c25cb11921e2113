"""What runs a bundle's graphs: ONNX Runtime here; PyTorch and Triton elsewhere."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

Arrays = Mapping[str, np.ndarray]


class Backend(Protocol):
    def run(self, graph: str, arrays: Arrays) -> Arrays: ...


class OnnxBackend:
    """Opens each graph when it is first used, so a judge that is never asked costs nothing."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = files
        self._sessions: dict[str, OnnxGraph] = {}

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        if graph not in self._sessions:
            self._sessions[graph] = OnnxGraph(self._files[graph])
        return self._sessions[graph](arrays)


class OnnxGraph:
    def __init__(self, file: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        if hasattr(os, "sched_getaffinity"):
            # ONNX Runtime would count the machine's cores, not those that this process may use.
            options.intra_op_num_threads = len(os.sched_getaffinity(0))
        # The graphs take turns: threads that spin after one would take the cores from the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, arrays: Arrays) -> Arrays:
        return dict(zip(self._outputs, self._session.run(None, dict(arrays)), strict=True))
