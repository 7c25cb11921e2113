"""Inside Triton: one ONNX graph. NVIDIA's wheel has no ONNX Runtime backend of its own."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from evcoref.runtime.backend import Arrays, OnnxGraph
from evcoref.serving.failures import respond
from evcoref.serving.repository import GRAPH


class TritonPythonModel:
    def initialize(self, args: Mapping[str, str]) -> None:
        self._graph = OnnxGraph(Path(args["model_repository"], args["model_version"], GRAPH))

    def execute(self, requests: Sequence[Any]) -> list[Any]:
        return [respond(request, self._answer) for request in requests]

    def _answer(self, request: Any) -> Arrays:
        return self._graph({tensor.name(): tensor.as_numpy() for tensor in request.inputs()})
