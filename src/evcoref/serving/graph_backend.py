"""Inside Triton: running each graph as a model of its own, as the GPU's repository has them."""

from collections.abc import Mapping

import numpy as np
import triton_python_backend_utils as triton

from evcoref.runtime.backend import Arrays, Backend
from evcoref.runtime.bundle.manifest import Signature
from evcoref.serving.configs import graph_model


class TritonBackend(Backend):
    def __init__(self, graphs: Mapping[str, Signature], version: int) -> None:
        self._graphs, self._version = graphs, version

    def run(self, graph: str, arrays: Arrays) -> Arrays:
        response = triton.InferenceRequest(
            model_name=graph_model(graph, self._version),
            inputs=[triton.Tensor(name, np.ascontiguousarray(a)) for name, a in arrays.items()],
            requested_output_names=[output.name for output in self._graphs[graph].outputs],
            preferred_memory=triton.PreferredMemory(triton.TRITONSERVER_MEMORY_CPU, 0),
        ).exec()
        if response.has_error():
            raise triton.TritonModelException(response.error().message())
        # Copied, for a view would hold its shared memory for as long as the Resolver keeps it.
        return {tensor.name(): tensor.as_numpy().copy() for tensor in response.output_tensors()}
