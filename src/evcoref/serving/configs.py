"""The text of each Triton model's `config.pbtxt`."""

from collections.abc import Iterable

from evcoref.runtime.bundle.manifest import Signature, Tensor
from evcoref.serving.protocol import MODEL, REQUEST, REQUEST_ROWS, RESPONSE, version_model
from evcoref.serving.warm_up import zeros_shape

FRONT_CODE = '''\
"""Written by evcoref, which replaces this folder."""

from evcoref.serving.front_model import TritonPythonModel

__all__ = ["TritonPythonModel"]
'''

_TYPES = {"int64": "TYPE_INT64", "float32": "TYPE_FP32"}

_INTERFACE = f"""\
max_batch_size: {REQUEST_ROWS}
input {{ name: "{REQUEST}" data_type: TYPE_STRING dims: [1] }}
output {{ name: "{RESPONSE}" data_type: TYPE_STRING dims: [1] }}"""

# TensorRT 11 has no FP16 flag. It takes the precision from the graph.
_TENSORRT = """\
optimization { execution_accelerators { gpu_execution_accelerator { name: "tensorrt" } } }
"""


def live_config(version: int) -> str:
    """The config of `evcoref`: a one-step ensemble. Reloading it moves the traffic at once."""
    return f"""\
name: "{MODEL}"
platform: "ensemble"
{_INTERFACE}
version_policy {{ specific {{ versions: {version} }} }}
ensemble_scheduling {{
  step {{
    model_name: "{version_model(version)}"
    model_version: {version}
    input_map {{ key: "{REQUEST}" value: "{REQUEST}" }}
    output_map {{ key: "{RESPONSE}" value: "{RESPONSE}" }}
  }}
}}
"""


def front_config(name: str, version: int, instances: int) -> str:
    return f"""\
name: "{name}"
backend: "python"
{_INTERFACE}
version_policy {{ specific {{ versions: {version} }} }}
dynamic_batching {{ }}
instance_group {{ kind: KIND_CPU count: {instances} }}
"""


def graph_model(graph: str, version: int) -> str:
    return f"{version_model(version)}_{graph}"


def graph_config(graph: str, version: int, signature: Signature, tensorrt: bool) -> str:
    zeros = "\n".join(
        f'  inputs {{ key: "{t.name}" value {{ data_type: {_TYPES[t.type]} '
        f"dims: {zeros_shape(t)} zero_data: true }} }}"
        for t in signature.inputs
    )
    return f"""\
name: "{graph_model(graph, version)}"
backend: "onnxruntime"
# The front model makes the batches. Some inputs index others, so Triton may not join requests.
max_batch_size: 0
{_tensors("input", signature.inputs)}
{_tensors("output", signature.outputs)}
instance_group {{ kind: KIND_GPU count: 1 }}
model_warmup {{
  name: "zeros"
  batch_size: 1
{zeros}
}}
{_TENSORRT if tensorrt else ""}"""


def _tensors(side: str, tensors: Iterable[Tensor]) -> str:
    return "\n".join(
        f'{side} {{ name: "{t.name}" data_type: {_TYPES[t.type]} dims: {list(t.shape)} }}'
        for t in tensors
    )
